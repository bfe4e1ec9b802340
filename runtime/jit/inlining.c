#include "runtime/jit/inlining.h"

#include "compiler/ir/copier.h"
#include "compiler/ir/lanes.h"
#include "compiler/ir/simplify.h"
#include "metadata/support/map.h"
#include "metadata/types/dynamic.h"
#include "runtime/jit/rules.h"
#include "runtime/reflection/loader.h"

enum { LONGEST_IL = 64, LONGEST_HINTED_IL = 640 };
enum { MOST_INSTRUCTIONS = 100, DEEPEST = 4 };

// A function gets no more callees past this many values. One that is itself to be inlined would soon be too large.
enum { MOST_VALUES = 8000, MOST_VALUES_OF_CALLEE = 400 };

// Of the attempt at one call. A refusal adds nothing to the caller, so those limits alone would let small methods that
// call each other be imported an exponential number of times.
static uint32_t depth;
static Map refused; // A set, by symbol and depth.

// What the image has is optimised, and may use vectors.
static bool is_candidate(Importer *importer, const Symbol *callee) {
    if (callee->kind != SYMBOL_METHOD || method_as_dynamic(callee->method)) return false;
    bool is_hinted = callee->method->impl_flags & METHOD_IMPL_AGGRESSIVE_INLINING;
    return import_is_short(importer, callee->method, is_hinted ? LONGEST_HINTED_IL : LONGEST_IL) &&
           !cilc_directory_address(callee);
}

// The framework's null and bounds checks do not fail: it tests first, and calls a method that throws.
static bool may_show_in_trace(const IrFunction *callee, const IrValue *value) {
    if (callee->flags & IR_FUNCTION_HIDDEN) return false;
    return ir_may_throw(value) && !(value->op == IR_CHECK && callee->symbol->method->owner->assembly->is_framework);
}

// These need a frame of their own, or may fail to compile, which must not make the caller fail.
static bool is_bound_to_function(const IrValue *value) {
    bool is_special_call =
        value->op == IR_CALL && ((value->flags & IR_TAIL) || (value->operands[0]->op == IR_SYMBOL &&
                                                              value->operands[0]->symbol->kind == SYMBOL_EXTERNAL));
    return is_special_call || value->op == IR_STACK_ALLOCATE || value->op == IR_ALLOCATE ||
           value->op == IR_ALLOCATE_ARRAY || value->op == IR_INTRINSIC || value->op == IR_DIVIDE_WIDE ||
           value->op == IR_STREAM || ir_is_vector(value->type);
}

static bool needs_own_function(const IrFunction *callee) {
    if ((callee->flags & (IR_FUNCTION_NO_INLINE | IR_FUNCTION_NO_RETURN)) || callee->regions.count) return true;
    EACH (slot, callee->slots)
        if ((*slot)->is_pinning) return true;
    EACH_BLOCK (block, callee) {
        EACH_INSTRUCTION (value, block)
            if (is_bound_to_function(value)) return true;
    }
    return false;
}

static bool is_small_and_traceless(const IrFunction *callee) {
    uint32_t size = 0;
    EACH_BLOCK (block, callee) {
        EACH_INSTRUCTION (value, block)
            if (++size > MOST_INSTRUCTIONS || may_show_in_trace(callee, value)) return false;
    }
    return true;
}

static void copy_terminator(const IrCopier *copier, const IrValue *last, IrBlock *const *blocks) {
    IrBuilder *builder = copier->builder;
    if (last->op == IR_UNREACHABLE) {
        ir_emit(builder, IR_UNREACHABLE, IR_VOID, 0, NULL);
        return;
    }
    IrBlock **targets = ARENA_ARRAY(copier->scratch, IrBlock *, last->target_count);
    for (uint32_t i = 0; i < last->target_count; i++) targets[i] = blocks[last->targets[i]->id];
    if (last->op == IR_JUMP)
        ir_jump(builder, targets[0]);
    else if (last->op == IR_BRANCH)
        ir_branch(builder, ir_copied(copier, last->operands[0]), targets[0], targets[1]);
    else
        ir_switch(builder, ir_copied(copier, last->operands[0]), last->target_count, targets);
}

static void copy_body(Expansion *expansion, const IrValue *call, const IrFunction *callee) {
    IrBuilder *builder = &expansion->builder;
    IrSlot **results = new_result_slots(expansion, call);
    IrCopier copier = ir_begin_copy(builder, callee, call->operands + 1, &expansion->scratch);
    IrBlock **blocks = ARENA_ARRAY(&expansion->scratch, IrBlock *, callee->block_count);
    IrBlock *after = ir_new_block(builder, builder->block->region);
    EACH_BLOCK (block, callee) blocks[block->id] = ir_new_block(builder, after->region);
    ir_jump(builder, blocks[callee->blocks->id]);
    EACH_BLOCK (block, callee) {
        ir_start_block(builder, blocks[block->id]);
        for (const IrValue *value = block->first; value != block->last; value = value->next)
            ir_copy_instruction(&copier, value);
        if (block->last->op != IR_RETURN) {
            copy_terminator(&copier, block->last, blocks);
            continue;
        }
        for (uint32_t i = 0; i < block->last->operand_count; i++)
            ir_store_slot(builder, results[i], ir_copied(&copier, block->last->operands[i]));
        ir_jump(builder, after);
    }
    ir_start_block(builder, after);
}

// The callee is expanded, and so has its own callees inlined, before it is copied. NULL if it must stay a call.
static const IrFunction *expanded_callee(Importer *importer, const Symbol *symbol, Arena *arena) {
    IrFunction *callee = import_copy(importer, symbol, arena, &(Failure){0});
    if (needs_own_function(callee)) return NULL;
    depth++;
    jit_expand(callee, arena);
    depth--;
    return is_small_and_traceless(callee) ? callee : NULL;
}

bool jit_inline_call(Expansion *expansion, const IrValue *call) {
    IrBuilder *builder = &expansion->builder;
    const Symbol *symbol = call->operands[0]->symbol;
    if ((call->flags & (IR_TAIL | IR_COLD | IR_NO_RETURN)) || depth == DEEPEST || symbol == builder->function->symbol ||
        builder->function->value_count > (depth ? MOST_VALUES_OF_CALLEE : MOST_VALUES) ||
        !is_candidate(expansion->importer, symbol))
        return false;
    if (!depth) refused = (Map){0};
    if (map_get(&refused, MAP_KEY(symbol, depth))) return false;
    const IrFunction *callee = expanded_callee(expansion->importer, symbol, builder->arena);
    if (!callee) {
        map_add(builder->arena, &refused, MAP_KEY(symbol, depth));
        return false;
    }
    copy_body(expansion, call, callee);
    return true;
}
