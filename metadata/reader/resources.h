// resources.h: the strings of a .resources file, as System.Resources.ResourceWriter writes it.
#pragma once
#include "metadata/support/bytes.h"
#include "metadata/support/map.h"

// A zeroed index is empty. It borrows the bytes of its files.
typedef struct {
    Map values;
} StringResources;

// Adds a file's strings, skipping values of other types and names already present. False when it is malformed.
bool string_resources_add(StringResources *resources, Arena *arena, Bytes file);

// The name must be ASCII, and the value is UTF-8.
bool string_resources_find(const StringResources *resources, const char *name, Bytes *value);
