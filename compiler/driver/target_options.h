// target_options.h: the options that say what kind of file to make, and for which system.
#pragma once
#include "compiler/driver/options.h"

// For the table of options, whose values are an Options.
bool option_set_object(void *values, const char *text, Arena *arena);
bool option_set_shared(void *values, const char *text, Arena *arena);
bool option_set_archive(void *values, const char *text, Arena *arena);
bool option_check_target(void *values, const char *name, Arena *arena);

// Rejects those that do not go together, and names the output and the header if the user has not.
bool target_options_complete(Options *options, Arena *arena);
