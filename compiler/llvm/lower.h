// lower.h: a partition's IR as LLVM IR.
#pragma once
#include "compiler/llvm/module.h"

// `is_exported` is the plan's.
bool lower_partition(Module *module, const Partition *partition, const bool *is_exported);
