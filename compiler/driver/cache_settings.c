#include "compiler/driver/cache_settings.h"

#include <stdlib.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/text.h"
#include "metadata/support/folders.h"

enum { MEGABYTE = 1000000, DEFAULT_MEGABYTES = 1000 };

static const char *cache_folder(Arena *arena) {
    const char *chosen = getenv("CILC_CACHE_DIR");
    if (chosen && *chosen) return chosen;
    const char *caches = user_folder(arena, "XDG_CACHE_HOME", ".cache");
    return caches ? arena_printf(arena, "%s/cilc", caches) : NULL;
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
