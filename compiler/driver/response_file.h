// response_file.h: @FILE on a command line, read as GCC reads it. White space parts the arguments, single or double
// quotes hold it, and a backslash takes the next character as it is.
#pragma once
#include "compiler/llvm/backend.h"

// Adds the arguments to `words`, with each @FILE replaced by those it holds. Reports a file that cannot be read.
bool response_files_expand(int argc, char **argv, PathList *words, Arena *arena);
