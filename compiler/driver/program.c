#include "compiler/driver/program.h"

#include <strings.h>

#include "compiler/driver/assembly_file.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/runtime_config.h"
#include "compiler/driver/web_framework.h"
#include "compiler/driver/windows_only.h"
#include "metadata/reader/image.h"
#include "metadata/types/attributes.h"

static bool add_file(Program *program, const char *path) {
    const char *name = assembly_file_name(path, program->search.arena);
    return name &&
           (search_path_override(&program->search, name, path) ||
            report(ERROR_USAGE, "'%s' is a core library, and cilc works only with its own; leave it out", path));
}

static bool add_references(Program *program, const PathList *references) {
    EACH (path, *references) {
        if (!(path_is_folder(*path) ? search_path_add_folder(&program->search, *path) : add_file(program, *path)))
            return false;
    }
    return true;
}

static bool add_listed_assets(Program *program) {
    AssetList assets = {0};
    if (!deps_file_read(program->deps_path, program->search.arena, &assets)) return false;
    EACH (asset, assets) {
        if (!search_path_add_asset(&program->search, asset))
            return report(ERROR_MISSING_DEPENDENCY,
                          "'%s' is missing, though '%s' lists it; build the program again, or name the file with -r",
                          asset->path, program->deps_path);
    }
    return true;
}

static bool add_web_framework(Program *program, const Options *options) {
    const char *folder = web_framework_find(options->output ? options->output : ".", program->search.arena);
    return folder && search_path_add_shared_framework(&program->search, folder, WEB_FRAMEWORK_NAME);
}

static bool find_files(Program *program, const Options *options, const Installation *installation) {
    Arena *arena = program->search.arena;
    if (!search_path_add_framework(&program->search, installation->framework)) return false;
    if (!add_file(program, options->input)) return false;

    // As with dotnet, the files of a program that is a symbolic link are beside its target.
    const char *input = path_resolve(arena, options->input);
    if (!input) return report(ERROR_UNREADABLE_FILE, "cannot resolve '%s': %m; check the path", options->input);
    program->config_path = path_with_extension(arena, input, ".runtimeconfig.json");
    program->deps_path = path_with_extension(arena, input, ".deps.json");
    bool is_web = false;
    return runtime_config_read(program->config_path, arena, &program->settings, &is_web) &&
           (!is_web || add_web_framework(program, options)) && add_references(program, &options->references) &&
           add_listed_assets(program) && search_path_add_folder(&program->search, path_folder(arena, input));
}

static bool open_framework(Program *program, const Options *options, const Installation *installation) {
    Failure failure = {0};
    AssemblyLocation overlay = {.path = installation->overlay, .is_framework = true};
    program->types = type_system_create(search_path_use, &program->search, &failure);
    if (program->types) {
        type_system_set_vector_size(program->types, options->cpu_level >= 3 ? 32 : 16);
        program->overlay = assembly_open(program->types, overlay, &failure);
    }
    VEC_PUSH(program->search.arena, program->search.files, overlay.path);
    return program->overlay ||
           report(ERROR_INSTALLATION, "cannot load cilc's framework: %s; build or install cilc again", failure.message);
}

// Whether the assembly has code, and code that our framework can run.
static bool check_runnable(Assembly *assembly) {
    if (assembly_find_attribute(assembly, "System.Runtime.CompilerServices.ReferenceAssemblyAttribute", NULL))
        return report(ERROR_REFERENCE_ASSEMBLY,
                      "'%s' is a reference assembly, which has no code; use the one from bin/ or lib/, not from ref/",
                      assembly->path);
    for (uint32_t i = 0; i < image_reference_count(assembly->image); i++) {
        AssemblyIdentity reference = image_reference(assembly->image, i);
        if (strcasecmp(reference.name, "System.Runtime") == 0 &&
            !framework_version_check(assembly->path, reference.version[0], reference.version[1]))
            return false;
    }
    return true;
}

