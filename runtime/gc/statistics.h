// statistics.h: the figures that System.GC reports. Young objects are generation 0, and old ones generation 2.
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

enum { OLDEST_GENERATION = 2 };

// Cilc.CollectionRecord in corlib-stubs has the same members. Times are in nanoseconds.
typedef struct {
    int64_t index; // From 1; 0 if there has been no such collection.
    int64_t started, pause;
    int64_t young_bytes_before, old_bytes_before, old_bytes_after;
    int64_t heap_bytes, committed_bytes, promoted_bytes;
    int64_t pinned_objects, pending_finalizers;
    int32_t generation;
    int32_t pause_basis_points; // Of all the time so far.
    bool compacted;
} CollectionRecord;

// GCKind
typedef enum { RECORD_ANY, RECORD_MINOR, RECORD_MAJOR, RECORD_BACKGROUND, RECORD_KIND_COUNT } RecordKind;

// For the collector.
void cilc_statistics_initialize(void);
CollectionRecord cilc_begin_record(int32_t generation);
void cilc_end_record(CollectionRecord *record);

void cilc_last_collection(RecordKind kind, CollectionRecord *record);
int32_t cilc_collection_count(int32_t generation);
int64_t cilc_total_pause(void);
int64_t cilc_bytes_in_use(void);
int64_t cilc_bytes_ever_allocated(void);
int32_t cilc_generation_of(const CilcObject *object);
