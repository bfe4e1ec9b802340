// copier.h: copies a callee's instructions into its caller, with arguments in place of parameters.
#pragma once
#include "compiler/ir/builder.h"

typedef struct {
    IrBuilder *builder;
    Arena *scratch;
    IrValue *const *arguments;
    IrValue **copies; // By the callee's value id.
    IrSlot **slots;
} IrCopier;

// Gives the caller a slot for each of the callee's.
IrCopier ir_begin_copy(IrBuilder *builder, const IrFunction *callee, IrValue *const *arguments, Arena *scratch);

// What stands for a leaf, or for an instruction that has been copied.
IrValue *ir_copied(const IrCopier *copier, const IrValue *value);

// Not for terminators.
void ir_copy_instruction(const IrCopier *copier, const IrValue *instruction);
