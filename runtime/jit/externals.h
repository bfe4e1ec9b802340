// externals.h: the C functions that the importer and the expansion call by name. No metadata mentions them, so the
// image's directory need not have them.
#pragma once
#include <stdint.h>

// 0 for any other name.
uintptr_t jit_find_external(const char *name);
