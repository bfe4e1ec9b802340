#include "metadata/support/folders.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// The specification has relative paths ignored.
static const char *absolute_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

const char *user_folder(Arena *arena, const char *variable, const char *in_home) {
    const char *chosen = absolute_variable(variable), *home = absolute_variable("HOME");
    if (chosen) return chosen;
    return home ? arena_printf(arena, "%s/%s", home, in_home) : NULL;
}

void make_folders_for(Arena *arena, const char *file) {
    for (const char *slash = file; (slash = strchr(slash + 1, '/'));)
        mkdir(arena_printf(arena, "%.*s", (int)(slash - file), file), S_IRWXU);
}
