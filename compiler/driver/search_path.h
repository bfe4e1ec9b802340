// search_path.h: which file each assembly name stands for. Names ignore case.
#pragma once
#include "compiler/driver/deps_file.h"
#include "metadata/support/map.h"
#include "metadata/types/type_system.h"

typedef struct SearchEntry SearchEntry;

// Zero it, and set the arena.
typedef struct {
    Arena *arena;
    Map locations;
    VEC(const char *) files; // Every file that a name stands for.
    VEC(SearchEntry *) entries;
    AssetList framework_assets;
    VEC(const char *) framework_names;
} SearchPath;

// Comes before the others. Reports a folder that cannot be read, as search_path_add_folder does.
bool search_path_add_framework(SearchPath *search, const char *folder);
bool search_path_add_shared_framework(SearchPath *search, const char *folder, const char *name);

// Adds the folder's .dll files, then its .exe files, except where a name already has a file.
bool search_path_add_folder(SearchPath *search, const char *folder);

// As in the .NET host, an asset that is newer than the framework's copy replaces it. False if the file is absent and
// nothing else has its name.
bool search_path_add_asset(SearchPath *search, const Asset *asset);

// Replaces any other file of this name. False for CoreLib, which the overlay must fit.
bool search_path_override(SearchPath *search, const char *name, const char *path);

// An AssemblyLocator whose context is a SearchPath. It only reads, so any thread may call it.
AssemblyLocation search_path_locate(void *search, const char *name);

// The same, but it notes the file as an input of the build.
AssemblyLocation search_path_use(void *search, const char *name);

// Visits the files that were used, other than the framework's.
void search_path_each_used(const SearchPath *search, void (*visit)(void *context, const char *path), void *context);
