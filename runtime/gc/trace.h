// trace.h: marking and copying what is reachable. The world is stopped, and one thread makes all these calls.
#pragma once
#include "runtime/gc/heap.h"

typedef struct {
    size_t surviving_bytes; // Of the objects that were not marked before.
    size_t moved_bytes;
} TraceTotals;

// Copies may fill holes only if the line marks are complete, and go to free blocks while at most so many are taken.
void cilc_trace_begin(bool fill_holes, size_t most_taken_blocks);
TraceTotals cilc_trace_end(void);

// Marks an object where it is. All pinning comes before the first drain. Says whether it was unmarked.
bool cilc_trace_pin(CilcObject *object);

// These only note work. The slot must stay where it is until it has been drained.
void cilc_trace_slot(CilcObject **slot);
void cilc_trace_dirty_cards(Block *block);

void cilc_trace_drain(void);

// Where an object is after the last drain, or NULL if nothing has reached it. What is outside the heap always survives.
CilcObject *cilc_survivor(CilcObject *object);
