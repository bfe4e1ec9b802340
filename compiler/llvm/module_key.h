// module_key.h: a digest of everything that decides the object that a lowered module becomes.
#pragma once
#include "compiler/llvm/module.h"

// It covers the module's bitcode, its effort and processor, the versions of LLVM and of this folder's passes, and the
// objects and header numbers that it mentions. A pass that reads anything else of the program must add that here.
MapKey module_key(Module *module);
