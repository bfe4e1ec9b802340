#include "compiler/import/expansion.h"

#include <stddef.h>

#include "compiler/ir/simplify.h"
#include "metadata/types/dispatch.h"
#include "runtime/abi/calls.h"

IrValue *table_symbol(Expansion *expansion, IrType as, Type *type) {
    return ir_symbol(&expansion->builder, as, symbol_of_type(expansion->symbols, SYMBOL_METHOD_TABLE, type), 0);
}

IrValue *call_external(Expansion *expansion, const char *name, IrType result, uint32_t flags, uint32_t count,
                       IrValue *const *arguments) {
    const Symbol *callee = symbol_of_text(expansion->symbols, SYMBOL_EXTERNAL, name);
    return ir_call_symbol(&expansion->builder, callee, result, flags, count, arguments);
}

IrSlot **new_result_slots(Expansion *expansion, const IrValue *call) {
    IrSlot **slots = expansion->result_slots[call->id] = ARENA_ARRAY(&expansion->scratch, IrSlot *, IR_MAX_RESULTS);
    for (uint32_t i = 0; i < call->signature->result_count; i++)
        slots[i] = ir_new_scalar_slot(&expansion->builder, call->signature->results[i]);
    return slots;
}

IrBlock *begin_if(IrBuilder *builder, IrValue *condition) {
    IrBlock *taken = ir_new_block(builder, builder->block->region),
            *after = ir_new_block(builder, builder->block->region);
    ir_branch(builder, condition, taken, after);
    ir_start_block(builder, taken);
    return after;
}

void end_if(IrBuilder *builder, IrBlock *after) {
    ir_jump(builder, after);
    ir_start_block(builder, after);
}

IrValue *load_constant(IrBuilder *builder, IrType type, IrValue *base, size_t offset) {
    return ir_load(builder, type, ir_at(base, offset, ALIAS_CONSTANT));
}

static IrValue *search_dispatch_map(Expansion *expansion, IrValue *table, uint64_t wanted) {
    IrBuilder *builder = &expansion->builder;
    IrValue *key = ir_constant(builder, IR_I64, (int64_t)wanted);
    IrValue *mask = load_constant(builder, IR_I32, table, offsetof(CilcMethodTable, dispatch_mask));
    IrValue *position = ir_convert(builder, IR_I64, ir_binary_constant(builder, IR_AND, mask, key->integer), false);
    IrValue *map = load_constant(builder, IR_PTR, table, offsetof(CilcMethodTable, dispatch));
    IrValue *entry = ir_element(builder, map, position, 1);
    IrSlot *code = ir_new_scalar_slot(builder, IR_PTR);
    ir_store_slot(builder, code, load_constant(builder, IR_PTR, entry, offsetof(CilcDispatchEntry, code)));
    IrValue *held = load_constant(builder, IR_I64, entry, offsetof(CilcDispatchEntry, key));
    IrBlock *found = begin_if(builder, ir_compare(builder, IR_NE, held, key));
    ir_store_slot(builder, code,
                  call_external(expansion, "cilc_resolve_dispatch", IR_PTR, IR_COLD, IR_LIST(table, key)));
    end_if(builder, found);
    return ir_load_slot(builder, code);
}

IrValue *load_virtual_code(Expansion *expansion, IrValue *object, int32_t slot, uint64_t key) {
    IrBuilder *builder = &expansion->builder;
    IrValue *table = ir_load_table(builder, object);
    if (slot == NO_SLOT) return search_dispatch_map(expansion, table, key);
    return load_constant(builder, IR_PTR, table, offsetof(CilcMethodTable, slots) + (size_t)slot * sizeof(void *));
}

IrValue *test_unless_null(Expansion *expansion, const IrValue *test, ObjectTest *test_object) {
    IrBuilder *builder = &expansion->builder;
    IrValue *object = test->operands[0];
    if (test->flags & IR_OF_OBJECT) return test_object(expansion, object, test->class_type);
    IrSlot *result = ir_new_scalar_slot(builder, IR_I32);
    ir_store_slot(builder, result, ir_constant(builder, IR_I32, 0));
    IrBlock *after = begin_if(builder, object);
    ir_store_slot(builder, result, test_object(expansion, object, test->class_type));
    end_if(builder, after);
    return ir_load_slot(builder, result);
}

void check_store_unless(Expansion *expansion, const IrValue *check, Type *usual) {
    IrBuilder *builder = &expansion->builder;
    const Symbol *helper = import_helper(expansion->importer, HELPER_CHECK_ARRAY_STORE);
    if (!usual) {
        ir_call_symbol(builder, helper, IR_VOID, 0, check->operand_count, check->operands);
        return;
    }
    IrValue *header = ir_load_header(builder, check->operands[0]);
    IrBlock *after = begin_if(builder, ir_compare(builder, IR_NE, header, table_symbol(expansion, IR_HEADER, usual)));
    ir_call_symbol(builder, helper, IR_VOID, IR_COLD, check->operand_count, check->operands);
    end_if(builder, after);
}

static void expand_initialize(Expansion *expansion, const IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    IrValue *state =
        ir_symbol(builder, IR_PTR, symbol_of_type(expansion->symbols, SYMBOL_CLASS_INIT, value->class_type), 0);
    IrAddress done = ir_at(state, offsetof(CilcClassInit, done), ALIAS_RUNTIME);
    done.flags = IR_VOLATILE;
    IrBlock *after = begin_if(builder, ir_compare_constant(builder, IR_EQ, ir_load(builder, IR_I32, done), 0));
    ir_call_symbol(builder, import_helper(expansion->importer, HELPER_RUN_STATIC_CONSTRUCTOR), IR_VOID, IR_COLD,
                   IR_LIST(state));
    end_if(builder, after);
}

