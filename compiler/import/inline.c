// Inlines callees that neither branch nor throw: accessors, small constructors and constants. No stack trace can show
// them, and LLVM, whose time is scarce, never sees them.
#include "compiler/import/import.h"
#include "compiler/ir/copier.h"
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

bool inline_call(Import *import, const IrFunction *callee, IrValue *const *arguments, const bool *needs_no_check,
                 IrValue **results) {
    if (!can_inline(callee, needs_no_check)) return false;
    IrCopier copier = ir_begin_copy(&import->builder, callee, arguments, &import->scratch);
    const IrValue *last = callee->blocks->last;
    EACH_INSTRUCTION (value, callee->blocks)
        if (value->op != IR_CHECK && value != last) ir_copy_instruction(&copier, value);
    for (uint32_t i = 0; i < last->operand_count; i++) results[i] = ir_copied(&copier, last->operands[i]);
    return true;
}
