#include "compiler/analysis/expand.h"

#include <stddef.h>

#include "compiler/import/table_facts.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/simplify.h"
#include "metadata/types/dispatch.h"
#include "runtime/abi/calls.h"

// A type test compares the header with each class that can pass it, up to this many.
enum { MAX_COMPARED_CLASSES = 4 };

typedef struct {
    const Expander *expander;
    IrBuilder builder;
    IrValue **replacements; // By the id of an original value.
    uint32_t original_count;
} Expansion;

static IrValue *table_symbol(Expansion *expansion, IrType as, Type *type) {
    return ir_symbol(&expansion->builder, as, symbol_of_type(expansion->expander->symbols, SYMBOL_METHOD_TABLE, type),
                     0);
}

static IrValue *call_runtime(Expansion *expansion, const char *name, IrType result, uint32_t flags, uint32_t count,
                             IrValue *const *arguments) {
    const Symbol *callee = symbol_of_text(expansion->expander->symbols, SYMBOL_EXTERNAL, name);
    return ir_call_symbol(&expansion->builder, callee, result, flags, count, arguments);
}

// Starts a block that runs only if the condition holds. end_if goes on after it.
static IrBlock *begin_if(IrBuilder *builder, IrValue *condition) {
    IrBlock *taken = ir_new_block(builder, builder->block->region),
            *after = ir_new_block(builder, builder->block->region);
    ir_branch(builder, condition, taken, after);
    ir_start_block(builder, taken);
    return after;
}

static void end_if(IrBuilder *builder, IrBlock *after) {
    ir_jump(builder, after);
    ir_start_block(builder, after);
}

static IrValue *load_constant(IrBuilder *builder, IrType type, IrValue *base, size_t offset) {
    return ir_load(builder, type, ir_at(base, offset, ALIAS_CONSTANT));
}

static IrValue *search_dispatch_map(Expansion *expansion, IrValue *table, Method *method) {
    IrBuilder *builder = &expansion->builder;
    IrValue *key = ir_constant(builder, IR_I64, (int64_t)table_dispatch_key(method));
    IrValue *mask = load_constant(builder, IR_I32, table, offsetof(CilcMethodTable, dispatch_mask));
    IrValue *position = ir_convert(builder, IR_I64, ir_binary_constant(builder, IR_AND, mask, key->integer), false);
    IrValue *entry =
        ir_element(builder, load_constant(builder, IR_PTR, table, offsetof(CilcMethodTable, dispatch)), position, 1);
    IrSlot *code = ir_new_scalar_slot(builder, IR_PTR);
    ir_store_slot(builder, code, load_constant(builder, IR_PTR, entry, offsetof(CilcDispatchEntry, code)));
    IrBlock *found =
        begin_if(builder, ir_compare(builder, IR_NE,
                                     load_constant(builder, IR_I64, entry, offsetof(CilcDispatchEntry, key)), key));
    ir_store_slot(builder, code,
                  call_runtime(expansion, "cilc_resolve_dispatch", IR_PTR, IR_COLD, IR_LIST(table, key)));
    end_if(builder, found);
    return ir_load_slot(builder, code);
}

bool expand_keeps_dispatch(const World *world, Method *method) {
    return !world_lone_target(world, method);
}

static IrValue *expand_virtual_target(Expansion *expansion, const IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    const Symbol *lone = world_lone_target(expansion->expander->world, value->callee);
    if (lone) return ir_symbol(builder, IR_PTR, lone, 0);
    IrValue *table = ir_load_table(builder, value->operands[0]);
    int32_t slot = method_slot(value->callee);
    if (slot == NO_SLOT) return search_dispatch_map(expansion, table, value->callee);
    return load_constant(builder, IR_PTR, table, offsetof(CilcMethodTable, slots) + (size_t)slot * sizeof(void *));
}

static IrValue *compare_with_classes(Expansion *expansion, IrValue *object, TypeList classes) {
    IrBuilder *builder = &expansion->builder;
    IrValue *header = ir_load_header(builder, object), *matches = ir_constant(builder, IR_I32, 0);
    EACH (class, classes)
        matches = ir_binary(builder, IR_OR, matches,
                            ir_compare(builder, IR_EQ, header, table_symbol(expansion, IR_HEADER, *class)));
    return matches;
}

