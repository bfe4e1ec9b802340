// data.h: the image's data objects as LLVM globals.
#pragma once
#include "compiler/llvm/module.h"

LLVMValueRef data_declare(Module *module, const DataObject *object);

// Fills an unoptimised module with all the data, cilc_type_base and the bounds of the static roots. Defines the header
// symbols too, if code uses them.
void data_define_all(Module *module);

// Shows the optimiser the contents of the constants that the module's code mentions.
void data_reveal_constants(Module *module);

// Replaces loads of the header and length of the image's objects, which are writable and so opaque to LLVM.
void data_fold_object_loads(Module *module);

// The 32 bits at an offset that has no relocation.
uint32_t data_read_u32(const DataObject *object, size_t offset);
