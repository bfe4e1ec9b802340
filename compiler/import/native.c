// Calls to and from native code, for signatures that need no marshalling.
#include <stddef.h>
#include <string.h>

#include "compiler/import/import.h"
#include "metadata/types/attributes.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"
#include "runtime/abi/calls.h"

enum { EIGHTBYTE = 8 };

const Symbol *overlay_extern(Import *import, Method *method) {
    PInvoke pinvoke;
    if (method->owner->assembly != import->importer->overlay.assembly || !method_pinvoke(method, &pinvoke) ||
        strcmp(pinvoke.library, RUNTIME_LIBRARY) != 0)
        return NULL;
    return symbol_of_text(import->symbols, SYMBOL_EXTERNAL, pinvoke.entry_point);
}

static _Noreturn void refuse(Import *import, const char *what, Type *type) {
    Method *method = import->symbol->method;
    fail(&import->failure, FAILURE_NOT_SUPPORTED, "cilc does not implement %s (%s) in the native call %s.", what,
         type_display_name(type), method ? method_display_name(method) : "through a function pointer");
    import_abandon(import);
}

// With marshalling on, .NET converts bool and char. The framework turns it off.
static void require_blittable(Import *import, Type *type) {
    Method *method = import->symbol->method;
    bool is_marshalled =
        method && !assembly_find_attribute(method->owner->assembly,
                                           "System.Runtime.CompilerServices.DisableRuntimeMarshallingAttribute", NULL);
    bool is_converted = type_is_known(type, KNOWN_BOOLEAN) || type_is_known(type, KNOWN_CHAR);
    if (type->kind == TYPE_BYREF || type_has_references(type) || (is_converted && is_marshalled))
        refuse(import, "marshalling", type);
}

static bool classify_leaf(void *context, Piece leaf) {
    Shape *native = context;
    if (!ir_is_float(leaf.type)) native->pieces[leaf.offset / EIGHTBYTE].type = IR_I64;
    return leaf.offset % ir_type_size(leaf.type) == 0;
}

// The System V ABI (3.2.3) passes a struct of up to two eightbytes in registers, each by what it holds.
static Shape native_shape(Import *import, const Shape *managed) {
    if (managed->size) require_blittable(import, managed->type);
    if (!managed->is_struct) return *managed;
    Shape native = {.type = managed->type,
                    .is_struct = true,
                    .count = (managed->size + EIGHTBYTE - 1) / EIGHTBYTE,
                    .pieces = {{0, IR_F64}, {EIGHTBYTE, IR_F64}}};
    if (native.count > 2 || !shape_visit_leaves(managed->type, 0, classify_leaf, &native))
        refuse(import, "passing a struct in memory", managed->type);
    return native;
}

static IrAddress new_eightbytes(Import *import) {
    return ir_at(ir_slot(&import->builder, ir_new_slot(&import->builder, 2 * EIGHTBYTE, 2 * EIGHTBYTE)), 0, ALIAS_ANY);
}

static void to_native(Import *import, const Shape *native, Item item, IrValue **values) {
    if (!native->is_struct) {
        item_pieces(import, item, native, values);
        return;
    }
    IrAddress bytes = new_eightbytes(import);
    store_value(import, native->type, bytes, item);
    for (uint32_t i = 0; i < native->count; i++)
        values[i] = ir_load(&import->builder, native->pieces[i].type, ir_address_plus(bytes, native->pieces[i].offset));
}

// C leaves the upper bits of a small integer undefined.
static Item from_native(Import *import, const Shape *native, IrValue *const *values) {
    if (!native->is_struct) {
        IrValue *value = native->count ? ir_narrow(&import->builder, native->pieces[0].type, values[0]) : NULL;
        return item_typed(import, native, &value);
    }
    IrAddress bytes = new_eightbytes(import);
    for (uint32_t i = 0; i < native->count; i++)
        ir_store(&import->builder, native->pieces[i].type, ir_address_plus(bytes, native->pieces[i].offset), values[i]);
    return load_value(import, native->type, bytes);
}

typedef struct {
    IrSignature *signature;
    Shape result, *parameters;
} NativeAbi;

