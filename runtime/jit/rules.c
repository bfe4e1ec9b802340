#include "runtime/jit/rules.h"

#include "compiler/import/expansion.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/dispatch.h"
#include "runtime/jit/inlining.h"
#include "runtime/reflection/loader.h"

static IrValue *virtual_target(Expansion *expansion, const IrValue *target) {
    int32_t slot = cilc_dispatch_slot(target->callee);
    return load_virtual_code(expansion, target->operands[0], slot,
                             slot == NO_SLOT ? cilc_dispatch_key(target->callee) : 0);
}

void cilc_jit_check_target(const CilcMethodTable *table, Method *method) {
    Importer *importer = cilc_loader_importer();
    cilc_loader_lock();
    const Symbol *target = import_dispatch_target(importer, cilc_type_of_table(table), method);
    cilc_loader_unlock();
    if (target->kind == SYMBOL_FAILED_DISPATCH) ((void (*)(void))cilc_symbol_address(target, &(Failure){0}))();
}

// A class that lacks a method of its parent's does not load.
static void check_virtual_target(Expansion *expansion, const IrValue *target) {
    IrBuilder *builder = &expansion->builder;
    if (!type_is_interface(target->callee->owner)) return;
    IrValue *table = ir_load_table(builder, target->operands[0]);
    call_external(expansion, "cilc_jit_check_target", IR_VOID, 0,
                  IR_LIST(table, ir_constant(builder, IR_PTR, (int64_t)target->callee)));
}

static IrValue *test_object(Expansion *expansion, IrValue *object, Type *target) {
    IrBuilder *builder = &expansion->builder;
    IrValue *header = ir_load_header(builder, object), *wanted = table_symbol(expansion, IR_HEADER, target);
    if (table_is_exact(target)) return ir_compare(builder, IR_EQ, header, wanted);

    IrSlot *result = ir_new_scalar_slot(builder, IR_I32);
    ir_store_slot(builder, result, ir_constant(builder, IR_I32, 1));
    IrBlock *after = begin_if(builder, ir_compare(builder, IR_NE, header, wanted));
    IrValue *table = ir_emit(builder, IR_TABLE, IR_PTR, IR_LIST(header));
    IrValue *answer = call_external(expansion, "cilc_can_cast", IR_I32, IR_PURE,
                                    IR_LIST(table, table_symbol(expansion, IR_PTR, target)));
    ir_store_slot(builder, result, ir_narrow(builder, IR_U8, answer));
    end_if(builder, after);
    return ir_load_slot(builder, result);
}

static IrValue *is_instance(Expansion *expansion, const IrValue *test) {
    return test_unless_null(expansion, test, test_object);
}

static void check_store(Expansion *expansion, const IrValue *check) {
    check_store_unless(expansion, check, check->class_type);
}

void jit_expand(IrFunction *function, Arena *arena) {
    static const ExpansionRules rules = {.virtual_target = virtual_target,
                                         .check_virtual_target = check_virtual_target,
                                         .is_instance = is_instance,
                                         .check_store = check_store,
                                         .inlined_call = jit_inline_call};
    expansion_run(&(Expansion){.rules = &rules,
                               .importer = cilc_loader_importer(),
                               .symbols = cilc_loader_symbols(),
                               .builder = {.arena = arena, .function = function}});
}
