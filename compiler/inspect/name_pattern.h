// name_pattern.h: how a name on the command line picks types and methods.
#pragma once
#include <stdbool.h>

#include "metadata/support/arena.h"

// A name reduced to its parts, joined by dots: List`1[System.Int32]::Add(T) and List<T>.Add become List.Add. Nested
// types may be written with '+', '/' or '.'.
const char *name_pattern(const char *name, Arena *arena);

// Whether the pattern is the last parts of the name.
bool name_pattern_matches(const char *pattern, const char *name, Arena *arena);
