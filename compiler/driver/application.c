#include "compiler/driver/application.h"

#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/root_files.h"
#include "metadata/types/names.h"
#include "metadata/types/source.h"

static void add_assembly(Application *application, RootOptions *roots, Assembly *assembly, bool is_own) {
    if (!assembly) return;
    EACH (own, roots->own)
        if (*own == assembly) return;
    if (is_own)
        VEC_PUSH(application->arena, roots->own, assembly);
    else if (!assembly->is_framework)
        VEC_PUSH(application->arena, roots->packages, assembly);
}

static Assembly *load_by_file_name(Application *application, const char *path) {
    const char *name = path_with_extension(application->arena, path_file_name(path), "");
    return assembly_load(application->program->types, name, &(Failure){0});
}

// The program has read this file once already, and reported what is wrong with it.
static void open_listed(Application *application, RootOptions *roots) {
    AssetList assets = {0};
    deps_file_read(application->program->deps_path, application->arena, &assets);
    EACH (asset, assets) {
        Assembly *assembly = load_by_file_name(application, asset->path);
        if (asset->is_project && assembly && !assembly->is_framework) add_assembly(application, roots, assembly, true);
    }
    EACH (path, application->options->references)
        if (!path_is_folder(*path)) load_by_file_name(application, *path);
}

static bool open_named(Application *application, RootOptions *roots, Failure *failure) {
    Program *program = application->program;
    EACH (name, application->options->root_assemblies) {
        Assembly *assembly = assembly_load(program->types, *name, &(Failure){0});
        if (!assembly) report_warning(WARNING_NO_ASSEMBLY, "there is no assembly '%s' to root; check the name", *name);
        add_assembly(application, roots, assembly, true);
    }
    EACH (name, application->options->embedded_assemblies) {
        if (strcmp(*name, "all") == 0)
            EACH (each, program->search.framework_names) assembly_load(program->types, *each, &(Failure){0});
        else if (!assembly_load(program->types, *name, failure))
            return false;
    }
    return true;
}

static bool find_roots(void *context, RootOptions *roots, Failure *failure) {
    Application *application = context;
    TypeSystem *types = application->program->types;
    add_assembly(application, roots, application->program->assembly, true);
    open_listed(application, roots);
    if (!open_named(application, roots, failure)) return false;
    embed_open_references(types, (NameList){0});
    AssemblyList assemblies = type_system_assemblies(types);
    EACH (assembly, assemblies) {
        add_assembly(application, roots, *assembly, false);
        if (!(*assembly)->is_framework) root_files_read_embedded(*assembly, roots, application->arena);
    }
    EACH (path, application->options->root_files)
        if (!root_file_read(*path, types, roots, application->arena, failure)) return false;
    return true;
}

bool application_check_files(const Options *options) {
    EACH (path, options->root_files)
        if (access(*path, R_OK) != 0)
            return report(ERROR_UNREADABLE_FILE, "cannot read '%s': %m; check the path given to --roots", *path);
    return true;
}

ReflectionOptions application_reflection(Application *application) {
    const SearchPath *search = &application->program->search;
    return (ReflectionOptions){
        .framework = {.items = search->framework_names.items, .count = search->framework_names.count},
        .allows_jit = !application->options->forbids_jit,
        .find_roots = find_roots,
        .context = application};
}

void application_warn_of_dynamic_code(const Compilation *compilation) {
    Arena scratch = {0};
    DynamicCalls calls = compilation_dynamic_calls(compilation);
    EACH (call, calls) {
        SourceLine place = method_source_line(call->caller, call->il_offset);
        report_warning(WARNING_MAY_NEED_JIT,
                       "%s%s calls %s, which may need the JIT; test that call, or leave out --no-jit",
                       method_trace_name(call->caller),
                       place.file ? arena_printf(&scratch, " (%s:%u)", place.file, place.line) : "",
                       method_trace_name(call->callee));
    }
    arena_release(&scratch);
}
