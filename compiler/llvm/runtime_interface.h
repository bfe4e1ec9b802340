// runtime_interface.h: runtime/abi/calls.h as LLVM sees it, and the fast paths that are inlined in its place.
#pragma once
#include "compiler/llvm/module.h"

// The optimiser sees an allocation as a call to `ptr (ptr table, i64 size)` or `ptr (ptr table, i64 size, i64 length)`
// that it may delete. The length is known to be valid.
#define NEW_OBJECT "cilc.new"
#define NEW_ARRAY "cilc.new.array"

// `void (ptr slot, ptr value)`: a store with its barrier.
#define STORE_REFERENCE "cilc.store"

// Passes drop unused declarations, so whatever needs one after them declares the interface again.
bool runtime_declare(Module *module);

// Gives bodies to the three functions above, for the always-inline pass.
bool runtime_define_fast_paths(Module *module);

LLVMValueRef runtime_function(Module *module, const char *name);

// Whether the value is a call or invoke of NEW_OBJECT or NEW_ARRAY.
bool runtime_is_allocation(Module *module, LLVMValueRef value);
