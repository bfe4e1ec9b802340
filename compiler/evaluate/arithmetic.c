// The operations that touch no memory. Of floating point, only what IEEE 754 defines to the last bit.
#include <math.h>

#include "compiler/evaluate/evaluation.h"
#include "compiler/ir/fold.h"

static _Noreturn void give_up_on_operation(Evaluation *evaluation) {
    give_up(evaluation, "uses an operation that is not modelled");
}

int64_t as_number(Evaluation *evaluation, Value value) {
    if (value.cell) give_up(evaluation, "uses an address as a number");
    return value.bits;
}

static double as_real(Evaluation *evaluation, IrType type, Value value) {
    return ir_real_of(type, as_number(evaluation, value));
}

static Value real(Evaluation *evaluation, IrType type, double value) {
    if (isnan(value)) give_up(evaluation, "computes a NaN, whose bits depend on the instructions");
    return number(ir_real_bits(type, value));
}

static Value compute_real(Evaluation *evaluation, const IrValue *instruction, const Value *operands) {
    IrType type = instruction->type;
    double a = as_real(evaluation, type, operands[0]);
    if (instruction->op == IR_NEGATE) return real(evaluation, type, -a);
    double b = as_real(evaluation, type, operands[1]);
    switch (instruction->op) {
    case IR_ADD: return real(evaluation, type, a + b);
    case IR_SUBTRACT: return real(evaluation, type, a - b);
    case IR_MULTIPLY: return real(evaluation, type, a * b);
    case IR_DIVIDE: return real(evaluation, type, a / b);
    case IR_REMAINDER: return real(evaluation, type, fmod(a, b));
    default: give_up_on_operation(evaluation);
    }
}

// Every cell of an object or a table is aligned to 8, so the lowest bits of its addresses are known.
static bool is_aligned(const Cell *cell) {
    return cell->class || (cell->symbol && cell->symbol->kind == SYMBOL_METHOD_TABLE);
}

static Value compute_integer(Evaluation *evaluation, const IrValue *instruction, Value left, Value right) {
    enum { ALIGNMENT_MASK = 7 };
    IrOp op = instruction->op;
    Cell *cell = NULL;
    if (op == IR_ADD && !(left.cell && right.cell))
        cell = left.cell ? left.cell : right.cell;
    else if (op == IR_SUBTRACT && (!right.cell || right.cell == left.cell))
        cell = right.cell ? NULL : left.cell;
    else if (right.cell || (left.cell && !(op == IR_AND && !(right.bits & ~ALIGNMENT_MASK) && is_aligned(left.cell))))
        give_up(evaluation, "uses an address as a number");
    int64_t bits;
    if (!ir_fold_binary(op, instruction->type, left.bits, right.bits, &bits)) give_up_on_operation(evaluation);
    return (Value){cell, bits};
}

static __int128 widen(Evaluation *evaluation, const IrValue *instruction, const Value *operands, uint32_t index) {
    int64_t bits = as_number(evaluation, operands[index]);
    if (instruction->flags & IR_SIGNED) return bits;
    return instruction->operands[index]->type == IR_I32 ? (uint32_t)bits : (uint64_t)bits;
}

static __int128 least_integer(IrType type, bool is_signed) {
    return !is_signed ? 0 : type == IR_I32 ? INT32_MIN : INT64_MIN;
}

static __int128 greatest_integer(IrType type, bool is_signed) {
    if (is_signed) return type == IR_I32 ? INT32_MAX : INT64_MAX;
    return type == IR_I32 ? UINT32_MAX : UINT64_MAX;
}

static Value compute_wide(Evaluation *evaluation, const IrValue *instruction, const Value *operands) {
    // Unsigned, because the product of two 64-bit numbers may need the sign bit.
    unsigned __int128 a = widen(evaluation, instruction, operands, 0), b = widen(evaluation, instruction, operands, 1);
    IrOp op = instruction->op;
    __int128 exact = (__int128)(op == IR_ADD_OVERFLOWS ? a + b : op == IR_SUBTRACT_OVERFLOWS ? a - b : a * b);
    if (op == IR_MULTIPLY_HIGH) return number((int64_t)(exact >> 64));
    IrType type = instruction->operands[0]->type;
    bool is_signed = instruction->flags & IR_SIGNED;
    return number(exact < least_integer(type, is_signed) || exact > greatest_integer(type, is_signed));
}

bool are_equal(Evaluation *evaluation, Value left, Value right) {
    if (left.cell == right.cell) return left.bits == right.bits;
    if ((!left.cell && left.bits) || (!right.cell && right.bits)) give_up(evaluation, "uses an address as a number");
    return false;
}

static bool compare_reals(IrCondition condition, double left, double right) {
    if (isunordered(left, right)) return condition == IR_NE || condition >= IR_ULT;
    return ir_fold_compare(condition, 1 + (left > right) - (left < right), 1);
}

