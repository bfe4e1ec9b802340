// simplify.h: removes what the importer leaves unused, so that no later stage pays for it.
#pragma once
#include "compiler/ir/ir.h"

// Drops unreachable blocks, regions that nothing throws into, unused values and slots that are only written, and joins
// straight lines of blocks. Sets IR_FUNCTION_NO_RETURN.
void ir_simplify(IrFunction *function);

// Whether the instruction can raise an exception.
bool ir_may_throw(const IrValue *value);
