// fold.h: the IR's operations on constants. Integers are sign-extended to 64 bits.
#pragma once
#include "compiler/ir/ir.h"

// False for an operation that is not plain integer arithmetic, and for a division that would trap.
bool ir_fold_binary(IrOp op, IrType type, int64_t left, int64_t right, int64_t *result);

// The same for the bits of floating-point numbers; false if one is a NaN. An invalid operation gives x86-64's NaN,
// where LLVM and an arm64 host would give one of the other sign.
bool ir_fold_real(IrOp op, IrType type, int64_t left, int64_t right, int64_t *bits);

// Between a constant of IR_F32 or IR_F64 and its value. Every NaN becomes x86-64's.
double ir_real_of(IrType type, int64_t bits);
int64_t ir_real_bits(IrType type, double value);

bool ir_fold_compare(IrCondition condition, int64_t left, int64_t right);
int64_t ir_fold_narrow(IrType memory_type, int64_t value);
