// map.h: a hash table from a pair of words to a pointer. It has no iteration, so addresses never decide an order.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "metadata/support/arena.h"

typedef struct {
    uint64_t first, second;
} MapKey;

typedef struct MapEntry MapEntry;

// A zeroed Map is empty.
typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

#define MAP_KEY(first, second) ((MapKey){(uint64_t)(first), (uint64_t)(second)})

// A 128-bit digest, which stands for the bytes: it is the same in every run, and collisions are not expected.
MapKey map_key_of_bytes(const void *bytes, size_t size);
MapKey map_key_of_text(const char *text);

// NULL when the key is absent.
void *map_get(const Map *map, MapKey key);

// Adds or replaces. The value must not be NULL.
void map_put(Arena *arena, Map *map, MapKey key, const void *value);

// Treats the map as a set. True when the key is new.
bool map_add(Arena *arena, Map *map, MapKey key);
