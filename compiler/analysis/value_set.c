#include "compiler/analysis/value_set.h"

#include "compiler/ir/fold.h"

static bool contains(const ValueSet *set, int64_t constant) {
    EACH (item, *set)
        if (*item == constant) return true;
    return set->is_any;
}

static bool add(ValueSet *set, int64_t constant) {
    if (contains(set, constant)) return false;
    if (set->count == VALUE_SET_CAPACITY || constant != (int32_t)constant)
        *set = ANY_VALUE;
    else
        set->items[set->count++] = (int32_t)constant;
    return true;
}

ValueSet value_set_of(int64_t constant) {
    ValueSet set = {0};
    add(&set, constant);
    return set;
}

bool value_set_join(ValueSet *set, ValueSet more) {
    bool has_grown = more.is_any && !set->is_any;
    if (more.is_any) *set = ANY_VALUE;
    EACH (item, more) has_grown |= add(set, *item);
    return has_grown;
}

bool value_set_may_be_zero(ValueSet set) {
    return contains(&set, 0);
}

bool value_set_may_be_nonzero(ValueSet set) {
    return set.is_any || set.count > contains(&set, 0);
}

ValueSet value_set_narrow(IrType memory_type, ValueSet set) {
    ValueSet result = {.is_any = set.is_any};
    EACH (item, set) add(&result, ir_fold_narrow(memory_type, *item));
    return result;
}

static ValueSet combine(const IrValue *instruction, const ValueSet *left, const ValueSet *right) {
    if (left->is_any || right->is_any) return ANY_VALUE;
    ValueSet results = {0};
    EACH (a, *left) {
        EACH (b, *right) {
            int64_t result;
            if (instruction->op == IR_COMPARE)
                result = ir_fold_compare(instruction->condition, *a, *b);
            else if (!ir_fold_binary(instruction->op, instruction->type, *a, *b, &result))
                return ANY_VALUE;
            add(&results, result);
        }
    }
    return results;
}

static ValueSet convert(const IrValue *instruction, const ValueSet *source) {
    bool zero_extends = instruction->type == IR_I64 && !(instruction->flags & IR_SIGNED);
    ValueSet results = {.is_any = source->is_any};
    EACH (item, *source) add(&results, zero_extends ? (int64_t)(uint32_t)*item : *item);
    return results;
}

static ValueSet choose(const ValueSet *operands) {
    ValueSet results = {0};
    if (value_set_may_be_nonzero(operands[0])) value_set_join(&results, operands[1]);
    if (value_set_may_be_zero(operands[0])) value_set_join(&results, operands[2]);
    return results;
}

ValueSet value_set_compute(const IrValue *instruction, const ValueSet *operands) {
    IrOp op = instruction->op;
    if (op == IR_COMPARE || (op >= IR_ADD && op <= IR_SHIFT_RIGHT_UNSIGNED))
        return combine(instruction, &operands[0], &operands[1]);
    switch (op) {
    case IR_SELECT: return choose(operands);
    case IR_CONVERT: return convert(instruction, &operands[0]);
    case IR_REINTERPRET: return operands[0];
    case IR_NARROW: return value_set_narrow(instruction->memory_type, operands[0]);
    default: return ANY_VALUE;
    }
}
