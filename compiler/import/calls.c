// Calls: choosing the callee, and passing arguments and results by its ABI.
#include <string.h>

#include "compiler/import/dynamic_casts.h"
#include "compiler/import/import.h"
#include "metadata/types/attributes.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"

typedef struct {
    IrValue **values;
    bool *needs_no_check; // For each value: it is an object or address that is safe to use.
    bool is_tail;
    IrAddress result; // With a result pointer, where it points.
} Lowered;

static Lowered lower_arguments(Import *import, const Abi *abi, const Item *arguments) {
    IrBuilder *builder = &import->builder;
    uint32_t next = 0, total = abi->signature->parameter_count;
    Lowered lowered = {.values = ARENA_ARRAY(&import->scratch, IrValue *, total),
                       .needs_no_check = ARENA_ARRAY(&import->scratch, bool, total)};
    lowered.is_tail = import->prefixes.is_tail && can_tail_call(import, abi, arguments);
    import->prefixes.is_tail = false;
    if (abi->has_result_pointer) {
        lowered.result = lowered.is_tail ? ir_at(ir_parameter(builder, 0), 0, ALIAS_UNKNOWN)
                                         : new_temporary(import, abi->result->type);
        lowered.values[next++] = lowered.result.base;
    }
    for (uint32_t i = 0; i < abi->count; i++) {
        const Shape *shape = abi->parameters[i];
        if (shape_passes_by_pointer(shape)) {
            IrAddress copy = item_spill(import, arguments[i], shape->type);
            lowered.values[next++] =
                lowered.is_tail ? lasting_copy(import, copy, shape->type) : ir_address_value(builder, copy);
            continue;
        }
        if (!shape->is_struct && shape->count)
            lowered.needs_no_check[next] = arguments[i].known.non_null || arguments[i].known.trusted;
        item_pieces(import, arguments[i], shape, &lowered.values[next]);
        next += shape->count;
    }
    return lowered;
}

static Item lift_result(Import *import, const Abi *abi, const Lowered *lowered, IrValue *const *results) {
    if (!abi->has_result_pointer) return item_typed(import, abi->result, results);
    if (shape_in_pieces(abi->result)) return load_value(import, abi->result->type, lowered->result);
    return (Item){.kind = ITEM_MEMORY, .known.type = abi->result->type, .address = lowered->result};
}

static Item emit_call(Import *import, const Abi *abi, IrValue *code, const Lowered *lowered, uint32_t flags) {
    if (lowered->is_tail && !flags) {
        emit_tail_call(import, abi->signature, code, lowered->values);
        return abi->result->size ? item_zero(import, abi->result->type) : (Item){.kind = ITEM_VOID};
    }
    IrValue *call = ir_call(&import->builder, abi->signature, code, lowered->values), *results[IR_MAX_RESULTS];
    call->flags = flags;
    for (uint32_t i = 0; i < abi->signature->result_count; i++) results[i] = ir_result(&import->builder, call, i);
    if (flags & IR_NO_RETURN) end_with_unreachable(import);
    return lift_result(import, abi, lowered, results);
}

Item call_code(Import *import, const Abi *abi, IrValue *code, const Item *arguments) {
    Lowered lowered = lower_arguments(import, abi, arguments);
    return emit_call(import, abi, code, &lowered, 0);
}

IrValue *call_runtime(Import *import, const char *name, IrType result, uint32_t flags, uint32_t count,
                      IrValue *const *arguments) {
    const Symbol *callee = symbol_of_text(import->symbols, SYMBOL_EXTERNAL, name);
    return ir_call_symbol(&import->builder, callee, result, flags, count, arguments);
}

// C leaves the upper bits of a small result undefined.
static Item call_runtime_function(Import *import, const Abi *abi, const Symbol *function, const Item *arguments) {
    import->prefixes.is_tail = false;
    Item result = call_code(import, abi, ir_symbol(&import->builder, IR_PTR, function, 0), arguments);
    if (result.kind == ITEM_SCALAR)
        result.value = ir_narrow(&import->builder, abi->result->pieces[0].type, result.value);
    return result;
}

