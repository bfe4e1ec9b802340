// data_object.h: an x86-64 ELF object file that holds one read-only symbol, or one section.
#pragma once
#include "metadata/support/bytes.h"
#include "metadata/support/failure.h"

// The symbol is hidden and aligned to 8.
bool data_object_write(const char *path, const char *symbol_name, Bytes contents, Failure *failure);

// The section is not loaded with the program.
bool section_object_write(const char *path, const char *section_name, Bytes contents, Failure *failure);
