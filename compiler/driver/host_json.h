// host_json.h: the JSON files of the .NET host, which may have a byte-order mark and comments.
#pragma once
#include <jansson.h>
#include <stdbool.h>

#include "metadata/support/arena.h"

// Gives an object that the caller releases, or NULL if there is no such file. Reports any other fault.
bool host_json_load(const char *path, Arena *arena, json_t **root);

// A member that is a string, or else "".
const char *host_json_text(const json_t *object, const char *key);

// Orders dotted versions, in which a missing part is 0 and a pre-release label is ignored.
int version_compare(const char *first, const char *second);
