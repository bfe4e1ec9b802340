// depfile.h: the files that a build read, as a rule that Make and Ninja both understand.
#pragma once
#include "compiler/driver/program.h"

// NULL after reporting a path that a rule cannot hold.
const char *depfile_text(const Options *options, const Program *program, const Installation *installation,
                         Arena *arena);
