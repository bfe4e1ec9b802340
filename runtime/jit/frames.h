// frames.h: what the unwinder and stack traces know of the JIT's functions.
#pragma once
#include "compiler/jit/generate.h"

// Adds code that was generated for code_heap_next() to the heap, with its records.
void jit_install(const IrFunction *function, const JitCode *code);

// Those functions in order, and then NULL.
const Symbol *jit_installed_symbol(uint32_t index);
