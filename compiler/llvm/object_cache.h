// object_cache.h: a folder of compiled objects, by the digest of what they were compiled from.
//
// Any number of threads and processes may share one, and be killed at any point. Nothing here fails: an entry that is
// missing, damaged or cannot be written only costs a compilation.
#pragma once
#include <stdatomic.h>

#include "metadata/support/map.h"

typedef struct {
    const char *folder; // Made when the first entry is stored.
    uint64_t capacity;  // In bytes.
    atomic_uint fetched, compiled;
} ObjectCache;

// Writes the entry's object to `path`. False when there is no whole entry.
bool object_cache_fetch(ObjectCache *cache, MapKey key, const char *path);

void object_cache_store(ObjectCache *cache, MapKey key, const char *path);

// If anything was stored, removes the entries that were used longest ago until the rest fit. Other files stay.
void object_cache_trim(const ObjectCache *cache);
