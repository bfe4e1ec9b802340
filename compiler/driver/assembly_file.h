// assembly_file.h: checks a file that the user named, and says what it is when it is not an assembly.
#pragma once
#include <stdbool.h>

#include "metadata/reader/image.h"
#include "metadata/support/arena.h"

// Reports a file that is missing, native or damaged.
bool assembly_file_open(Image *image, const char *path, Arena *arena);

// The assembly's simple name. NULL after reporting a file that is missing, native or damaged.
const char *assembly_file_name(const char *path, Arena *arena);

// Reports a damaged assembly, with the reader's cause.
bool report_bad_image(const char *path, const char *cause);
