#include "compiler/ir/copier.h"

IrCopier ir_begin_copy(IrBuilder *builder, const IrFunction *callee, IrValue *const *arguments, Arena *scratch) {
    IrCopier copier = {builder, scratch, arguments, ARENA_ARRAY(scratch, IrValue *, callee->value_count),
                       ARENA_ARRAY(scratch, IrSlot *, callee->slots.count)};
    EACH (slot, callee->slots) {
        IrSlot *copy = ir_new_slot(builder, (*slot)->size, (*slot)->alignment);
        copy->type = (*slot)->type;
        copier.slots[(*slot)->id] = copy;
    }
    return copier;
}

IrValue *ir_copied(const IrCopier *copier, const IrValue *value) {
    if (value->op == IR_PARAMETER) return copier->arguments[value->index];
    if (value->op == IR_SLOT) return ir_slot(copier->builder, copier->slots[value->slot->id]);
    return ir_is_leaf(value) ? ir_clone(copier->builder, value, NULL) : copier->copies[value->id];
}

void ir_copy_instruction(const IrCopier *copier, const IrValue *instruction) {
    IrValue **operands = ARENA_ARRAY(copier->scratch, IrValue *, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) operands[i] = ir_copied(copier, instruction->operands[i]);
    copier->copies[instruction->id] = ir_clone(copier->builder, instruction, operands);
}
