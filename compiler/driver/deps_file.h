// deps_file.h: app.deps.json, which lists a program's assemblies and chooses among those built for several platforms.
#pragma once
#include <stdbool.h>

#include "metadata/support/vec.h"

typedef struct {
    const char *path;
    const char *assembly_version, *file_version; // "" when the file does not say.
    bool is_project;                             // Built with the program, not taken from a package.
} Asset;

typedef VEC(Asset) AssetList;

// Adds the assemblies for Linux x86-64, whether or not they exist. Adds none if there is no such file.
bool deps_file_read(const char *path, Arena *arena, AssetList *assets);

// The same for native libraries.
bool deps_file_read_native(const char *path, Arena *arena, AssetList *assets);

// Whether the host would prefer a program's copy of an assembly to the framework's.
bool asset_is_newer(const Asset *asset, const Asset *other);
