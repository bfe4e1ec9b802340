#include "compiler/image/embed.h"

#include <glob.h>

#include "compiler/import/overlay.h"
#include "metadata/reader/compact.h"
#include "metadata/reader/pdb.h"
#include "metadata/support/map.h"
#include "metadata/types/survey.h"
#include "runtime/abi/metadata.h"

static bool only_forwards(const Image *image) {
    return table_row_count(&image->metadata, TABLE_TYPE_DEF) <= 1;
}

// The analysis sees only the literals of compiled code. CoreLib's would bring much that few programs use, and all but
// one of its searches fail loudly.
static void open_named(Assembly *assembly) {
    if (assembly != type_system_core_library(assembly->system)) assembly_bind_type_literals(assembly);
    if (!assembly->is_framework && assembly_refers_to(assembly, "System.ComponentModel", "DefaultValueAttribute"))
        assembly_load(assembly->system, "System.ComponentModel.TypeConverter", &(Failure){0});
}

// Attributes name types in text, with no TypeRef to follow. But netstandard and its like lead to the whole framework.
static void open_references(Assembly *assembly) {
    enum { MAX_FOLLOWED_FROM_FACADE = 4 };
    if (only_forwards(assembly->image) && image_reference_count(assembly->image) > MAX_FOLLOWED_FROM_FACADE) return;
    open_named(assembly);
    // The overlay needs an assembly that it patches only where that is used. But most plug-ins print.
    if (assembly->is_framework && strcmp(assembly->name, OVERLAY_NAME) == 0) {
        assembly_load(assembly->system, "System.Console", &(Failure){0});
        return;
    }
    assembly_bind_types(assembly);
    for (uint32_t i = 0; i < image_reference_count(assembly->image); i++)
        assembly_load(assembly->system, image_reference(assembly->image, i).name, &(Failure){0});
}

static void open_if_facade(TypeSystem *types, const char *name) {
    Image image;
    Failure ignored = {0};
    AssemblyLocation location = type_system_locate(types, name);
    if (!location.is_framework || !image_open(&image, location.path, &ignored)) return;
    if (only_forwards(&image)) assembly_load(types, name, &ignored);
    image_close(&image);
}

void embed_open_references(TypeSystem *types, NameList framework) {
    for (uint32_t i = 0; i < type_system_assemblies(types).count; i++)
        open_references(type_system_assemblies(types).items[i]);
    EACH (name, framework) open_if_facade(types, *name);
}

static EmbeddedFile embed_assembly(Assembly *assembly, Arena *arena) {
    bool has_spare_bytes = assembly->is_framework || (assembly->image->cli_flags & CLI_IL_LIBRARY);
    EmbeddedFile file = {.name = assembly->name,
                         .contents = has_spare_bytes ? image_compact(assembly->image, arena) : assembly->image->file,
                         .flags = assembly->is_framework ? CILC_FILE_FRAMEWORK : 0};
    if (assembly->manifest != assembly) {
        const char *slash = strrchr(assembly->path, '/');
        file.name = arena_printf(arena, "%s/%s", assembly->name, slash ? slash + 1 : assembly->path);
        file.flags |= CILC_FILE_MODULE;
    }
    return file;
}

static const char *escape_pattern(const char *text, size_t length, Arena *arena) {
    char *pattern = arena_allocate(arena, 2 * length + 1), *next = pattern;
    for (size_t i = 0; i < length; i++) {
        if (strchr("*?[\\", text[i])) *next++ = '\\';
        *next++ = text[i];
    }
    return pattern;
}

static void embed_satellite(const char *path, EmbeddedFiles *files, Arena *arena) {
    Image image;
    AssemblyIdentity identity;
    if (!image_open(&image, path, &(Failure){0})) return;
    if (image_identity(&image, &identity) && *identity.culture)
        VEC_PUSH(arena, *files,
                 (EmbeddedFile){arena_printf(arena, "%s/%s", identity.name, identity.culture),
                                {arena_copy(arena, image.file.data, image.file.size), image.file.size},
                                CILC_FILE_SATELLITE});
    image_close(&image);
}

// As on .NET, they are in a folder for each culture, beside the assembly.
static void embed_satellites(Assembly *assembly, EmbeddedFiles *files, Arena *arena) {
    const char *slash = strrchr(assembly->path, '/');
    const char *folder = escape_pattern(assembly->path, slash ? (size_t)(slash - assembly->path) + 1 : 0, arena);
    const char *name = escape_pattern(assembly->name, strlen(assembly->name), arena);
    glob_t found;
    if (glob(arena_printf(arena, "%s*/%s.resources.dll", folder, name), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++) embed_satellite(found.gl_pathv[i], files, arena);
    globfree(&found);
}

// For the lines of frames that the JIT compiles.
static void embed_pdb(Assembly *assembly, EmbeddedFiles *files, Arena *arena) {
    Bytes pdb = pdb_copy_for_lines(assembly->image, assembly->path, arena);
    if (pdb.size)
        VEC_PUSH(arena, *files,
                 (EmbeddedFile){arena_printf(arena, "%s" CILC_PDB_SUFFIX, assembly->name), pdb, CILC_FILE_PDB});
}

EmbeddedFiles embed_files(TypeSystem *types, NameList framework, Arena *arena) {
    EmbeddedFiles files = {0};
    Map names = {0};
    AssemblyList assemblies = type_system_assemblies(types);
    EACH (assembly, assemblies) {
        VEC_PUSH(arena, files, embed_assembly(*assembly, arena));
        map_add(arena, &names, map_key_of_text((*assembly)->name));
    }
    EACH (assembly, assemblies) {
        if ((*assembly)->is_framework || (*assembly)->manifest != *assembly) continue;
        embed_satellites(*assembly, &files, arena);
        embed_pdb(*assembly, &files, arena);
    }
    EACH (name, framework)
        if (!map_get(&names, map_key_of_text(*name)))
            VEC_PUSH(arena, files, (EmbeddedFile){.name = *name, .flags = CILC_FILE_ABSENT});
    return files;
}
