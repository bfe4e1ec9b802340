#include "compiler/driver/deps_file.h"

#include "compiler/driver/host_json.h"
#include "compiler/driver/path.h"

// The best match is first.
static const char *const runtime_identifiers[] = {"linux-x64", "linux", "unix-x64", "unix", "any"};

typedef struct {
    const char *folder;
    const char *kind; // Of asset: "runtime" or "native".
    Arena *arena;
    AssetList *assets;
    bool is_project;
} Reader;

static void add_asset(Reader *reader, const char *relative_path, const json_t *properties) {
    if (strcmp(path_file_name(relative_path), "_._") == 0) return; // NuGet's mark for "nothing on this platform".
    const char *local_path = host_json_text(properties, "localPath");
    Asset asset = {
        .path = arena_printf(reader->arena, "%s/%s", reader->folder, *local_path ? local_path : relative_path),
        .assembly_version = arena_printf(reader->arena, "%s", host_json_text(properties, "assemblyVersion")),
        .file_version = arena_printf(reader->arena, "%s", host_json_text(properties, "fileVersion")),
        .is_project = reader->is_project,
    };
    VEC_PUSH(reader->arena, *reader->assets, asset);
}

// True if the library has assemblies for this platform. A build keeps their folders.
static bool add_platform_assets(Reader *reader, const json_t *library, const char *identifier) {
    json_t *targets = json_object_get(library, "runtimeTargets");
    bool found = false;
    const char *path;
    json_t *properties;
    json_object_foreach(targets, path, properties) {
        if (strcmp(host_json_text(properties, "assetType"), reader->kind) != 0) continue;
        if (strcmp(host_json_text(properties, "rid"), identifier) != 0) continue;
        add_asset(reader, path, properties);
        found = true;
    }
    return found;
}

// Assemblies for a platform replace all of the library's portable ones, which a build puts beside the program.
static void add_library(Reader *reader, const json_t *library) {
    for (size_t i = 0; i < COUNT_OF(runtime_identifiers); i++)
        if (add_platform_assets(reader, library, runtime_identifiers[i])) return;
    json_t *portable = json_object_get(library, reader->kind);
    const char *path;
    json_t *properties;
    json_object_foreach(portable, path, properties) {
        add_asset(reader, path_file_name(path), properties);
    }
}

static json_t *runtime_target(const json_t *root) {
    const json_t *target = json_object_get(root, "runtimeTarget");
    const char *name = json_is_string(target) ? json_string_value(target) : host_json_text(target, "name");
    return json_object_get(json_object_get(root, "targets"), name);
}

static bool read_assets(const char *path, const char *kind, Arena *arena, AssetList *assets) {
    json_t *root;
    if (!host_json_load(path, arena, &root)) return false;
    Reader reader = {.folder = path_folder(arena, path), .kind = kind, .arena = arena, .assets = assets};
    json_t *libraries = runtime_target(root);
    const char *name;
    json_t *library;
    json_object_foreach(libraries, name, library) {
        // A self-contained program lists its own copy of the framework, which the overlay does not fit.
        const json_t *description = json_object_get(json_object_get(root, "libraries"), name);
        reader.is_project = strcmp(host_json_text(description, "type"), "project") == 0;
        if (strcmp(host_json_text(description, "type"), "runtimepack") != 0) add_library(&reader, library);
    }
    json_decref(root);
    return true;
}

bool deps_file_read(const char *path, Arena *arena, AssetList *assets) {
    return read_assets(path, "runtime", arena, assets);
}

bool deps_file_read_native(const char *path, Arena *arena, AssetList *assets) {
    return read_assets(path, "native", arena, assets);
}

bool asset_is_newer(const Asset *asset, const Asset *other) {
    int order = version_compare(asset->assembly_version, other->assembly_version);
    return order ? order > 0 : version_compare(asset->file_version, other->file_version) > 0;
}
