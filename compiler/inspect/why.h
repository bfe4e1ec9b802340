// why.h: the chain of uses that keeps a method or a type in a program.
#pragma once
#include <stdio.h>

#include "compiler/analysis/compilation.h"

// Prints one for each thing that the name picks. False if there is none.
bool why_print(FILE *out, const Compilation *compilation, const char *name);