static bool may_be_null(Import *import, Item self) {
    bool is_address = self.kind == ITEM_ADDRESS || (self.kind == ITEM_SCALAR && self.value->type != IR_REF);
    return !self.known.non_null && !(is_address && (self.known.trusted || import->trusts_addresses));
}

// Methods take `this` on trust, but `call` may pass null (ECMA-335 III.3.19). The program's own methods have a second
// body for that, which checks where it is used. The framework's all use it, so there the caller checks.
static const Symbol *choose_body(Import *import, Method *method, Item *self) {
    Symbol body = {.kind = SYMBOL_METHOD, .method = method};
    if (!method_signature(method)->has_this || !may_be_null(import, *self)) return symbol_intern(import->symbols, body);
    if (method->owner->assembly->is_framework) {
        *self = item_settle(import, *self);
        check_not_null(import, *self);
        self->known.non_null = true;
    } else {
        body.index = BODY_FOR_NULL_THIS;
    }
    return symbol_intern(import->symbols, body);
}

static Item call_directly(Import *import, Method *method, Item *arguments) {
    if (!method_load(method, &import->failure)) import_abandon(import);
    if (method->array_method) return call_array_method(import, method, arguments);
    if ((method->impl_flags & METHOD_IMPL_CODE_TYPE_MASK) == METHOD_IMPL_RUNTIME && type_is_delegate(method->owner) &&
        strcmp(method->name, "Invoke") == 0)
        return invoke_delegate(import, method, arguments);
    const Abi *abi = abi_of_method(&import->importer->shapes, method);
    const Symbol *function = overlay_extern(import, method);
    if (function) return call_runtime_function(import, abi, function, arguments);

    const Symbol *body = choose_body(import, method, arguments);
    const IrFunction *callee = import_early(import, body);
    Lowered lowered = lower_arguments(import, abi, arguments);
    IrValue *results[IR_MAX_RESULTS];
    if (callee && inline_call(import, callee, lowered.values, lowered.needs_no_check, results))
        return lift_result(import, abi, &lowered, results);
    IrValue *code = ir_symbol(&import->builder, IR_PTR, body, 0);
    bool only_throws = callee && (callee->flags & IR_FUNCTION_NO_RETURN);
    return emit_call(import, abi, code, &lowered, only_throws ? IR_NO_RETURN | IR_COLD : 0);
}

// base.Equals and base.GetHashCode in a struct call ValueType's methods on a fresh box.
static bool call_value_type_base(Import *import, Method *method, Item *arguments, Item *result) {
    if (!type_is_known(method->owner, KNOWN_VALUE_TYPE) || !(method->flags & METHOD_VIRTUAL)) return false;
    if (arguments[0].kind != ITEM_BOX || strcmp(method->name, "ToString") == 0) return false;
    Type *type = arguments[0].known.type;
    arguments[0] = item_address(item_spill(import, *arguments[0].boxed, type));
    Helper helper = strcmp(method->name, "Equals") == 0 ? HELPER_VALUE_EQUALS : HELPER_VALUE_HASH;
    *result = call_generic_helper(import, helper, type, arguments);
    return true;
}

Item call_method(Import *import, Method *method, Item *arguments) {
    Item result;
    if (call_intrinsic(import, method, arguments, &result) || call_value_type_base(import, method, arguments, &result))
        return result;
    return call_directly(import, method, arguments);
}

// A helper serves the current instruction, so that instruction's `tail.` is not for it.
Item call_aside(Import *import, Method *method, Item *arguments) {
    bool is_tail = import->prefixes.is_tail;
    import->prefixes.is_tail = false;
    Item result = call_directly(import, method, arguments);
    import->prefixes.is_tail = is_tail;
    return result;
}

Item call_helper(Import *import, Helper helper, Item *arguments) {
    return call_aside(import, import->importer->helpers[helper], arguments);
}

Item call_generic_helper(Import *import, Helper helper, Type *argument, Item *arguments) {
    return call_aside(import, method_instantiate(import->importer->helpers[helper], (TypeList){&argument, 1}),
                      arguments);
}

