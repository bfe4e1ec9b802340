// collect.h: running a collection.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    COLLECT_MINOR,
    COLLECT_MAJOR,
    COLLECT_COMPACTING, // A major one that evacuates every block which the last one found to have room.
} CollectionKind;

void cilc_collector_initialize(void);

// The caller holds the heap lock, and holds it still afterwards.
void cilc_collect_locked(CollectionKind kind);

// GC.Collect. A negative generation means all of them.
void cilc_collect(int32_t generation, bool compacting);
