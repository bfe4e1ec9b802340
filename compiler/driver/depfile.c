#include "compiler/driver/depfile.h"

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"

typedef struct {
    Arena *arena;
    PathList paths;
    Map seen;
} Inputs;

// An optional file that is absent is left out, or the output would never be up to date.
static void add_file(Inputs *inputs, const char *path) {
    if (!path || !path_is_file(path) || !map_add(inputs->arena, &inputs->seen, map_key_of_text(path))) return;
    VEC_PUSH(inputs->arena, inputs->paths, path);
}

static void add_files(Inputs *inputs, PathList paths) {
    EACH (path, paths) add_file(inputs, *path);
}

static void add_assembly(void *context, const char *path) {
    Inputs *inputs = context;
    add_file(inputs, path);
    add_file(inputs, path_with_extension(inputs->arena, path, ".pdb"));
}

static void add_program(Inputs *inputs, const Options *options, const Program *program) {
    add_assembly(inputs, options->input);
    search_path_each_used(&program->search, add_assembly, inputs);
    add_file(inputs, program->config_path);
    add_file(inputs, program->deps_path);
}

static PathList list_inputs(const Options *options, const Program *program, const Installation *installation,
                            Arena *arena) {
    Inputs inputs = {.arena = arena};
    // Ninja runs a command again if an input was written while it ran.
    if (options->is_project)
        add_files(&inputs, options->references);
    else
        add_program(&inputs, options, program);
    add_file(&inputs, options->profile);
    add_files(&inputs, options->root_files);
    add_files(&inputs, options->native_libraries);
    add_files(&inputs, options->other_inputs);

    // These stand for the framework too, which changes only with cilc.
    add_file(&inputs, path_resolve(arena, "/proc/self/exe"));
    add_file(&inputs, installation->overlay);
    return inputs.paths;
}

static void put_path(FILE *file, const char *path) {
    for (const char *c = path; *c; c++) {
        if (*c == '$')
            fputc('$', file);
        else if (strchr(" #:", *c))
            fputc('\\', file);
        fputc(*c, file);
    }
}

// Each input also gets an empty rule, so that Make survives its removal.
static void put_rules(FILE *file, const char *output, PathList inputs) {
    put_path(file, output);
    fputc(':', file);
    EACH (input, inputs) {
        fputs(" \\\n  ", file);
        put_path(file, *input);
    }
    fputc('\n', file);
    EACH (input, inputs) {
        put_path(file, *input);
        fputs(":\n", file);
    }
}

static bool check_path(const Options *options, const char *path) {
    if (path_is_same_file(path, options->depfile) || strcmp(path, options->depfile) == 0)
        return report(ERROR_OUTPUT, "the depfile '%s' is also an input or the output; choose another name", path);
    return !strpbrk(path, "\t\r\n") ||
           report(ERROR_OUTPUT, "a depfile cannot hold the tab or line break in '%s'; rename the file", path);
}

bool depfile_write(const Options *options, const Program *program, const Installation *installation, Arena *arena) {
    PathList inputs = list_inputs(options, program, installation, arena);
    if (!check_path(options, options->output)) return false;
    EACH (input, inputs)
        if (!check_path(options, *input)) return false;

    FILE *file = fopen(options->depfile, "we");
    if (file) put_rules(file, options->output, inputs);
    if (file && fclose(file) == 0) return true;
    report(ERROR_OUTPUT, "cannot write the depfile '%s': %m; choose another place", options->depfile);
    if (file && path_is_file(options->depfile)) remove(options->depfile);
    return false;
}
