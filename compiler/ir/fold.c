#include "compiler/ir/fold.h"

#include <math.h>
#include <stdlib.h>

int64_t ir_fold_narrow(IrType memory_type, int64_t value) {
    switch (memory_type) {
    case IR_I8: return (int8_t)value;
    case IR_U8: return (uint8_t)value;
    case IR_I16: return (int16_t)value;
    case IR_U16: return (uint16_t)value;
    case IR_I32: return (int32_t)value;
    default: return value;
    }
}

bool ir_fold_binary(IrOp op, IrType type, int64_t left, int64_t right, int64_t *result) {
    uint64_t mask = type == IR_I32 ? UINT32_MAX : UINT64_MAX;
    uint64_t a = (uint64_t)left & mask, b = (uint64_t)right & mask, shift = b & (type == IR_I32 ? 31 : 63), bits;
    bool divides = op >= IR_DIVIDE && op <= IR_REMAINDER_UNSIGNED;
    if (divides && (b == 0 || right == -1)) return false;
    switch (op) {
    case IR_ADD: bits = a + b; break;
    case IR_SUBTRACT: bits = a - b; break;
    case IR_MULTIPLY: bits = a * b; break;
    case IR_DIVIDE: bits = (uint64_t)(left / right); break;
    case IR_DIVIDE_UNSIGNED: bits = a / b; break;
    case IR_REMAINDER: bits = (uint64_t)(left % right); break;
    case IR_REMAINDER_UNSIGNED: bits = a % b; break;
    case IR_AND: bits = a & b; break;
    case IR_OR: bits = a | b; break;
    case IR_XOR: bits = a ^ b; break;
    case IR_SHIFT_LEFT: bits = a << shift; break;
    case IR_SHIFT_RIGHT: bits = (uint64_t)(left >> shift); break;
    case IR_SHIFT_RIGHT_UNSIGNED: bits = a >> shift; break;
    default: return false;
    }
    *result = ir_fold_narrow(type, (int64_t)bits);
    return true;
}

typedef union {
    int64_t bits;
    float single;
    double real;
} Real;

double ir_real_of(IrType type, int64_t bits) {
    Real pun = {.bits = bits};
    return type == IR_F32 ? pun.single : pun.real;
}

// A double has room for any one operation on floats, so rounding twice gives what rounding once would.
int64_t ir_real_bits(IrType type, double value) {
    if (isnan(value)) return type == IR_F32 ? 0xFFC00000 : (int64_t)0xFFF8000000000000U;
    Real pun = {.bits = 0};
    if (type == IR_F32)
        pun.single = (float)value;
    else
        pun.real = value;
    return pun.bits;
}

bool ir_fold_real(IrOp op, IrType type, int64_t left, int64_t right, int64_t *bits) {
    double a = ir_real_of(type, left), b = ir_real_of(type, right);
    if (isnan(a) || isnan(b) ||
        (op != IR_ADD && op != IR_SUBTRACT && op != IR_MULTIPLY && op != IR_DIVIDE && op != IR_REMAINDER))
        return false;
    double result = op == IR_ADD        ? a + b
                    : op == IR_SUBTRACT ? a - b
                    : op == IR_MULTIPLY ? a * b
                    : op == IR_DIVIDE   ? a / b
                                        : fmod(a, b);
    *bits = ir_real_bits(type, result);
    return true;
}

// Sign extension keeps the unsigned order too, so the width does not matter.
bool ir_fold_compare(IrCondition condition, int64_t left, int64_t right) {
    switch (condition) {
    case IR_EQ: return left == right;
    case IR_NE: return left != right;
    case IR_LT: return left < right;
    case IR_LE: return left <= right;
    case IR_GT: return left > right;
    case IR_GE: return left >= right;
    case IR_ULT: return (uint64_t)left < (uint64_t)right;
    case IR_ULE: return (uint64_t)left <= (uint64_t)right;
    case IR_UGT: return (uint64_t)left > (uint64_t)right;
    case IR_UGE: return (uint64_t)left >= (uint64_t)right;
    }
    abort();
}
