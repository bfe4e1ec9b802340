#include "compiler/driver/search_path.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"

struct SearchEntry {
    AssemblyLocation location;
    bool is_used;
};

static MapKey key_of_name(const char *name) {
    Arena scratch = {0};
    char *folded = arena_printf(&scratch, "%s", name);
    for (char *c = folded; *c; c++) *c = (char)tolower((unsigned char)*c);
    MapKey key = map_key_of_text(folded);
    arena_release(&scratch);
    return key;
}

static const char *name_of_file(SearchPath *search, const char *path) {
    return path_with_extension(search->arena, path_file_name(path), "");
}

static void put(SearchPath *search, const char *name, AssemblyLocation location) {
    SearchEntry *entry = ARENA_NEW(search->arena, SearchEntry);
    entry->location = location;
    map_put(search->arena, &search->locations, key_of_name(name), entry);
    VEC_PUSH(search->arena, search->entries, entry);
    VEC_PUSH(search->arena, search->files, location.path);
    if (location.is_framework) VEC_PUSH(search->arena, search->framework_names, name);
}

AssemblyLocation search_path_locate(void *search, const char *name) {
    const SearchEntry *entry = map_get(&((const SearchPath *)search)->locations, key_of_name(name));
    return entry ? entry->location : (AssemblyLocation){0};
}

AssemblyLocation search_path_use(void *search, const char *name) {
    SearchEntry *entry = map_get(&((SearchPath *)search)->locations, key_of_name(name));
    if (!entry) return (AssemblyLocation){0};
    entry->is_used = true;
    return entry->location;
}

void search_path_each_used(const SearchPath *search, void (*visit)(void *context, const char *path), void *context) {
    EACH (entry, search->entries)
        if ((*entry)->is_used && !(*entry)->location.is_framework) visit(context, (*entry)->location.path);
}

bool search_path_override(SearchPath *search, const char *name, const char *path) {
    if (strcasecmp(name, "System.Private.CoreLib") == 0) return false;
    put(search, name, (AssemblyLocation){.path = path});
    return true;
}

static bool add_files(SearchPath *search, const char *folder, const char *extension, bool is_framework) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return report(ERROR_UNREADABLE_FILE, "cannot read the folder '%s': %m; check its permissions", folder);
    for (int i = 0; i < count; i++) {
        if (strcasecmp(path_extension(entries[i]->d_name), extension) == 0) {
            const char *path = arena_printf(search->arena, "%s/%s", folder, entries[i]->d_name);
            const char *name = name_of_file(search, path);
            if (!search_path_locate(search, name).path && path_is_file(path))
                put(search, name, (AssemblyLocation){.path = path, .is_framework = is_framework});
        }
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

bool search_path_add_framework(SearchPath *search, const char *folder) {
    return search_path_add_shared_framework(search, folder, "Microsoft.NETCore.App");
}

bool search_path_add_shared_framework(SearchPath *search, const char *folder, const char *name) {
    const char *deps_path = arena_printf(search->arena, "%s/%s.deps.json", folder, name);
    return add_files(search, folder, ".dll", true) &&
           deps_file_read(deps_path, search->arena, &search->framework_assets);
}

bool search_path_add_folder(SearchPath *search, const char *folder) {
    return add_files(search, folder, ".dll", false) && add_files(search, folder, ".exe", false);
}

static bool replaces_framework_file(const SearchPath *search, const Asset *asset, const char *framework_path) {
    EACH (other, search->framework_assets) {
        if (strcmp(other->path, framework_path) == 0) return asset_is_newer(asset, other);
    }
    return false;
}

bool search_path_add_asset(SearchPath *search, const Asset *asset) {
    const char *name = name_of_file(search, asset->path);
    AssemblyLocation known = search_path_locate(search, name);
    if (known.path && !replaces_framework_file(search, asset, known.path)) return true;
    if (!path_is_file(asset->path)) return false;
    search_path_override(search, name, asset->path);
    return true;
}
