// variables.h: where a function's arguments and locals are, for a debugger. This is only a note beside the IR: it keeps
// nothing alive, so the slots and values that it names may have left the function.
#pragma once
#include "compiler/ir/builder.h"

// Some bytes of a variable that is assigned once.
typedef struct {
    const IrValue *value;
    uint32_t offset, size;
} IrVariablePiece;

typedef struct {
    Type *type;
    IrAddress home; // Without a base if it has none.
    VEC(IrVariablePiece) pieces;
} IrVariable;

typedef struct IrVariables {
    const IrVariable *items; // The arguments, `this` first, and then the locals.
    uint32_t count, argument_count;
    // In code that is made for stepping, each statement starts with a store here. So does the function's body.
    const IrSlot *statement_slot;
} IrVariables;
