#include "compiler/driver/outputs.h"

#include <unistd.h>

#include "compiler/driver/c_header.h"
#include "compiler/driver/debug_file.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/workspace.h"

typedef struct {
    const char *path; // NULL if the build does not write it.
    const char *role, *option;
} Output;

static bool report_overlap(const Output *output) {
    return report(ERROR_OUTPUT, "the %s '%s' is also an input; choose another name with %s", output->role, output->path,
                  output->option);
}

bool output_check_differs(const char *output, const char *input) {
    return !path_is_same_file(output, input) || report_overlap(&(Output){output, "output", "-o"});
}

static bool is_among(const char *path, PathList files) {
    EACH (file, files)
        if (path_is_same_file(path, *file)) return true;
    return false;
}

static bool is_input(const char *path, const Options *options, const Program *program, Arena *arena) {
    return program_reads_file(program, path) ||
           path_is_same_file(path, path_with_extension(arena, options->input, ".pdb")) ||
           (options->profile && path_is_same_file(path, options->profile)) || is_among(path, options->root_files) ||
           is_among(path, options->native_libraries) || is_among(path, options->other_inputs);
}

// Neither need exist yet.
static bool is_same_place(const char *first, const char *second, Arena *arena) {
    return strcmp(path_file_name(first), path_file_name(second)) == 0 &&
           path_is_same_file(path_folder(arena, first), path_folder(arena, second));
}

static bool check_place(const Output *output, const Output *first, Arena *arena) {
    for (const Output *earlier = first; earlier < output; earlier++)
        if (earlier->path && is_same_place(earlier->path, output->path, arena))
            return report(ERROR_OUTPUT, "'%s' is both the %s and its %s; choose another name with %s", output->path,
                          earlier->role, output->role, output->option);
    if (access(path_folder(arena, output->path), W_OK) != 0)
        return report(ERROR_OUTPUT, "cannot write '%s': %m; choose another place with %s", output->path,
                      output->option);
    return workspace_can_publish(output->path, output->option);
}

static bool is_generated_or_absent(const char *header) {
    char start[sizeof C_HEADER_BANNER] = "";
    FILE *file = fopen(header, "re");
    if (!file) return access(header, F_OK) != 0;
    bool is_empty = !fgets(start, sizeof start, file);
    fclose(file);
    return is_empty || strcmp(start, C_HEADER_BANNER) == 0;
}

bool outputs_check(const Options *options, const Program *program, Arena *arena) {
    const Output outputs[] = {
        {options->output, output_is_library(options->kind) ? "library" : "output", "-o"},
        {debug_file_path(options, arena), "debug file", "-o"},
        {options->header, "header", "--header"},
        {options->depfile, "depfile", "--depfile"},
    };
    for (const Output *output = outputs; output < outputs + COUNT_OF(outputs); output++) {
        if (!output->path) continue;
        if (is_input(output->path, options, program, arena)) return report_overlap(output);
        if (!check_place(output, outputs, arena)) return false;
    }
    return !options->header || options->names_header || is_generated_or_absent(options->header) ||
           report(ERROR_OUTPUT, "the library's header would replace '%s', which cilc did not write; use --header",
                  options->header);
}

bool finish_output(FILE *out, const char *name) {
    return (fflush(out) == 0 && !ferror(out)) ||
           report(ERROR_OUTPUT, "cannot write %s: %m; check for free space", name);
}