static NativeAbi native_abi(Import *import, const Signature *signature) {
    Arena *arena = import->builder.arena;
    IrType *types = ARENA_ARRAY(arena, IrType, 2 * signature->parameters.count);
    NativeAbi abi = {.signature = ARENA_NEW(arena, IrSignature),
                     .result = native_shape(import, shape(import, signature->result)),
                     .parameters = ARENA_ARRAY(&import->scratch, Shape, signature->parameters.count)};
    abi.signature->parameters = types;
    abi.signature->result_count = abi.result.count;
    for (uint32_t i = 0; i < abi.result.count; i++)
        abi.signature->results[i] = ir_value_type(abi.result.pieces[i].type);
    uint32_t floats = 0, *count = &abi.signature->parameter_count;
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        Shape *native = &abi.parameters[i];
        *native = native_shape(import, shape(import, signature->parameters.items[i]));
        for (uint32_t j = 0; j < native->count; j++) {
            types[(*count)++] = ir_value_type(native->pieces[j].type);
            floats += ir_is_float(native->pieces[j].type);
        }
        if (native->count > 1 && (floats > CILC_FLOAT_REGISTERS || *count - floats > CILC_INTEGER_REGISTERS))
            refuse(import, "passing a struct in memory", native->type);
    }
    return abi;
}

typedef struct {
    bool suppresses_transition, sets_last_error;
} NativeOptions;

static void call_native_and_return(Import *import, const Signature *signature, IrValue *code, const Item *arguments,
                                   NativeOptions options) {
    IrBuilder *builder = &import->builder;
    NativeAbi abi = native_abi(import, signature);
    IrValue **values = ARENA_ARRAY(&import->scratch, IrValue *, abi.signature->parameter_count),
            *results[IR_MAX_RESULTS];
    for (uint32_t i = 0, next = 0; i < signature->parameters.count; next += abi.parameters[i++].count)
        to_native(import, &abi.parameters[i], arguments[i], &values[next]);

    if (options.sets_last_error) call_helper(import, HELPER_CLEAR_NATIVE_ERROR, NULL);
    if (!options.suppresses_transition) {
        // Out of line, the callers' frames stand still while the collector reads them.
        builder->function->flags = (builder->function->flags & ~IR_FUNCTION_INLINE_HINT) | IR_FUNCTION_NO_INLINE;
        call_runtime(import, "cilc_enter_native", IR_VOID, IR_NO_UNWIND, 0, NULL);
    }
    IrValue *call = ir_call(builder, abi.signature, code, values);
    call->flags = IR_NO_UNWIND;
    for (uint32_t i = 0; i < abi.result.count; i++) results[i] = ir_result(builder, call, i);
    if (!options.suppresses_transition) call_runtime(import, "cilc_leave_native", IR_VOID, IR_NO_UNWIND, 0, NULL);
    if (options.sets_last_error) call_helper(import, HELPER_SAVE_NATIVE_ERROR, NULL);
    return_item(import, from_native(import, &abi.result, results));
}

static Item text_address(Import *import, const char *text) {
    return item_of(import, ir_symbol(&import->builder, IR_PTR, symbol_of_text(import->symbols, SYMBOL_TEXT, text), 0));
}

// The function is looked up on the first call, as on .NET, and then kept in a cell.
static IrValue *bind_lazily(Import *import, const PInvoke *pinvoke) {
    IrBuilder *builder = &import->builder;
    const Symbol *symbol = symbol_of_method(import->symbols, SYMBOL_NATIVE_CELL, import->context);
    IrAddress cell = ir_at(ir_symbol(builder, IR_PTR, symbol, 0), 0, ALIAS_ANY);
    IrBlock *unbound = ir_new_block(builder, NULL), *bound = ir_new_block(builder, NULL);
    ir_branch(builder, ir_load(builder, IR_PTR, cell), bound, unbound);
    ir_start_block(builder, unbound);
    call_helper(import, HELPER_RESOLVE_NATIVE,
                (Item[]){item_address(cell), item_of(import, table_of(import, import->context->owner)),
                         text_address(import, pinvoke->library), text_address(import, pinvoke->entry_point)});
    ir_jump(builder, bound);
    ir_start_block(builder, bound);
    return ir_load(builder, IR_PTR, cell);
}

