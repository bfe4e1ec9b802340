#include "compiler/driver/header_file.h"

#include <unistd.h>

#include "compiler/driver/c_header.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/workspace.h"

static bool may_replace(const char *path) {
    char start[sizeof C_HEADER_BANNER] = "";
    FILE *file = fopen(path, "re");
    if (!file) return access(path, F_OK) != 0;
    bool is_empty = !fgets(start, sizeof start, file);
    fclose(file);
    return is_empty || strcmp(start, C_HEADER_BANNER) == 0;
}

static bool is_same_place(const char *first, const char *second, Arena *arena) {
    return strcmp(path_file_name(first), path_file_name(second)) == 0 &&
           path_is_same_file(path_folder(arena, first), path_folder(arena, second));
}

bool header_file_check(const Options *options, Arena *arena) {
    const char *path = options->header;
    if (is_same_place(path, options->output, arena))
        return report(ERROR_OUTPUT, "'%s' is both the library and its header; choose another name with --header", path);
    if (access(path_folder(arena, path), W_OK) != 0)
        return report(ERROR_OUTPUT, "cannot write '%s': %m; choose another place with --header", path);
    return options->names_header || may_replace(path) ||
           report(ERROR_OUTPUT, "the library's header would replace '%s', which cilc did not write; use --header",
                  path);
}

// The header may be on another file system than the workspace.
bool header_file_write(const Options *options, const Exports *exports, Arena *arena) {
    const char *draft = arena_printf(arena, "%s/.cilc-%d.h", path_folder(arena, options->header), getpid());
    bool ok = workspace_write_text(draft, c_header_text(exports, arena)) && workspace_publish(draft, options->header);
    if (!ok) unlink(draft);
    return ok;
}
