#include "metadata/support/map.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct MapEntry {
    MapKey key;
    const void *value; // NULL in a free entry.
};

MapKey map_key_of_bytes(const void *bytes, size_t size) {
    XXH128_hash_t digest = XXH3_128bits(bytes, size);
    return (MapKey){digest.low64, digest.high64};
}

MapKey map_key_of_text(const char *text) {
    return map_key_of_bytes(text, strlen(text));
}

// The key's entry, or the free one where it belongs. The table is never more than half full.
static MapEntry *find(const Map *map, MapKey key) {
    for (uint64_t index = XXH3_64bits(&key, sizeof key);; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->value || (entry->key.first == key.first && entry->key.second == key.second)) return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value) *find(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, MapKey key) {
    return map->count ? (void *)find(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, MapKey key, const void *value) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    MapEntry *entry = find(map, key);
    if (!entry->value) map->count++;
    *entry = (MapEntry){key, value};
}

bool map_add(Arena *arena, Map *map, MapKey key) {
    if (map_get(map, key)) return false;
    map_put(arena, map, key, map);
    return true;
}
