// frames.h: what the unwinder and stack traces know of the JIT's functions.
#pragma once
#include "compiler/jit/generate.h"

// Sets cilc_run_time_code.
void jit_announce_code(void);

// Adds a place of that many bytes at code_heap_next().
void jit_add_place(const Symbol *symbol, uint32_t room);

// Puts code in the place that it was generated for, with its records. At code_heap_next(), it makes one that fits.
void jit_install(const IrFunction *function, const JitCode *code, uintptr_t start);

// Those functions in order, and then NULL.
const Symbol *jit_installed_symbol(uint32_t index);
