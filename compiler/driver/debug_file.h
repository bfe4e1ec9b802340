// debug_file.h: a program's DWARF, in a file of its own beside the program.
#pragma once
#include "compiler/driver/link.h"

// Warns if the assembly has no PDB that fits it.
void debug_file_check_lines(Assembly *assembly);

const char *debug_file_path(const char *output, Arena *arena);

// Links the program without its DWARF, and the debug file with it. The program names that file in .gnu_debuglink, and
// the two have one build id. Both are published, or neither.
bool debug_file_link_and_publish(const Link *link, const char *trace_table, const char *workspace, const char *output);
