// debug_file.h: a program's DWARF, in a file of its own beside the program.
#pragma once
#include "compiler/driver/link.h"

// Warns if the assembly has no PDB that fits it.
void debug_file_check_lines(Assembly *assembly);

// NULL unless the build writes one.
const char *debug_file_path(const Options *options, Arena *arena);

// Links the program without its DWARF, and the debug file with it, both in the workspace. The program names
// debug_file_path in .gnu_debuglink, and the two have one build id.
bool debug_file_link(const Link *link, const char *trace_table, const char *program, const char *debug_file);
