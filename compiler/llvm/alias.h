// alias.h: what the optimiser may assume of a load or store, by its IrAlias.
#pragma once
#include "compiler/llvm/module.h"

// `offset` tells the fields of ALIAS_OBJECT_FIELD apart.
void alias_annotate(Module *module, LLVMValueRef access, IrAlias alias, IrType memory_type, int32_t offset);