static bool open_input(Program *program, const char *path) {
    Failure failure = {0};
    program->assembly = assembly_open(program->types, (AssemblyLocation){.path = path}, &failure);
    if (!program->assembly) return report_bad_image(path, failure.message);
    return check_runnable(program->assembly) && windows_check_com(program->assembly);
}

static bool check_dependency(Program *program, const char *name) {
    AssemblyLocation location = search_path_locate(&program->search, name);
    if (location.is_framework) return true;
    if (!location.path && !windows_check_reference(program->assembly->path, name)) return false;
    if (!location.path)
        return report(ERROR_MISSING_DEPENDENCY,
                      "cannot find the assembly '%s', which '%s' needs; put %s.dll beside it, or name the file with -r",
                      name, program->assembly->path, name);
    if (!assembly_file_name(location.path, program->search.arena)) return false;
    Failure failure = {0};
    Assembly *assembly = assembly_load(program->types, name, &failure);
    return assembly ? check_runnable(assembly) : report_bad_image(location.path, failure.message);
}

// Only the program's own references must exist. Libraries often refer to assemblies that are never loaded, so those
// throw FileNotFoundException if they are used, as on .NET.
static bool check_dependencies(Program *program) {
    const Image *image = program->assembly->image;
    for (uint32_t i = 0; i < image_reference_count(image); i++)
        if (!check_dependency(program, image_reference(image, i).name)) return false;
    return true;
}

static bool check_is_program(const Assembly *assembly) {
    return token_row(assembly->image->entry_point) ||
           report(ERROR_NO_ENTRY_POINT,
                  "'%s' is a library, with no entry point; compile the program that uses it, build it with "
                  "<OutputType>Exe</OutputType>, or make a C library of it with --shared",
                  assembly->path);
}

static bool load_entry_point(Program *program) {
    Failure failure = {0};
    program->entry_point = assembly_entry_point(program->assembly, &failure);
    return program->entry_point || report_bad_image(program->assembly->path, failure.message);
}

static bool load_exports(Program *program) {
    if (!exports_find(&program->exports, program->assembly, program->search.arena)) return false;
    program->entry_point = program->exports.methods.items[0];
    return true;
}

static bool load_roots(Program *program, OutputKind kind) {
    if (output_is_library(kind)) return check_dependencies(program) && load_exports(program);
    return check_is_program(program->assembly) && check_dependencies(program) && load_entry_point(program);
}

bool program_open(Program *program, const Options *options, const Installation *installation, Arena *arena) {
    *program = (Program){.search.arena = arena};
    return find_files(program, options, installation) && open_framework(program, options, installation) &&
           open_input(program, options->input) && load_roots(program, options->kind);
}

static bool use_core_library(Program *program, const char *path) {
    program->assembly = type_system_core_library(program->types);
    return path_has_same_contents(path, program->assembly->path) ||
           report(ERROR_USAGE, "'%s' is a core library, and cilc loads types only from its own; use '%s'", path,
                  program->assembly->path);
}

bool program_open_types(Program *program, const Options *options, const Installation *installation, Arena *arena) {
    *program = (Program){.search.arena = arena};
    const char *name = assembly_file_name(options->input, arena);
    if (name && strcasecmp(name, "System.Private.CoreLib") == 0)
        return search_path_add_framework(&program->search, installation->framework) &&
               open_framework(program, options, installation) && use_core_library(program, options->input);
    return name && find_files(program, options, installation) && open_framework(program, options, installation) &&
           open_input(program, options->input);
}

void program_close(Program *program) {
    if (program->types) type_system_destroy(program->types);
}

static bool is_managed(const char *path) {
    Image image;
    Failure failure = {0};
    if (!image_open(&image, path, &failure)) return false;
    image_close(&image);
    return true;
}

bool program_reads_file(const Program *program, const char *path) {
    if (path_is_same_file(path, program->config_path) || path_is_same_file(path, program->deps_path)) return true;

    // An earlier output called NAME.exe is on the search path too.
    if (!is_managed(path)) return false;
    EACH (file, program->search.files) {
        if (path_is_same_file(path, *file)) return true;
    }
    return false;
}
