// path.h: the parts of file names, and comparing files.
#pragma once
#include <stdbool.h>

#include "metadata/support/arena.h"

const char *path_file_name(const char *path);
const char *path_folder(Arena *arena, const char *path);

// The file name's last dot onwards, or the empty end of the path.
const char *path_extension(const char *path);
const char *path_with_extension(Arena *arena, const char *path, const char *extension);

// Absolute and free of symbolic links. NULL, with errno set, if there is no such file.
const char *path_resolve(Arena *arena, const char *path);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);
bool path_is_same_file(const char *first, const char *second);
bool path_has_same_contents(const char *first, const char *second);

// Whether the first exists, and was changed after the second if that does.
bool path_is_newer(const char *first, const char *second);
