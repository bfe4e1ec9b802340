// debug_info.h: a module's DWARF. Stack traces are made from it, so it always has the positions of calls. With -g it
// also has source lines, variables and types. See debug_position.h.
#pragma once
#include "compiler/llvm/debug_types.h"
#include "compiler/llvm/lowering.h"
#include "metadata/types/source.h"

typedef struct {
    DebugTypes types;
    LLVMMetadataRef unit, file, function_type;
} DebugInfo;

typedef struct DebugFunction {
    DebugInfo *info;
    LLVMMetadataRef subprogram;

    // The rest is for a function that shows its source.
    bool shows_source, is_in_prologue;
    SequencePoints points;
    LocalScopes scopes;
    LLVMMetadataRef *blocks;           // For each scope.
    LLVMMetadataRef *statement_scopes; // For each point.
} DebugFunction;

DebugInfo debug_info_begin(Module *module);
void debug_info_end(DebugInfo *info);

// For the module of data: the types of objects, and static fields.
void debug_info_describe_data(Module *module);

// Around the lowering of a function's blocks, once those exist.
void debug_info_begin_function(DebugInfo *info, Lowering *lowering);
void debug_info_end_function(Lowering *lowering);

// Gives what is built from now on the position of this instruction.
void debug_info_enter(Lowering *lowering, const IrValue *value);

void debug_info_locate(Lowering *lowering, LLVMValueRef call, uint32_t il_offset);

// debug_variables.c
void debug_declare_variables(Lowering *lowering);
