// Inlines callees that neither branch nor throw: accessors, small constructors and constants. No stack trace can show
// them, and LLVM, whose time is scarce, never sees them.
#include "compiler/import/import.h"
#include "compiler/ir/simplify.h"

enum { MAX_INSTRUCTIONS = 24, MAX_OPERANDS = 8 };

static bool is_settled_null_check(const IrValue *value, const bool *needs_no_check) {
    const IrValue *checked = value->op == IR_CHECK && (value->flags & IR_NEGATED) ? value->operands[0] : NULL;
    return checked && checked->op == IR_PARAMETER && needs_no_check[checked->index];
}

static bool can_inline(const IrFunction *callee, const bool *needs_no_check) {
    if ((callee->flags & IR_FUNCTION_NO_INLINE) || callee->blocks->next || callee->blocks->last->op != IR_RETURN)
        return false;
    uint32_t count = 0;
    EACH_INSTRUCTION (value, callee->blocks) {
        if (++count > MAX_INSTRUCTIONS || value->operand_count > MAX_OPERANDS || value->op == IR_STACK_ALLOCATE)
            return false;
        if (ir_may_throw(value) && !is_settled_null_check(value, needs_no_check)) return false;
    }
    EACH (slot, callee->slots)
        if ((*slot)->is_pinning) return false;
    return true;
}

typedef struct {
    IrBuilder *builder;
    IrValue *const *arguments;
    IrValue **copies; // By the callee's value id.
    IrSlot **slots;
} Inlining;

static IrValue *translate(Inlining *inlining, const IrValue *value) {
    if (value->op == IR_PARAMETER) return inlining->arguments[value->index];
    if (value->op == IR_SLOT) return ir_slot(inlining->builder, inlining->slots[value->slot->id]);
    return ir_is_leaf(value) ? ir_clone(inlining->builder, value, NULL) : inlining->copies[value->id];
}

bool inline_call(Import *import, const IrFunction *callee, IrValue *const *arguments, const bool *needs_no_check,
                 IrValue **results) {
    if (!can_inline(callee, needs_no_check)) return false;
    Inlining inlining = {.builder = &import->builder,
                         .arguments = arguments,
                         .copies = ARENA_ARRAY(&import->scratch, IrValue *, callee->value_count),
                         .slots = ARENA_ARRAY(&import->scratch, IrSlot *, callee->slots.count)};
    EACH (slot, callee->slots) {
        IrSlot *copy = ir_new_slot(inlining.builder, (*slot)->size, (*slot)->alignment);
        copy->type = (*slot)->type;
        inlining.slots[(*slot)->id] = copy;
    }
    EACH_INSTRUCTION (value, callee->blocks) {
        if (value->op == IR_CHECK) continue;
        IrValue *buffer[MAX_OPERANDS], **operands = value->op == IR_RETURN ? results : buffer;
        for (uint32_t i = 0; i < value->operand_count; i++) operands[i] = translate(&inlining, value->operands[i]);
        if (value->op != IR_RETURN) inlining.copies[value->id] = ir_clone(inlining.builder, value, operands);
    }
    return true;
}