static bool compare(Evaluation *evaluation, const IrValue *instruction, Value left, Value right) {
    IrCondition condition = instruction->condition;
    IrType type = instruction->operands[0]->type;
    if (ir_is_float(type))
        return compare_reals(condition, as_real(evaluation, type, left), as_real(evaluation, type, right));
    if (condition <= IR_NE) return are_equal(evaluation, left, right) == (condition == IR_EQ);
    // A negative offset would wrap round, where the address that it stands for does not.
    if (left.cell != right.cell || (left.cell && (left.bits < 0 || right.bits < 0)))
        give_up(evaluation, "uses an address as a number");
    return ir_fold_compare(condition, left.bits, right.bits);
}

static Value saturate(IrType type, bool is_signed, double value) {
    __int128 least = least_integer(type, is_signed), greatest = greatest_integer(type, is_signed);
    __int128 result = isnan(value)                ? 0
                      : value <= (double)least    ? least
                      : value >= (double)greatest ? greatest
                                                  : (__int128)value;
    return number(ir_fold_narrow(type, (int64_t)result));
}

static Value convert(Evaluation *evaluation, const IrValue *instruction, const Value *operands) {
    IrType from = instruction->operands[0]->type, to = instruction->type;
    if (ir_is_float(from)) {
        double value = as_real(evaluation, from, operands[0]);
        return ir_is_float(to) ? real(evaluation, to, value) : saturate(to, instruction->flags & IR_SIGNED, value);
    }
    __int128 value = widen(evaluation, instruction, operands, 0);
    if (ir_is_float(to)) return real(evaluation, to, to == IR_F32 ? (float)value : (double)value);
    return number(ir_fold_narrow(to, (int64_t)value));
}

static Value compute_real_math(Evaluation *evaluation, const IrValue *instruction, const Value *operands) {
    static const struct {
        const char *name;
        double (*function)(double);
    } exact[] = {{"llvm.fabs", fabs},   {"llvm.sqrt", sqrt},   {"llvm.ceil", ceil},
                 {"llvm.floor", floor}, {"llvm.trunc", trunc}, {"llvm.roundeven", nearbyint}};
    IrType type = instruction->type;
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        if (strcmp(instruction->intrinsic, exact[i].name) == 0)
            return real(evaluation, type, exact[i].function(as_real(evaluation, type, operands[0])));
    give_up_on_operation(evaluation);
}

static Value compute_integer_math(Evaluation *evaluation, const IrValue *instruction, Value operand) {
    const char *name = instruction->intrinsic;
    int width = instruction->type == IR_I32 ? 32 : 64, spare = 64 - width;
    uint64_t bits = (uint64_t)as_number(evaluation, operand) << spare >> spare;
    if (strcmp(name, "llvm.ctlz") == 0) return number(bits ? __builtin_clzll(bits) - spare : width);
    if (strcmp(name, "llvm.cttz") == 0) return number(bits ? __builtin_ctzll(bits) : width);
    if (strcmp(name, "llvm.ctpop") == 0) return number(__builtin_popcountll(bits));
    if (strcmp(name, "llvm.bswap") == 0) return number((int64_t)__builtin_bswap64(bits) >> spare);
    give_up_on_operation(evaluation);
}

static Value reinterpret(Evaluation *evaluation, IrType type, Value value) {
    if (type == IR_I32) return number((int32_t)as_number(evaluation, value));
    return type == IR_F32 ? number((uint32_t)as_number(evaluation, value)) : value;
}

Value compute(Evaluation *evaluation, const IrValue *instruction, const Value *operands) {
    IrOp op = instruction->op;
    IrType type = instruction->type;
    if (op >= IR_ADD && op <= IR_NEGATE)
        return ir_is_float(type) ? compute_real(evaluation, instruction, operands)
                                 : compute_integer(evaluation, instruction, operands[0], operands[1]);
    switch (op) {
    case IR_ADD_OVERFLOWS:
    case IR_SUBTRACT_OVERFLOWS:
    case IR_MULTIPLY_OVERFLOWS:
    case IR_MULTIPLY_HIGH: return compute_wide(evaluation, instruction, operands);
    case IR_COMPARE: return number(compare(evaluation, instruction, operands[0], operands[1]));
    case IR_SELECT: return operands[operands[0].cell || operands[0].bits ? 1 : 2];
    case IR_MATH:
        return ir_is_float(type) ? compute_real_math(evaluation, instruction, operands)
                                 : compute_integer_math(evaluation, instruction, operands[0]);
    case IR_CONVERT: return convert(evaluation, instruction, operands);
    case IR_NARROW: return number(ir_fold_narrow(instruction->memory_type, as_number(evaluation, operands[0])));
    case IR_REINTERPRET: return reinterpret(evaluation, type, operands[0]);
    case IR_OFFSET: return value_plus(operands[0], as_number(evaluation, operands[1]));
    case IR_ELEMENT:
        return value_plus(operands[0],
                          (int64_t)((uint64_t)as_number(evaluation, operands[1]) * (uint64_t)instruction->integer));
    case IR_TABLE: return operands[0];
    default: give_up_on_operation(evaluation);
    }
}