static bool is_overridable(Method *method) {
    return (method->flags & METHOD_VIRTUAL) && !(method->flags & METHOD_FINAL) && !(method->owner->flags & TYPE_SEALED);
}

// Such a call goes through the slot of the method's own class, which a MethodImpl there may have given to another. An
// intrinsic of Type gives RuntimeType's answer.
Item call_non_virtually(Import *import, Method *method, Item *arguments) {
    if (!is_overridable(method) || type_is_interface(method->owner)) return call_method(import, method, arguments);
    if (!strcmp(method->owner->name, "Type") && method->owner->assembly->is_framework)
        return call_directly(import, method, arguments);
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    Method *body = method->owner->assembly->is_framework ? NULL : dispatch_resolve(method->owner, method, &ignored);
    return call_method(import, body ? body : method, arguments);
}

// What a virtual call runs, when the object's class settles it. Otherwise NULL.
static Method *devirtualize(Import *import, Method *method, Item object) {
    if (!type_is_interface(method->owner) && !is_overridable(method)) return method;
    if (!(method->flags & METHOD_VIRTUAL)) return method;
    Type *exact = exact_class(object), *type = exact ? exact : object.known.type;
    if (!type || type_is_interface(type) || type_nullable_argument(type) || !type_can_cast(type, method->owner))
        return NULL;
    if (!exact && (type_is_interface(method->owner) || type->kind != TYPE_NAMED)) return NULL;
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    Method *target = import_resolve_virtual(import->importer, type, method, &ignored);
    return target && (exact || !is_overridable(target)) ? target : NULL;
}

static IrValue *virtual_target(Import *import, Method *method, IrValue *object) {
    if (may_be_claimed(import, method->owner)) return claimed_target(import, method, object);
    IrValue *code = ir_emit(&import->builder, IR_VIRTUAL_TARGET, IR_PTR, IR_LIST(object));
    code->callee = method;
    return code;
}

// With UnscopedRef a struct's method may hand out a reference into `this`, which keeps a box alive.
static bool may_expose_this(Method *method) {
    const Signature *signature = method_signature(method);
    EACH (parameter, signature->parameters)
        if ((*parameter)->kind == TYPE_BYREF && type_is_byref_like((*parameter)->element)) return true;
    return signature->result->kind == TYPE_BYREF || type_is_byref_like(signature->result);
}

Item call_virtual(Import *import, Method *method, Item *arguments) {
    if (!method_signature(method)->has_this) import_invalid(import);
    Item result, *self = &arguments[0];
    if (call_intrinsic(import, method, arguments, &result)) return result;
    Method *target = devirtualize(import, method, *self);
    if (target && takes_byref_this(import->importer, target) && self->kind == ITEM_BOX &&
        !type_nullable_argument(self->known.type) && !may_expose_this(target)) {
        *self = item_address(item_spill(import, *self->boxed, self->known.type));
        return call_method(import, target, arguments);
    }
    *self = item_settle(import, *self);
    IrValue *object = check_not_null(import, *self);
    self->known.non_null = true;
    if (!target)
        return call_code(import, abi_of_method(&import->importer->shapes, method),
                         virtual_target(import, method, object), arguments);
    if (takes_byref_this(import->importer, target) && object->type == IR_REF)
        *self = item_address(ir_at(object, sizeof(CilcObject), ALIAS_UNKNOWN));
    return target == method ? call_directly(import, target, arguments) : call_method(import, target, arguments);
}

// ECMA-335 III.2.1
Item call_constrained(Import *import, Type *type, Method *method, Item *arguments) {
    if (!type_is_value_type(type)) {
        arguments[0] = load_value(import, type, item_dereference(import, arguments[0]));
        return call_virtual(import, method, arguments);
    }
    if (method->owner == type) return call_method(import, method, arguments);
    // An enum hashes as its underlying type does, without the box that Enum.GetHashCode would need.
    if (type_is_enum(type) && strcmp(method->name, "GetHashCode") == 0) type = type_underlying(type);
    if ((method->flags & METHOD_VIRTUAL) && type_can_cast(type, method->owner)) {
        Failure ignored = {.kind = FAILURE_BAD_IMAGE};
        Method *target = import_resolve_virtual(import->importer, type, method, &ignored);
        if (target && takes_byref_this(import->importer, target)) return call_method(import, target, arguments);
    }
    arguments[0] = box_value(import, type, load_value(import, type, item_dereference(import, arguments[0])));
    return call_virtual(import, method, arguments);
}

