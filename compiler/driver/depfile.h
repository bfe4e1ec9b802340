// depfile.h: the files that a build read, as a rule that Make and Ninja both understand.
#pragma once
#include "compiler/driver/program.h"

// Writes options->depfile, or reports why not.
bool depfile_write(const Options *options, const Program *program, const Installation *installation, Arena *arena);
