// folders.h: the user's own folders, by the XDG specification.
#pragma once
#include "metadata/support/arena.h"

// What the variable names, or else `in_home` under $HOME. NULL if neither is set.
const char *user_folder(Arena *arena, const char *variable, const char *in_home);

// Makes the folders that lead to a file, for the user alone. Writing the file shows whether that worked.
void make_folders_for(Arena *arena, const char *file);