Method *resolve_static_virtual(Import *import, Type *type, Method *method) {
    if (!(method->flags & METHOD_VIRTUAL)) return method;
    Failure failure = {.kind = FAILURE_NONE};
    Method *target = dispatch_resolve(type, method, &failure);
    if (!target) throw_failure(import, &failure);
    return target ? target : method;
}

Item address_of_method(Import *import, Method *method) {
    bool is_callback = (method->flags & METHOD_STATIC) &&
                       method_has_attribute(method, "System.Runtime.InteropServices.UnmanagedCallersOnlyAttribute");
    Symbol code = {.kind = is_callback ? SYMBOL_NATIVE_ENTRY : SYMBOL_METHOD, .method = method};
    if (method_signature(method)->has_this && !method->owner->assembly->is_framework) code.index = BODY_FOR_NULL_THIS;
    return item_of(import, ir_symbol(&import->builder, IR_PTR, symbol_intern(import->symbols, code), 0));
}

Item address_of_virtual(Import *import, Method *method, Item object) {
    if (!method_signature(method)->has_this) import_invalid(import);
    object = item_settle(import, object);
    IrValue *value = check_not_null(import, object);
    Method *target = devirtualize(import, method, object);
    if (!target) {
        IrValue *code = virtual_target(import, method, value);
        if (code->op == IR_VIRTUAL_TARGET) code->flags = IR_CHECKED_TARGET;
        return item_of(import, code);
    }
    const Symbol *symbol = symbol_of_method(
        import->symbols, takes_byref_this(import->importer, target) ? SYMBOL_UNBOXING_THUNK : SYMBOL_METHOD, target);
    return item_of(import, ir_symbol(&import->builder, IR_PTR, symbol, 0));
}

Item *own_arguments(Import *import) {
    const Abi *abi = import->abi;
    Item *arguments = ARENA_ARRAY(&import->scratch, Item, abi->count + 1);
    uint32_t next = abi->has_result_pointer;
    for (uint32_t i = 0; i < abi->count; i++) {
        const Shape *shape = abi->parameters[i];
        if (shape_passes_by_pointer(shape)) {
            IrAddress copy = ir_at(ir_parameter(&import->builder, next++), 0, ALIAS_UNKNOWN);
            arguments[i] = (Item){.kind = ITEM_MEMORY, .known.type = shape->type, .address = copy};
            continue;
        }
        IrValue *pieces[MAX_VALUE_PIECES];
        for (uint32_t j = 0; j < shape->count; j++) pieces[j] = ir_parameter(&import->builder, next++);
        arguments[i] = item_typed(import, shape, pieces);
    }
    Method *method = import->symbol->method;
    if (method && import->symbol->kind != SYMBOL_FILTER && method_signature(method)->has_this) {
        arguments[0].known.non_null = import->symbol->index != BODY_FOR_NULL_THIS;
        // SZArrayHelper's `this` is an array.
        if (type_is_known(method->owner, KNOWN_SZ_ARRAY_HELPER)) arguments[0].known.type = NULL;
    }
    return arguments;
}

void return_item(Import *import, Item result) {
    const Abi *abi = import->abi;
    IrValue *pieces[MAX_VALUE_PIECES];
    if (abi->has_result_pointer)
        store_value(import, abi->result->type, ir_at(ir_parameter(&import->builder, 0), 0, ALIAS_UNKNOWN), result);
    else
        item_pieces(import, result, abi->result, pieces);
    ir_emit(&import->builder, IR_RETURN, IR_VOID, abi->signature->result_count, pieces);
}
