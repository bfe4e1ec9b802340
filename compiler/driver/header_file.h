// header_file.h: putting a library's C header in its place.
#pragma once
#include "compiler/driver/exports.h"
#include "compiler/driver/options.h"

// Reports a place that cannot be written, or a header of the user's own that the default name would replace.
bool header_file_check(const Options *options, Arena *arena);

// The file appears whole or not at all.
bool header_file_write(const Options *options, const Exports *exports, Arena *arena);
