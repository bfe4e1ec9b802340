// cilc size
#include "compiler/driver/analysis_commands.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/outputs.h"
#include "compiler/driver/path.h"
#include "compiler/driver/text.h"
#include "compiler/driver/workspace.h"
#include "compiler/inspect/size_report.h"

typedef struct {
    const char *format, *output;
    uint32_t depth, top;
} SizeOptions;

static bool parse_count(const char *text, const char *option, uint32_t *count) {
    return text_to_number(text, 1, INT32_MAX, count) ||
           report(ERROR_USAGE, "'%s' is not a count; give %s a number from 1", text, option);
}

static bool set_depth(void *values, const char *text, Arena *arena) {
    (void)arena;
    return parse_count(text, "--depth", &((SizeOptions *)values)->depth);
}

static bool set_top(void *values, const char *text, Arena *arena) {
    (void)arena;
    return parse_count(text, "--top", &((SizeOptions *)values)->top);
}

static const Option table[] = {
    {0, "format", "text|json|html", OPTION_FIELD(SizeOptions, format),
     "Write this (default: by the output's extension, or else text)"},
    {'o', "output", "FILE", OPTION_FIELD(SizeOptions, output), "Write FILE (default: standard output)"},
    {0, "depth", "N", OPTION_CALL(set_depth),
     "In text, stop at assemblies (1), namespaces, types (3, the default) or members"},
    {0, "top", "N", OPTION_CALL(set_top), "In text, show the N largest parts of each (default: 5)"},
};

static bool is_format(const char *name) {
    return strcmp(name, "text") == 0 || strcmp(name, "json") == 0 || strcmp(name, "html") == 0;
}

static bool choose_format(SizeOptions *options) {
    const char *extension = options->output ? path_extension(options->output) : "";
    if (!options->format) options->format = *extension && is_format(extension + 1) ? extension + 1 : "text";
    return is_format(options->format) ||
           report(ERROR_USAGE, "there is no format '%s'; use --format text, json or html", options->format);
}

static bool print(FILE *out, const SizeNode *root, const SizeOptions *options) {
    if (strcmp(options->format, "json") == 0)
        size_print_json(out, root);
    else if (strcmp(options->format, "html") == 0)
        size_print_html(out, root);
    else
        size_print_text(out, root, options->depth, options->top);
    return finish_output(out, "the report");
}

static bool print_to_file(const SizeNode *root, const SizeOptions *options, Arena *arena) {
    const char *workspace = workspace_create(options->output, false, arena);
    if (!workspace) return false;
    const char *draft = arena_printf(arena, "%s/report", workspace);
    FILE *out = fopen(draft, "we");
    bool ok = out ? print(out, root, options)
                  : report(ERROR_OUTPUT, "cannot write '%s': %m; choose another place with -o", options->output);
    if (out) fclose(out);
    ok = ok && workspace_publish(draft, options->output);
    workspace_destroy();
    return ok;
}

static bool run(void *values, PathList operands, Arena *arena) {
    SizeOptions *options = values;
    if (operands.count != 1)
        return report(ERROR_USAGE, "size takes one compiled program; run cilc size app, or see cilc size --help");
    const char *path = operands.items[0];
    if (!choose_format(options) || (options->output && !output_check_differs(options->output, path))) return false;
    Failure failure = {0};
    const SizeNode *root = size_tree_read(path, arena, &failure);
    if (!root)
        return report(ERROR_UNREADABLE_FILE, "cannot measure '%s': %s; name a program or library as cilc wrote it",
                      path, failure.message);
    return options->output ? print_to_file(root, options, arena) : print(stdout, root, options);
}

const Command size_command = {
    .name = "size",
    .operands = "PROGRAM",
    .summary = "Breaks a compiled program's size down by assembly, namespace and type.",
    .options = table,
    .option_count = COUNT_OF(table),
    .defaults = &(const SizeOptions){.depth = 3, .top = 5},
    .values_size = sizeof(SizeOptions),
    .run = run,
};
