// heat.h: what a profile's counts say about a program, and how LLVM is told.
#pragma once
#include "compiler/llvm/module.h"

// For -Os: of the framework's hot code, only short functions that loop stay hot.
void heat_prefer_size(ProgramGraph *graph);

// Summarises the counts, and revises which functions are hot. Without a profile it does nothing.
void heat_measure(ProgramGraph *graph, Arena *scratch);

// LLVM ignores entry counts in a module that has no summary.
void heat_describe_module(Module *module);
void heat_describe_function(Module *module, LLVMValueRef function, const IrFunction *source);

// Puts the counts of an IR_BRANCH or IR_SWITCH on its lowered form.
void heat_describe_choice(Module *module, LLVMValueRef lowered, const IrValue *choice);
