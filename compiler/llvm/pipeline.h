// pipeline.h: from a lowered partition to the IR that the code generator gets.
#pragma once
#include "compiler/llvm/module.h"

bool pipeline_run(Module *module);
