// outputs.h: checks that what a command writes has a place, and replaces nothing that the command reads.
#pragma once
#include "compiler/driver/program.h"

// Checks the output, and its debug file, header and depfile, before any time is spent on compiling.
bool outputs_check(const Options *options, const Program *program, Arena *arena);

// Reports an output that is this input.
bool output_check_differs(const char *output, const char *input);

// Reports a stream that could not be written, as to a full disk.
bool finish_output(FILE *out, const char *name);
