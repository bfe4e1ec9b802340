// alias.h: what the optimiser may assume of a load or store, by its IrAlias.
#pragma once
#include "compiler/llvm/module.h"

// `offset` tells the fields of ALIAS_OBJECT_FIELD apart.
void alias_annotate(Module *module, LLVMValueRef access, IrAlias alias, IrType memory_type, int32_t offset);

// Of two loads or stores.
bool alias_may_overlap(const Module *module, LLVMValueRef first, LLVMValueRef second);

// Whether the access is to a part of an object, and so comes after checks that make it safe.
bool alias_is_checked(const Module *module, LLVMValueRef access);
