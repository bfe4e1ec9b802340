// roots.c: from words that may be pointers to the objects that they point into.
#include "runtime/gc/roots.h"

#include <string.h>

#include "runtime/abi/program.h"
#include "runtime/exceptions/run_time_code.h"
#include "runtime/gc/handles.h"
#include "runtime/gc/heap.h"
#include "runtime/threads/mutator.h"

enum { READ_AHEAD = 1024 };

typedef struct {
    WordStack *objects;
    bool major;
} Search;

// Allocation records no object starts, so a young block that a root hits gets a bitmap of them, made by walking it.
// Block.start_map counts these from 1.
static WordStack start_maps;
static WordStack mapped_blocks;

// Each step waits for a header, which another processor may have written.
static void note_starts(uint64_t *starts, Range range) {
    for (uint8_t *next = range.start; next < range.end && ((CilcObject *)next)->table != 0;) {
        size_t word = (uintptr_t)next % BLOCK_SIZE / WORD_SIZE;
        __builtin_prefetch(next + READ_AHEAD);
        starts[word / 64] |= (uint64_t)1 << (word % 64);
        next += object_size((CilcObject *)next);
    }
}

static void build_start_map(Block *block) {
    cilc_words_reserve(&start_maps, BLOCK_MARK_WORDS);
    uint64_t *starts =
        memcpy(start_maps.words + start_maps.count, block_marks(block), BLOCK_MARK_WORDS * sizeof *starts);
    start_maps.count += BLOCK_MARK_WORDS;
    block->start_map = (uint32_t)(start_maps.count / BLOCK_MARK_WORDS);
    cilc_words_push(&mapped_blocks, (uintptr_t)block);

    uint8_t *start = block_start(block);
    if (block->kept_to != 0) {
        note_starts(starts, (Range){start + block->kept_from, start + block->kept_to});
        return;
    }
    for (Range hole = cilc_find_hole(block, start); hole.start; hole = cilc_find_hole(block, hole.end)) {
        note_starts(starts, hole);
    }
}

static const uint64_t *object_starts(Block *block) {
    if (!block->young) return block_marks(block);
    if (block->start_map == 0) build_start_map(block);
    return start_maps.words + (size_t)(block->start_map - 1) * BLOCK_MARK_WORDS;
}

// Most statics lead to old objects. A minor collection needs none, and reading each would miss the cache.
static CilcObject *nearest_object(const uint8_t *address, bool major) {
    Block *block = block_of(address);
    if (block->kind == BLOCK_FREE) return NULL;
    if (block->kind != BLOCK_SMALL) return large_object_of(block);
    if (!block->young && !major) return NULL;
    ptrdiff_t word = previous_bit(object_starts(block), (uintptr_t)address % BLOCK_SIZE / WORD_SIZE);
    return word < 0 ? NULL : (CilcObject *)(block_start(block) + word * WORD_SIZE);
}

// Stacks are read whole, with the gaps between their variables.
__attribute__((no_sanitize("address"))) static void scan(Search search, const void *from, const void *to) {
    for (uint8_t *const volatile *word = from; (const void *)word < to; word++) {
        const uint8_t *address = *word;
        if (!heap_contains(address)) continue;
        CilcObject *object = nearest_object(address, search.major);
        if (object && address < (uint8_t *)object + object_size(object))
            cilc_words_push(search.objects, (uintptr_t)object);
    }
}

// A DynamicMethod lives while a thread runs it or is about to, even if its delegate has died.
__attribute__((no_sanitize("address"))) static void scan_frames(Search search, const void *from, const void *to) {
    scan(search, from, to);
    const CilcRunTimeCode *code = cilc_run_time_code;
    for (const volatile uintptr_t *word = from; code && (const void *)word < to; word++) {
        const Handle *owner = code->owner_of(*word);
        if (owner && owner->target) cilc_words_push(search.objects, (uintptr_t)owner->target);
    }
}

static void scan_thread(Search search, const Mutator *mutator) {
    if (!(mutator->scan_from & STOPPED_BY_SIGNAL)) {
        scan_frames(search, mutator->registers, mutator->registers + SAVED_REGISTER_COUNT);
    }
    scan_frames(search, (void *)(mutator->scan_from & -(uintptr_t)WORD_SIZE), (void *)mutator->scan_to);
    scan(search, mutator->block->statics, mutator->block->statics + cilc_program.thread_statics_size);
}

void cilc_find_conservative_roots(WordStack *objects, bool major) {
    Search search = {objects, major};
    const Mutator *mutator;
    LIST_FOREACH(mutator, &cilc_mutators, link) scan_thread(search, mutator);
    scan(search, cilc_program.static_roots, cilc_program.static_roots_end);
    if (cilc_program.loader) scan(search, cilc_program.loader->roots->start, cilc_program.loader->roots->end);

    while (mapped_blocks.count > 0) ((Block *)mapped_blocks.words[--mapped_blocks.count])->start_map = 0;
    start_maps.count = 0;
    cilc_words_shrink(&start_maps);
}
