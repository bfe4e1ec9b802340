// debug_info.h: the line tables from which the stack-trace table is made.
#pragma once
#include "compiler/llvm/module.h"

typedef struct {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef file, function_type;
    bool is_optimized;
} DebugInfo;

DebugInfo debug_info_begin(Module *module);
void debug_info_end(DebugInfo *info);

// Gives a function its subprogram, and returns that.
LLVMMetadataRef debug_info_describe(DebugInfo *info, LLVMValueRef function, const Symbol *symbol);

void debug_info_locate(Module *module, LLVMValueRef call, LLVMMetadataRef subprogram, uint32_t il_offset);
