// trace_table.h: the stack-trace table of runtime/abi/trace.h, made from the DWARF of the linked code.
#pragma once
#include "compiler/image/program_image.h"

// Reads an executable, or a relocatable object with one code section, that was linked from the image's objects. Writes
// an object that defines cilc_trace_table, valid for any link that lays the code section out the same way.
bool trace_table_write(const char *linked_path, const ProgramImage *image, const char *object_path, Failure *failure);