static IrValue *expand_static_address(Expansion *expansion, const IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    SymbolTable *symbols = expansion->symbols;
    if (!field_is_thread_static(value->field))
        return ir_symbol(builder, IR_PTR, symbol_of_field(symbols, SYMBOL_STATIC, value->field), 0);
    IrValue *thread = ir_emit(builder, IR_THREAD, IR_PTR, 0, NULL);
    IrValue *block = ir_load(builder, IR_PTR, ir_at(thread, offsetof(CilcThreadBlock, statics), ALIAS_RUNTIME));
    IrValue *offset =
        ir_symbol(builder, IR_PTR, symbol_of_field(symbols, SYMBOL_THREAD_STATIC_OFFSET, value->field), 0);
    return ir_element(builder, block, load_constant(builder, IR_I64, offset, 0), 1);
}

// The instruction's replacement, if it has a value. NULL when it stays.
static IrValue *expand_value(Expansion *expansion, IrValue *value) {
    switch (value->op) {
    case IR_VIRTUAL_TARGET: return expansion->rules->virtual_target(expansion, value);
    case IR_DELEGATE_TARGET: return value->operands[0];
    case IR_RESULT:
        if (!expansion->result_slots[value->operands[0]->id]) return NULL;
        return ir_load_slot(&expansion->builder, expansion->result_slots[value->operands[0]->id][value->index]);
    case IR_IS_INSTANCE: return expansion->rules->is_instance(expansion, value);
    case IR_STATIC_ADDRESS: return expand_static_address(expansion, value);
    case IR_ALLOCATE:
        if (!type_finalizer(value->operands[0]->symbol->type)) return NULL;
        return call_external(expansion, "cilc_allocate", IR_REF, IR_NON_NULL, 1, value->operands);
    default: return NULL;
    }
}

static bool is_indirect_target(const IrValue *value) {
    return value->op == IR_VIRTUAL_TARGET || value->op == IR_DELEGATE_TARGET;
}

// A target is expanded where it is used, since a call may not need its address. A result keeps naming its call. True
// if an operand has become a constant.
static bool replace_operands(Expansion *expansion, IrValue *value) {
    bool has_new_constant = false;
    for (uint32_t i = 0; i < value->operand_count && value->op != IR_RESULT; i++) {
        IrValue *operand = value->operands[i];
        if (is_indirect_target(operand) && !(value->op == IR_CALL && i == 0))
            operand = expand_value(expansion, operand);
        else if (operand->id < expansion->original_count && expansion->replacements[operand->id])
            operand = expansion->replacements[operand->id];
        has_new_constant |= operand != value->operands[i] && operand->op == IR_CONSTANT;
        value->operands[i] = operand;
    }
    return has_new_constant;
}

static bool replace_call(Expansion *expansion, const IrValue *call) {
    const ExpansionRules *rules = expansion->rules;
    const IrValue *target = call->operands[0];
    if (is_indirect_target(target)) return rules->guarded_call && rules->guarded_call(expansion, call, target);
    return target->op == IR_SYMBOL && rules->inlined_call && rules->inlined_call(expansion, call);
}

static void rewrite_call(Expansion *expansion, IrValue *call) {
    IrValue *target = call->operands[0];
    if (replace_call(expansion, call)) {
        if (call->type != IR_VOID)
            expansion->replacements[call->id] = ir_load_slot(&expansion->builder, expansion->result_slots[call->id][0]);
        return;
    }
    if (is_indirect_target(target)) call->operands[0] = expand_value(expansion, target);
    ir_append(&expansion->builder, call);
}

// A test that has become a constant folds the comparisons and branches that follow, so dead code is never emitted.
static void rewrite(Expansion *expansion, IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    builder->method = value->method;
    builder->il_offset = value->il_offset;
    bool has_new_constant = replace_operands(expansion, value);
    if (value->op == IR_VIRTUAL_TARGET && (value->flags & IR_CHECKED_TARGET))
        expansion->rules->check_virtual_target(expansion, value);
    if (is_indirect_target(value)) return;
    IrValue *replacement = expand_value(expansion, value);
    if (replacement)
        expansion->replacements[value->id] = replacement;
    else if (value->op == IR_CALL)
        rewrite_call(expansion, value);
    else if (value->op == IR_INITIALIZE)
        expand_initialize(expansion, value);
    else if (value->op == IR_CHECK_STORE)
        expansion->rules->check_store(expansion, value);
    else if (!has_new_constant)
        ir_append(builder, value);
    else if (value->op == IR_BRANCH)
        ir_branch(builder, value->operands[0], value->targets[0], value->targets[1]);
    else
        expansion->replacements[value->id] = ir_clone(builder, value, value->operands);
}

void expansion_run(Expansion *expansion) {
    IrFunction *function = expansion->builder.function;
    expansion->original_count = function->value_count;
    expansion->replacements = ARENA_ARRAY(&expansion->scratch, IrValue *, function->value_count);
    expansion->result_slots = ARENA_ARRAY(&expansion->scratch, IrSlot **, function->value_count);
    for (IrBlock *block = function->blocks; block; block = expansion->builder.block->next) {
        IrValue *value = block->first;
        block->first = block->last = NULL;
        expansion->builder.block = block;
        while (value) {
            IrValue *next = value->next;
            rewrite(expansion, value);
            value = next;
        }
    }
    if (function->value_count != expansion->original_count) ir_simplify(function);
    arena_release(&expansion->scratch);
}
