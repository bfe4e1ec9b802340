// assemblies.h: the program's assemblies, for the overlay, which can call C but not read its variables.
#pragma once
#include "runtime/abi/object.h"

int32_t cilc_assembly_count(void);

// The entry assembly is first.
const CilcAssembly *cilc_assembly_at(int32_t index);