static IrValue *test_object(Expansion *expansion, IrValue *object, Type *target) {
    IrBuilder *builder = &expansion->builder;
    const World *world = expansion->expander->world;
    TypeList classes;
    if (table_is_exact(target)) return compare_with_classes(expansion, object, (TypeList){&target, 1});
    if (world_instances(world, target, &classes) && classes.count <= MAX_COMPARED_CLASSES)
        return compare_with_classes(expansion, object, classes);

    IrSlot *result = ir_new_scalar_slot(builder, IR_I32);
    IrValue *is_exactly =
        compare_with_classes(expansion, object, (TypeList){&target, world_is_constructed(world, target)});
    ir_store_slot(builder, result, is_exactly);
    IrBlock *after = begin_if(builder, ir_compare_constant(builder, IR_EQ, is_exactly, 0));
    IrValue *table = ir_load_table(builder, object), *wanted = table_symbol(expansion, IR_PTR, target);
    ir_store_slot(
        builder, result,
        ir_narrow(builder, IR_U8, call_runtime(expansion, "cilc_can_cast", IR_I32, IR_PURE, IR_LIST(table, wanted))));
    end_if(builder, after);
    return ir_load_slot(builder, result);
}

static IrValue *expand_is_instance(Expansion *expansion, const IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    IrValue *object = value->operands[0], *no = ir_constant(builder, IR_I32, 0);
    TypeList classes;
    if (world_instances(expansion->expander->world, value->class_type, &classes) && !classes.count &&
        !type_is_value_type(value->class_type))
        return no;
    if (value->flags & IR_OF_OBJECT) return test_object(expansion, object, value->class_type);
    IrSlot *result = ir_new_scalar_slot(builder, IR_I32);
    ir_store_slot(builder, result, no);
    IrBlock *after = begin_if(builder, object);
    ir_store_slot(builder, result, test_object(expansion, object, value->class_type));
    end_if(builder, after);
    return ir_load_slot(builder, result);
}

static void expand_initialize(Expansion *expansion, const IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    const Expander *expander = expansion->expander;
    IrValue *state =
        ir_symbol(builder, IR_PTR, symbol_of_type(expander->symbols, SYMBOL_CLASS_INIT, value->class_type), 0);
    IrAddress done = ir_at(state, offsetof(CilcClassInit, done), ALIAS_RUNTIME);
    done.flags = IR_VOLATILE;
    IrBlock *after = begin_if(builder, ir_compare_constant(builder, IR_EQ, ir_load(builder, IR_I32, done), 0));
    ir_call_symbol(builder, import_helper(expander->importer, HELPER_RUN_STATIC_CONSTRUCTOR), IR_VOID, IR_COLD,
                   IR_LIST(state));
    end_if(builder, after);
}

static IrValue *expand_static_address(Expansion *expansion, const IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    SymbolTable *symbols = expansion->expander->symbols;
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
    case IR_VIRTUAL_TARGET: return expand_virtual_target(expansion, value);
    case IR_IS_INSTANCE: return expand_is_instance(expansion, value);
    case IR_STATIC_ADDRESS: return expand_static_address(expansion, value);
    case IR_ALLOCATE:
        if (!type_finalizer(value->operands[0]->symbol->type)) return NULL;
        return call_runtime(expansion, "cilc_allocate", IR_REF, IR_NON_NULL, 1, value->operands);
    default: return NULL;
    }
}

// A test that has become a constant folds the comparisons and branches that follow, so dead code is never emitted.
static void rewrite(Expansion *expansion, IrValue *value) {
    IrBuilder *builder = &expansion->builder;
    builder->method = value->method;
    builder->il_offset = value->il_offset;
    bool has_new_constant = false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *replacement =
            value->operands[i]->id < expansion->original_count ? expansion->replacements[value->operands[i]->id] : NULL;
        if (!replacement) continue;
        value->operands[i] = replacement;
        has_new_constant |= replacement->op == IR_CONSTANT;
    }
    IrValue *replacement = expand_value(expansion, value);
    if (replacement)
        expansion->replacements[value->id] = replacement;
    else if (value->op == IR_INITIALIZE)
        expand_initialize(expansion, value);
    else if (has_new_constant && value->op == IR_BRANCH)
        ir_branch(builder, value->operands[0], value->targets[0], value->targets[1]);
    else if (has_new_constant && value->op != IR_CALL)
        expansion->replacements[value->id] = ir_clone(builder, value, value->operands);
    else
        ir_append(builder, value);
}

void expand_function(const Expander *expander, IrFunction *function) {
    Arena scratch = {0};
    Expansion expansion = {.expander = expander,
                           .builder = {.arena = expander->arena, .function = function},
                           .replacements = ARENA_ARRAY(&scratch, IrValue *, function->value_count),
                           .original_count = function->value_count};
    for (IrBlock *block = function->blocks; block; block = expansion.builder.block->next) {
        IrValue *value = block->first;
        block->first = block->last = NULL;
        expansion.builder.block = block;
        while (value) {
            IrValue *next = value->next;
            rewrite(&expansion, value);
            value = next;
        }
    }
    if (function->value_count != expansion.original_count) ir_simplify(function);
    arena_release(&scratch);
}
