// stress.c: collecting from a timer, which stops threads at arbitrary instructions, and verifying the heap.
#include "runtime/gc/stress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "runtime/fatal.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/policy.h"
#include "runtime/gc/references.h"
#include "runtime/gc/statistics.h"
#include "runtime/threads/managed_thread.h"

enum { POISON = 0xDB, SHORTEST_INTERVAL = 20 * MICROSECOND, MAJOR_PERIOD = 8, COMPACTING_PERIOD = 32 };

// The program keeps one part of the time for every so many that collections take.
enum { COLLECTING_SHARE = 9 };

int cilc_stress_level;
static bool verification_due;

void cilc_poison(Range range) {
    memset(range.start, POISON, (size_t)(range.end - range.start));
}

void cilc_poison_holes(const Block *block) {
    uint8_t *start = block_start(block), *kept_from = start + block->kept_from, *kept_to = start + block->kept_to;
    for (Range hole = cilc_find_hole(block, start); hole.start; hole = cilc_find_hole(block, hole.end)) {
        if (hole.start < kept_from) cilc_poison((Range){hole.start, MIN(hole.end, kept_from)});
        if (hole.end > kept_to) cilc_poison((Range){MAX(hole.start, kept_to), hole.end});
    }
}

static _Noreturn void report_damage(const CilcObject *object, const char *fault, const void *detail) {
    cilc_fatal("Heap corruption: the object at %p, with header %#x, %s (%p).", (const void *)object, object->table,
               fault, detail);
}

static void verify_reference(void *object, CilcObject **slot) {
    const CilcObject *target = *slot;
    if (!target) return;
    bool is_canonical = (uintptr_t)target >> 47 == 0;
    if (!is_canonical || (uintptr_t)target % WORD_SIZE != 0) report_damage(object, "has a malformed reference", slot);
    if (heap_offset(target) >= cilc_heap.reserved) return;
    if (!is_marked(target)) report_damage(object, "refers to something dead", slot);
}

// Gives its size.
static size_t verify_object(CilcObject *object, size_t room) {
    if (object->table == 0 || object->table % 2 != 0) report_damage(object, "has no type", object);
    const CilcMethodTable *table = cilc_table_of(object);
    size_t size = object_size(object);
    if (size > room) report_damage(object, "overlaps what follows it", (uint8_t *)object + room);
    if (table->flags & CILC_TABLE_HAS_REFERENCES) {
        visit_references(object, table, whole_object(object, size), verify_reference, object);
    }
    return size;
}

static void verify_small_block(const Block *block) {
    const uint64_t *marks = block_marks(block);
    for (ptrdiff_t word = next_bit(marks, 0), next; word >= 0; word = next) {
        next = next_bit(marks, (size_t)word + 1);
        size_t offset = (size_t)word * WORD_SIZE, end = next < 0 ? BLOCK_SIZE : (size_t)next * WORD_SIZE;
        CilcObject *object = (CilcObject *)(block_start(block) + offset);
        size_t size = verify_object(object, end - offset);
        for (size_t line = offset / LINE_SIZE; line * LINE_SIZE < offset + size; line++) {
            if (!block_lines(block)[line]) report_damage(object, "is on a free line", object);
        }
    }
}

void cilc_verify_if_due(void) {
    if (!verification_due) return;
    verification_due = false;
    EACH_BLOCK (block) {
        if (block->kind == BLOCK_SMALL) verify_small_block(block);
        if (block->kind == BLOCK_LARGE) verify_object(large_object_of(block), (size_t)block->span * BLOCK_SIZE);
    }
}

// Gives how long it took.
static int64_t collect_once(uint32_t round) {
    cilc_lock(&cilc_heap_lock);
    Instant start = cilc_now();
    if (cilc_policy.quiet != QUIET_ACTIVE) {
        verification_due = true;
        cilc_collect_locked(round % COMPACTING_PERIOD == 0 ? COLLECT_COMPACTING
                            : round % MAJOR_PERIOD == 0    ? COLLECT_MAJOR
                                                           : COLLECT_MINOR);
    }
    cilc_unlock(&cilc_heap_lock);
    cilc_start_finalizer_if_needed();
    return cilc_now() - start;
}

static void *run_timer(void *unused) {
    (void)unused;
    prctl(PR_SET_TIMERSLACK, MICROSECOND);
    for (uint32_t round = 1;; round++) cilc_nap(SHORTEST_INTERVAL + collect_once(round) / COLLECTING_SHARE);
    return NULL;
}

static void report_count(void) {
    fprintf(stderr, "cilc: %d collections\n", cilc_collection_count(0));
}

void cilc_stress_initialize(void) {
    const char *level = getenv("CILC_GC_STRESS");
    cilc_stress_level = level ? (int)strtol(level, NULL, 10) : 0;
    if (cilc_stress_level <= 0) return;
    if (cilc_stress_level > 1) atexit(report_count);
    if (!cilc_start_helper(run_timer, NULL)) cilc_fatal("Cannot start the thread for CILC_GC_STRESS.");
}
