#include "compiler/driver/target_options.h"

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"

static const struct {
    const char *option, *prefix, *extension;
} kinds[] = {
    [OUTPUT_EXECUTABLE] = {NULL, "", ""},
    [OUTPUT_OBJECT] = {"-c", "", ".o"},
    [OUTPUT_SHARED] = {"--shared", "lib", ".so"},
    [OUTPUT_ARCHIVE] = {"--archive", "lib", ".a"},
};

static bool set_kind(Options *options, OutputKind kind) {
    if (options->kind != OUTPUT_EXECUTABLE && options->kind != kind)
        return report(ERROR_USAGE, "both %s and %s are given; use one in each build", kinds[options->kind].option,
                      kinds[kind].option);
    options->kind = kind;
    return true;
}

bool option_set_object(void *values, const char *text, Arena *arena) {
    (void)text, (void)arena;
    return set_kind(values, OUTPUT_OBJECT);
}

bool option_set_shared(void *values, const char *text, Arena *arena) {
    (void)text, (void)arena;
    return set_kind(values, OUTPUT_SHARED);
}

bool option_set_archive(void *values, const char *text, Arena *arena) {
    (void)text, (void)arena;
    return set_kind(values, OUTPUT_ARCHIVE);
}

// There is one target, whatever the host. These are the names that .NET, Debian, LLVM, GCC and Fedora give it.
bool option_check_target(void *values, const char *name, Arena *arena) {
    (void)values, (void)arena;
    static const char *const names[] = {"linux-x64", "x86_64-linux-gnu", "x86_64-unknown-linux-gnu",
                                        "x86_64-pc-linux-gnu", "x86_64-redhat-linux"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0) return true;
    return report(ERROR_USAGE, "cilc cannot compile for '%s'; its one target is x86_64-linux-gnu, or linux-x64", name);
}

// libshapes.so.1.2 has libshapes.h.
static const char *default_header(const char *library, Arena *arena) {
    const char *version = strstr(path_file_name(library), ".so.");
    if (version && !version[strlen(".so.") + strspn(version + strlen(".so."), "0123456789.")])
        return arena_printf(arena, "%.*s.h", (int)(version - library), library);
    return path_with_extension(arena, library, ".h");
}

static bool check_combination(const Options *options) {
    if (options->is_static && options->kind != OUTPUT_EXECUTABLE)
        return report(ERROR_USAGE,
                      "both --static and %s are given; --static makes a program, and --archive a static library",
                      kinds[options->kind].option);
    if ((options->links_icu || options->links_openssl) && !options->is_static)
        return report(ERROR_USAGE, "%s is only for a static program; add --static",
                      options->links_icu ? "--static-icu" : "--static-openssl");
    return !options->header || output_is_library(options->kind) ||
           report(ERROR_USAGE, "only a library has a header; add --shared or --archive");
}

bool target_options_complete(Options *options, Arena *arena) {
    if (!check_combination(options)) return false;
    const char *name = path_with_extension(arena, path_file_name(options->input), kinds[options->kind].extension);
    if (!options->output) options->output = arena_printf(arena, "%s%s", kinds[options->kind].prefix, name);
    options->names_header = options->header != NULL;
    if (output_is_library(options->kind) && !options->header) options->header = default_header(options->output, arena);
    return true;
}
