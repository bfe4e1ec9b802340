// fold.h: the IR's integer operations on constants, which are sign-extended to 64 bits.
#pragma once
#include "compiler/ir/ir.h"

// False for an operation that is not plain integer arithmetic, and for a division that would trap.
bool ir_fold_binary(IrOp op, IrType type, int64_t left, int64_t right, int64_t *result);

// The bits of the NaN that x86-64 makes of these operands' bits, or 0 if it makes none. LLVM would fold it to a NaN of
// the other sign.
int64_t ir_fold_invalid(IrOp op, IrType type, int64_t left, int64_t right);

bool ir_fold_compare(IrCondition condition, int64_t left, int64_t right);
int64_t ir_fold_narrow(IrType memory_type, int64_t value);
