// Delegates. Invoke is always _methodPtr(_target, arguments): for a static method or a list of delegates, the target is
// the delegate itself, and the pointer one of the two thunks here.
#include "compiler/import/import.h"

static IrAddress delegate_field(Import *import, Item delegate, KnownType owner, const char *name) {
    return instance_field_address(import, core_field(import, known(import, owner), name), delegate);
}

static IrValue *load_code(Import *import, Method *invoke, Item delegate, const char *name) {
    IrValue *code = load_fixed(import, IR_PTR, delegate_field(import, delegate, KNOWN_DELEGATE, name));
    if (code->op == IR_SYMBOL) return code;
    IrValue *target = ir_emit(&import->builder, IR_DELEGATE_TARGET, IR_PTR, IR_LIST(code));
    target->class_type = invoke->owner;
    return target;
}

static void store_code(Import *import, Item delegate, const char *name, IrValue *code) {
    ir_store(&import->builder, IR_PTR, delegate_field(import, delegate, KNOWN_DELEGATE, name), code);
}

static IrValue *code_of(Import *import, SymbolKind kind, Method *method) {
    return ir_symbol(&import->builder, IR_PTR, symbol_of_method(import->symbols, kind, method), 0);
}

Item construct_delegate(Import *import, Type *type, Item target, Item function) {
    IrBuilder *builder = &import->builder;
    Method *invoke = type_find_method(type, "Invoke");
    if (!invoke) import_invalid(import);
    if (!method_load(invoke, &import->failure)) import_abandon(import);
    target = item_settle(import, target);
    IrValue *object = item_as(import, target, IR_REF), *code = item_as(import, function, IR_PTR), *is_open;
    Method *method = code->op == IR_SYMBOL ? code->symbol->method : code->op == IR_VIRTUAL_TARGET ? code->callee : NULL;
    if (method) {
        const Signature *signature = method_signature(method);
        bool open = signature->has_this + signature->parameters.count == method_signature(invoke)->parameters.count;
        is_open = ir_constant(builder, IR_I32, open);
        if (!open && signature->has_this && !target.known.non_null)
            ir_check(builder, object, IR_NEGATED, import_helper(import->importer, HELPER_THROW_NULL_DELEGATE_TARGET), 0,
                     NULL);
        if (!open && signature->has_this && code->op == IR_SYMBOL)
            code = code_of(import, type_is_value_type(method->owner) ? SYMBOL_UNBOXING_THUNK : SYMBOL_METHOD, method);
    } else {
        is_open = ir_compare_constant(builder, IR_EQ, object, 0);
    }

    Item delegate = allocate_object(import, type);
    ir_store(builder, IR_REF, delegate_field(import, delegate, KNOWN_DELEGATE, "_target"),
             ir_select(builder, is_open, delegate.value, object));
    store_code(import, delegate, "_methodPtr",
               ir_select(builder, is_open, code_of(import, SYMBOL_OPEN_THUNK, invoke), code));
    if (!ir_is_constant(is_open, 0))
        store_code(import, delegate, "_methodPtrAux",
                   ir_select(builder, is_open, code, ir_constant(builder, IR_PTR, 0)));
    return delegate;
}

Item invoke_delegate(Import *import, Method *invoke, Item *arguments) {
    Item delegate = item_of(import, check_not_null(import, arguments[0]));
    delegate.known.non_null = true;
    arguments[0] =
        item_of(import, load_fixed(import, IR_REF, delegate_field(import, delegate, KNOWN_DELEGATE, "_target")));
    return call_code(import, abi_of_method(&import->importer->shapes, invoke),
                     load_code(import, invoke, delegate, "_methodPtr"), arguments);
}

void build_open_thunk(Import *import) {
    Item *arguments = own_arguments(import);
    const Abi *abi = abi_of_signature(&import->importer->shapes, method_signature(import->symbol->method), NULL);
    import->prefixes.is_tail = true;
    return_item(import, call_code(import, abi, load_code(import, import->symbol->method, arguments[0], "_methodPtrAux"),
                                  arguments + 1));
}

// A list has at least one delegate, and the last one's result is the call's.
void build_multicast_thunk(Import *import) {
    IrBuilder *builder = &import->builder;
    Item *arguments = own_arguments(import), self = arguments[0];
    IrSlot *position = ir_new_scalar_slot(builder, IR_I64);
    IrBlock *loop = ir_new_block(builder, NULL), *done = ir_new_block(builder, NULL);
    ir_store_slot(builder, position, ir_constant(builder, IR_I64, 0));
    ir_jump(builder, loop);

    ir_start_block(builder, loop);
    Item list = item_of(
        import, ir_load(builder, IR_REF, delegate_field(import, self, KNOWN_MULTICAST_DELEGATE, "_invocationList")));
    IrValue *count =
        ir_load(builder, IR_I64, delegate_field(import, self, KNOWN_MULTICAST_DELEGATE, "_invocationCount"));
    IrValue *index = ir_load_slot(builder, position), *next = ir_binary_constant(builder, IR_ADD, index, 1);
    ir_store_slot(builder, position, next);
    list.known.non_null = true;
    arguments[0] = load_element(import, known(import, KNOWN_OBJECT), list, item_of(import, index));
    // Each callee owns, and may change, its copy of a large struct.
    for (uint32_t i = 1; i < import->abi->count; i++)
        if (arguments[i].kind == ITEM_MEMORY)
            arguments[i] = load_value(import, arguments[i].known.type, arguments[i].address);
    Item result = invoke_delegate(import, import->symbol->method, arguments);
    ir_branch(builder, ir_compare(builder, IR_LT, next, count), loop, done);

    ir_start_block(builder, done);
    return_item(import, result);
}
