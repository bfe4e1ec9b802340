// hardware_intrinsics.h: the methods of the X86 classes. The JIT cannot compile them, and calls the image's copies.
#pragma once
#include "compiler/import/importer.h"

#define X86_NAME_SPACE "System.Runtime.Intrinsics.X86"

// Those of the classes that the processor supports.
MethodList import_hardware_intrinsics(Importer *importer, Arena *arena);
