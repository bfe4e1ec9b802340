// handles.c: the handle table. A segment holds one kind, and is dirty, like a card, if it may refer to a young object.
#include "runtime/gc/handles.h"

#include <stdlib.h>

#include "runtime/gc/trace.h"
#include "runtime/threads/mutator.h"

enum { SEGMENT_SIZE = 2048, SEGMENT_HANDLES = SEGMENT_SIZE / sizeof(Handle) - 1, SEGMENTS_PER_BATCH = 16 };

typedef struct Segment {
    struct Segment *next;
    HandleKind kind;
    volatile bool dirty;
    Handle handles[SEGMENT_HANDLES];
} Segment;

static_assert(sizeof(Segment) == SEGMENT_SIZE, "a handle's address gives its segment");

// Guarded by the heap lock. A free handle's target is null.
static Segment *segments[HANDLE_KIND_COUNT];
static Handle *free_handles[HANDLE_KIND_COUNT];
static Segment *unused_segments, *unused_end;
static WordStack undecided; // Dependent handles whose target has not been reached yet.

static Segment *segment_of(const void *slot) {
    return (Segment *)((uintptr_t)slot & -(uintptr_t)SEGMENT_SIZE);
}

static void add_to_free_list(Handle *handle, HandleKind kind) {
    *handle = (Handle){.next_free = free_handles[kind]};
    free_handles[kind] = handle;
}

// Segments come in batches, because aligning each one would waste as much again.
static void add_segment(HandleKind kind) {
    if (unused_segments == unused_end) {
        unused_segments = cilc_require_memory(aligned_alloc(SEGMENT_SIZE, SEGMENTS_PER_BATCH * sizeof(Segment)));
        unused_end = unused_segments + SEGMENTS_PER_BATCH;
    }
    Segment *segment = unused_segments++;
    segment->next = segments[kind];
    segment->kind = kind;
    segments[kind] = segment;
    for (size_t i = SEGMENT_HANDLES; i-- > 0;) add_to_free_list(&segment->handles[i], kind);
}

Handle *cilc_handle_create(HandleKind kind, CilcObject *target, CilcObject *dependent) {
    cilc_lock(&cilc_heap_lock);
    if (!free_handles[kind]) add_segment(kind);
    Handle *handle = free_handles[kind];
    free_handles[kind] = handle->next_free;
    *handle = (Handle){.target = target, .dependent = dependent};
    segment_of(handle)->dirty = true;
    cilc_unlock(&cilc_heap_lock);
    return handle;
}

Handle *cilc_handle_create_counted(CilcObject *target, const uint64_t *count) {
    return cilc_handle_create(HANDLE_COUNTED, target, (CilcObject *)count);
}

void cilc_handle_free(Handle *handle) {
    cilc_lock(&cilc_heap_lock);
    add_to_free_list(handle, segment_of(handle)->kind);
    cilc_unlock(&cilc_heap_lock);
}

static void record_store(CilcObject **slot, const CilcObject *value) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    segment_of(slot)->dirty = true;
    cilc_keep_alive(value);
}

void cilc_handle_store(CilcObject **slot, CilcObject *value) {
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    record_store(slot, value);
}

CilcObject *cilc_handle_compare_exchange(CilcObject **slot, CilcObject *value, CilcObject *expected) {
    __atomic_compare_exchange_n(slot, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    record_store(slot, value);
    return expected;
}

static inline void visit_handles(HandleKind kind, bool major, void (*visit)(Handle *)) {
    for (Segment *segment = segments[kind]; segment; segment = segment->next) {
        if (!major && !segment->dirty) continue;
        for (size_t i = 0; i < SEGMENT_HANDLES; i++) visit(&segment->handles[i]);
    }
}

static size_t pinned_count;

static void pin(Handle *handle) {
    pinned_count += cilc_trace_pin(handle->target);
}

size_t cilc_pin_handles(bool major) {
    pinned_count = 0;
    visit_handles(HANDLE_PINNED, major, pin);
    return pinned_count;
}

static void trace_target(Handle *handle) {
    cilc_trace_slot(&handle->target);
}

static void trace_if_counted(Handle *handle) {
    if (handle->target && __atomic_load_n(handle->count, __ATOMIC_ACQUIRE) != 0) trace_target(handle);
}

void cilc_trace_strong_handles(bool major) {
    visit_handles(HANDLE_STRONG, major, trace_target);
    visit_handles(HANDLE_COUNTED, major, trace_if_counted);
}

static void note_undecided(Handle *handle) {
    if (handle->target && handle->dependent) cilc_words_push(&undecided, (uintptr_t)handle);
}

// Each pass runs the other way from the last, so a chain of handles in either order needs only a few.
void cilc_trace_dependent_handles(bool major) {
    visit_handles(HANDLE_DEPENDENT, major, note_undecided);
    static WordStack still_undecided;
    for (bool progress = true; progress;) {
        progress = false;
        while (undecided.count > 0) {
            Handle *handle = (Handle *)undecided.words[--undecided.count];
            if (!cilc_survivor(handle->target)) {
                cilc_words_push(&still_undecided, (uintptr_t)handle);
                continue;
            }
            cilc_trace_slot(&handle->dependent);
            cilc_trace_drain();
            progress = true;
        }
        WordStack emptied = undecided;
        undecided = still_undecided;
        still_undecided = emptied;
    }
    undecided.count = 0;
}

// A count, or a free handle's link, is not in the heap, so it stays.
static void update_weak(Handle *handle) {
    handle->target = cilc_survivor(handle->target);
    if (!handle->target && heap_contains(handle->dependent)) handle->dependent = NULL;
}

void cilc_update_weak_handles(HandleKind kind, bool major) {
    visit_handles(kind, major, update_weak);
}

void cilc_clean_handles(void) {
    for (HandleKind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
        for (Segment *segment = segments[kind]; segment; segment = segment->next) {
            if (segment->dirty) segment->dirty = false;
        }
    }
}