void build_pinvoke(Import *import, const PInvoke *pinvoke) {
    Method *method = import->context;
    bool is_framework = method->owner->assembly->is_framework;
    if (is_framework && strcmp(pinvoke->library, "QCall") == 0) {
        fail(&import->failure, FAILURE_NOT_SUPPORTED,
             "cilc does not implement the runtime entry point %s, which %s calls.", pinvoke->entry_point,
             type_display_name(method->owner));
        import_abandon(import);
    }
    if (!(method->impl_flags & METHOD_IMPL_PRESERVE_SIGNATURE))
        refuse(import, "PreserveSig = false", method_signature(method)->result);
    initialize_for_method(import, method);
    if (is_framework && strcmp(pinvoke->library, "libSystem.Globalization.Native") == 0)
        call_helper(import, HELPER_LOAD_ICU, NULL);
    // The framework's native shims are linked in.
    bool is_shim = is_framework && strncmp(pinvoke->library, "libSystem.", strlen("libSystem.")) == 0;
    IrValue *code = is_shim ? ir_symbol(&import->builder, IR_PTR,
                                        symbol_of_text(import->symbols, SYMBOL_EXTERNAL, pinvoke->entry_point), 0)
                            : bind_lazily(import, pinvoke);
    NativeOptions options = {.suppresses_transition = method_has_attribute(
                                 method, "System.Runtime.InteropServices.SuppressGCTransitionAttribute"),
                             .sets_last_error = pinvoke->flags & PINVOKE_SET_LAST_ERROR};
    call_native_and_return(import, method_signature(method), code, own_arguments(import), options);
}

void build_native_call(Import *import) {
    Item *arguments = own_arguments(import);
    call_native_and_return(import, import->symbol->signature, check_not_null(import, arguments[0]), arguments + 1,
                           (NativeOptions){0});
}

Item call_native_pointer(Import *import, const Signature *signature, Item *code_and_arguments) {
    const Symbol *stub = symbol_intern(import->symbols, (Symbol){.kind = SYMBOL_NATIVE_CALL, .signature = signature});
    const Abi *abi = abi_of_signature(&import->importer->shapes, signature, type_pointer_to(known(import, KNOWN_VOID)));
    return call_code(import, abi, ir_symbol(&import->builder, IR_PTR, stub, 0), code_and_arguments);
}

// No exception may unwind through native frames, so one that gets this far ends the process.
static void protect_native_caller(Import *import) {
    IrBuilder *builder = &import->builder;
    IrRegion *region = ir_new_region(builder, IR_REGION_CATCH);
    region->selector = symbol_of_type(import->symbols, SYMBOL_METHOD_TABLE, known(import, KNOWN_OBJECT));
    region->handler = ir_new_block(builder, NULL);
    IrBlock *body = ir_new_block(builder, region);
    ir_jump(builder, body);
    ir_start_block(builder, region->handler);
    IrValue *flight = ir_emit(builder, IR_CAUGHT, IR_REF, 0, NULL);
    IrValue *exception = ir_load(builder, IR_REF, ir_at(flight, offsetof(CilcFlight, exception), ALIAS_UNKNOWN));
    call_thrower(import, HELPER_UNHANDLED, item_of(import, exception));
    ir_start_block(builder, body);
}

void build_native_entry(Import *import) {
    IrBuilder *builder = &import->builder;
    Method *method = import->symbol->method;
    const Signature *signature = method_signature(method);
    NativeAbi abi = native_abi(import, signature);
    builder->function->signature = abi.signature;
    IrValue *frame = ir_slot(builder, ir_new_slot(builder, sizeof(CilcCallbackFrame), _Alignof(CilcCallbackFrame)));
    call_runtime(import, "cilc_enter_managed", IR_VOID, IR_NO_UNWIND, IR_LIST(frame));
    protect_native_caller(import);
    Item *arguments = ARENA_ARRAY(&import->scratch, Item, signature->parameters.count);
    IrValue *values[2];
    for (uint32_t i = 0, next = 0; i < signature->parameters.count; i++) {
        for (uint32_t j = 0; j < abi.parameters[i].count; j++) values[j] = ir_parameter(builder, next++);
        arguments[i] = from_native(import, &abi.parameters[i], values);
    }
    to_native(import, &abi.result, call_method(import, method, arguments), values);
    call_runtime(import, "cilc_leave_managed", IR_VOID, IR_NO_UNWIND, IR_LIST(frame));
    ir_emit(builder, IR_RETURN, IR_VOID, abi.result.count, values);
}
