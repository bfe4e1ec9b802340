// collect.c: the steps of a collection. A major one is a minor one that first forgets which objects are old.
#include "runtime/gc/collect.h"

#include <errno.h>
#include <string.h>

#include "runtime/gc/allocate.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/handles.h"
#include "runtime/gc/policy.h"
#include "runtime/gc/roots.h"
#include "runtime/gc/statistics.h"
#include "runtime/gc/stress.h"
#include "runtime/gc/trace.h"
#include "runtime/gc/workers.h"
#include "runtime/threads/sync_word.h"

static WordStack roots;

void cilc_collector_initialize(void) {
    cilc_heap_initialize();
    cilc_policy_initialize();
    cilc_statistics_initialize();
    cilc_stress_initialize();
}

// A young block that has no marked line holds no old object, so its cards mean nothing.
static void prepare_minor(void) {
    for (Block *block = cilc_heap.blocks; block < cilc_heap.blocks + cilc_heap.block_count;) {
        size_t span = block->kind == BLOCK_LARGE ? block->span : 1;
        if (block->kind == BLOCK_SMALL) {
            block->evacuate = block->young && !block->pinned && cilc_policy.copy_young;
            if (block->marked_lines > 0) cilc_trace_dirty_cards(block);
        } else if (block->kind == BLOCK_LARGE && !block->young &&
                   (cilc_table_of(large_object_of(block))->flags & CILC_TABLE_HAS_REFERENCES)) {
            for (size_t i = 0; i < span; i++) cilc_trace_dirty_cards(&block[i]);
        }
        block += span;
    }
}

static bool should_evacuate(const Block *block, CollectionKind kind, size_t *budget) {
    if (block->pinned) return false;
    if (block->marked_lines == 0) return cilc_policy.copy_young || kind == COLLECT_COMPACTING;
    size_t threshold = kind == COLLECT_COMPACTING ? BLOCK_SIZE / 8 * 7 : BLOCK_SIZE / 2;
    if (block->live_bytes >= threshold || block->live_bytes > *budget) return false;
    if (block->young && !cilc_policy.copy_young && kind != COLLECT_COMPACTING) return false; // Its holes were refilled.
    *budget -= block->live_bytes;
    return true;
}

// From the top down, so that the blocks that are freed let the heap shrink.
static void prepare_major(CollectionKind kind) {
    size_t budget = kind == COLLECT_COMPACTING ? SIZE_MAX : cilc_defragmentation_budget();
    for (Block *block = cilc_heap.blocks + cilc_heap.block_count; block-- > cilc_heap.blocks;) {
        if (block->kind == BLOCK_LARGE) *block_marks(block) = 0;
        if (block->kind != BLOCK_SMALL) continue;
        block->evacuate = should_evacuate(block, kind, &budget);
        if (block->marked_lines == 0) continue;
        block->live_bytes = 0;
        cilc_withdraw_block(block);
        memset(block_marks(block), 0, BLOCK_MARK_WORDS * sizeof(uint64_t));
        memset(block_lines(block), 0, BLOCK_LINES);
    }
}

static size_t pin_roots(bool major) {
    size_t pinned = cilc_pin_handles(major);
    while (roots.count > 0) pinned += cilc_trace_pin((CilcObject *)roots.words[--roots.count]);
    return pinned;
}

// The order is .NET's: a short weak handle lets go before finalization revives its target, and a long one after.
static void trace_weak_state(bool major) {
    cilc_trace_dependent_handles(major);
    cilc_update_weak_handles(HANDLE_WEAK, major);
    if (cilc_queue_dead_finalizables(major)) cilc_trace_dependent_handles(major);
    cilc_update_weak_handles(HANDLE_WEAK_TRACKING, major);
    cilc_update_weak_handles(HANDLE_DEPENDENT, major);
    cilc_update_weak_handles(HANDLE_COUNTED, major);
    cilc_clean_handles();
    cilc_sweep_sync_entries(major);
}

static void sweep_large_blocks(Block *block) {
    CilcObject *object = large_object_of(block);
    size_t size = (size_t)block->span * BLOCK_SIZE;
    if (!is_marked(object)) {
        if (cilc_stress_level > 0) cilc_poison((Range){block_start(block), block_start(block) + BLOCK_SIZE});
        cilc_free_large_blocks(block);
        return;
    }
    block->young = false;
    if (!(cilc_table_of(object)->flags & CILC_TABLE_HAS_REFERENCES)) return;
    for (size_t done = 0; done < size; done += BLOCK_SIZE) memset(card_of((uint8_t *)object + done), 0, BLOCK_LINES);
}

static void sweep(bool major) {
    EACH_BLOCK (block) {
        if (!major && !block->young && !block->filled) continue;
        if (block->kind == BLOCK_LARGE) sweep_large_blocks(block);
        if (block->kind != BLOCK_SMALL) continue;
        if (cilc_stress_level > 0) cilc_poison_holes(block);
        cilc_sweep_small_block(block);
    }
}

static void collect_stopped_world(CollectionKind kind, CollectionRecord *record) {
    bool major = kind != COLLECT_MINOR;
    cilc_find_conservative_roots(&roots, major);
    cilc_reclaim_buffers();
    cilc_trace_begin(!major, cilc_copying_allowance());
    if (major) {
        prepare_major(kind);
    } else {
        prepare_minor();
    }
    record->pinned_objects = (int64_t)pin_roots(major);
    cilc_trace_strong_handles(major);
    cilc_trace_finalizer_queue();
    cilc_trace_drain();
    trace_weak_state(major);

    TraceTotals totals = cilc_trace_end();
    record->promoted_bytes = (int64_t)totals.surviving_bytes;
    record->compacted = totals.moved_bytes > 0;
    sweep(major);
    cilc_policy_update(major, totals.surviving_bytes);
}

__attribute__((noinline)) static void collect_in_native_state(CollectionKind kind, int32_t generation) {
    int saved_errno = errno;
    if (cilc_expects_long_trace(kind != COLLECT_MINOR)) cilc_hire_helpers();
    CollectionRecord record = cilc_begin_record(generation);
    cilc_stop_world();
    collect_stopped_world(kind, &record);
    cilc_verify_if_due();
    cilc_end_record(&record);
    cilc_resume_world();

    if (kind != COLLECT_MINOR) cilc_heap_trim(kind == COLLECT_COMPACTING ? 0 : cilc_spare_memory_to_keep());
    cilc_wake_finalizer();
    errno = saved_errno;
}

// The collector's own frames lie below the published one, so their stale words keep nothing alive.
__attribute__((noinline)) static void collect(CollectionKind kind, int32_t generation) {
    cilc_enter_native();
    collect_in_native_state(kind, generation);
    cilc_leave_native();
    __atomic_signal_fence(__ATOMIC_SEQ_CST); // No tail call: the published frame must stay.
}

void cilc_collect_locked(CollectionKind kind) {
    cilc_end_quiet_region(QUIET_EXCEEDED);
    collect(kind, kind == COLLECT_MINOR ? 0 : OLDEST_GENERATION);
}

// What .NET would have in generation 1 is old here, so only a major collection reaches it.
void cilc_collect(int32_t generation, bool compacting) {
    if (generation < 0 || generation > OLDEST_GENERATION) generation = OLDEST_GENERATION;
    cilc_lock(&cilc_heap_lock);
    cilc_end_quiet_region(QUIET_INDUCED);
    collect(generation == 0 ? COLLECT_MINOR : compacting ? COLLECT_COMPACTING : COLLECT_MAJOR, generation);
    cilc_unlock(&cilc_heap_lock);
    cilc_start_finalizer_if_needed();
}
