#include "compiler/driver/cache_settings.h"

#include <stdlib.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/text.h"

enum { MEGABYTE = 1000000, DEFAULT_MEGABYTES = 1000 };

// The XDG specification has relative paths ignored.
static const char *absolute_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

static const char *cache_folder(Arena *arena) {
    const char *chosen = getenv("CILC_CACHE_DIR");
    if (chosen && *chosen) return chosen;
    const char *caches = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
    if (caches) return arena_printf(arena, "%s/cilc", caches);
    return home ? arena_printf(arena, "%s/.cache/cilc", home) : NULL;
}

bool cache_settings_read(ObjectCache **cache, Arena *arena) {
    uint32_t megabytes = DEFAULT_MEGABYTES;
    const char *size = getenv("CILC_CACHE_SIZE");
    if (size && *size && !text_to_number(size, 0, INT32_MAX, &megabytes))
        return report(ERROR_USAGE, "CILC_CACHE_SIZE is '%s'; give a number of megabytes, or 0 for no cache", size);
    ObjectCache settings = {.folder = cache_folder(arena), .capacity = (uint64_t)megabytes * MEGABYTE};
    *cache = settings.folder && settings.capacity ? arena_copy(arena, &settings, sizeof settings) : NULL;
    return true;
}
