#include "compiler/driver/depfile.h"

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/text.h"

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
    // The SDK writes a project's assemblies during the command, and Ninja would run it again for that.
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

static void put_path(Text *text, const char *path) {
    for (const char *c = path; *c; c++) text_append(text, "%s%c", *c == '$' ? "$" : strchr(" #:", *c) ? "\\" : "", *c);
}

// Each input also gets an empty rule, so that Make survives its removal.
static void put_rules(Text *text, const char *output, PathList inputs) {
    put_path(text, output);
    text_append(text, ":");
    EACH (input, inputs) {
        text_append(text, " \\\n  ");
        put_path(text, *input);
    }
    text_append(text, "\n");
    EACH (input, inputs) {
        put_path(text, *input);
        text_append(text, ":\n");
    }
}

// Make and Ninja share no escape for these, and Make would run what follows a semicolon.
static bool check_path(const char *path) {
    return !strpbrk(path, ";|\t\r\n") ||
           report(ERROR_OUTPUT, "a depfile cannot hold the semicolon, bar, tab or line break in '%s'; rename it", path);
}

const char *depfile_text(const Options *options, const Program *program, const Installation *installation,
                         Arena *arena) {
    PathList inputs = list_inputs(options, program, installation, arena);
    if (!check_path(options->output)) return NULL;
    EACH (input, inputs)
        if (!check_path(*input)) return NULL;
    Text text = {.arena = arena};
    put_rules(&text, options->output, inputs);
    return text_string(&text);
}
