// allocate.c: finding room for new objects.
//
// A thread owns one block at a time and bumps through its holes. It may be stopped anywhere in the fast path, so memory
// is zero beforehand and the header is stored last: a half-built object is simply not there yet.
#include "runtime/gc/allocate.h"

#include <string.h>

#include "runtime/abi/program.h"
#include "runtime/gc/collect.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/heap.h"
#include "runtime/gc/policy.h"
#include "runtime/gc/prefault.h"

// From this size up, fresh pages cost about as much as clearing old ones, and keep other threads waiting less.
#define DISCARD_TO_CLEAR (64 * MB)

enum { MOST_RECYCLED_BLOCKS = 4, LONGEST_STRING = 0x3FFFFFDF };

typedef struct {
    const CilcMethodTable *table;
    size_t size;
    uint32_t length; // 0 unless it has elements.
    uint32_t flags;
    uint32_t recycled_blocks; // Taken so far; none had a big enough hole.
    bool exhausted;           // Everything that could be collected for it has been.
} Request;

// Guarded by the heap lock.
static int64_t retired_bytes; // Allocated by threads that have ended.
static Range pinned_hole;

static inline CilcObject *initialize(uint8_t *memory, const CilcMethodTable *table, uint32_t length) {
    if (length != 0) ((volatile CilcArray *)memory)->length = length;
    ((volatile CilcObject *)memory)->table = cilc_header_of(table);
    return (CilcObject *)memory;
}

static inline uint8_t *try_bump(size_t size) {
    volatile CilcThreadBlock *thread = &cilc_thread;
    uint8_t *memory = thread->cursor;
    if (__builtin_expect(size > (size_t)(thread->limit - memory), false)) return NULL;
    thread->cursor = memory + size;
    __builtin_prefetch(memory + 256, 1);
    return memory;
}

static size_t range_size(Range range) {
    return (size_t)(range.end - range.start);
}

static void set_hole(Mutator *mutator, Range hole) {
    CilcThreadBlock *thread = mutator->block;
    mutator->claimed_bytes += (int64_t)range_size(hole) - (thread->limit - thread->cursor);
    mutator->hole = thread->cursor = hole.start;
    mutator->next_hole = thread->limit = hole.end;
}

static void set_spare(Mutator *mutator, Range spare) {
    mutator->claimed_bytes += (int64_t)range_size(spare) - (mutator->spare_limit - mutator->spare_cursor);
    mutator->spare_cursor = spare.start;
    mutator->spare_limit = spare.end;
}

static Range find_hole_for(const Block *block, const uint8_t *from, size_t size) {
    Range hole = cilc_find_hole(block, from);
    while (hole.start && range_size(hole) < size) hole = cilc_find_hole(block, hole.end);
    return hole;
}

static Range find_later_hole(const uint8_t *end_of_hole, size_t size) {
    return end_of_hole ? find_hole_for(block_of(end_of_hole - 1), end_of_hole, size) : (Range){0};
}

// Makes a block that has just been taken fit to allocate in, and gives its first hole of that size, if it has one.
static Range open_block(Block *block, size_t size) {
    uint8_t *start = block_start(block);
    if (block->used) {
        for (Range hole = cilc_find_hole(block, start); hole.start; hole = cilc_find_hole(block, hole.end)) {
            memset(hole.start, 0, range_size(hole));
        }
    }
    block->used = true;
    return find_hole_for(block, start, size);
}

static Block *take_recycled_block(Request *request, BlockSet set) {
    if (request->recycled_blocks == MOST_RECYCLED_BLOCKS) return NULL;
    Block *block = cilc_take_block(set);
    if (block) request->recycled_blocks++;
    return block;
}

// Holes in old blocks are left for survivors to be copied into, unless nothing is being copied or nothing else is left.
static Block *take_small_block(Request *request) {
    Block *block = NULL;
    if (request->flags & ALLOCATE_PINNED) {
        block = take_recycled_block(request, SET_PINNED);
    } else if (request->size <= MEDIUM_OBJECT) {
        block = take_recycled_block(request, SET_SPARSE);
        if (!block && !cilc_policy.copy_young) block = take_recycled_block(request, SET_HOLED);
    }
    if (!block) block = cilc_take_free_blocks(1, BLOCK_SMALL, cilc_block_allowance(1, true));
    if (!block) block = take_recycled_block(request, SET_SPARSE);
    if (!block) block = take_recycled_block(request, SET_HOLED);
    return block;
}

static size_t blocks_for(size_t size) {
    return (size + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

static Block *try_take_blocks(Request *request) {
    size_t count = blocks_for(request->size);
    bool large = request->size > LARGE_OBJECT;
    Block *block = large ? cilc_take_free_blocks(count, BLOCK_LARGE, cilc_block_allowance(count, false))
                         : take_small_block(request);
    if (!block) return NULL;
    block->young = true;
    block->pinned |= (request->flags & ALLOCATE_PINNED) != 0;
    cilc_policy.young_bytes += count * BLOCK_SIZE - (size_t)block->marked_lines * LINE_SIZE;
    cilc_prefault_ahead();
    return block;
}

static _Noreturn void throw_out_of_memory(void) {
    cilc_program.throw_out_of_memory();
    __builtin_unreachable();
}

// Collects if it must, or throws. It returns with the heap lock held.
static Block *take_blocks(Request *request) {
    cilc_lock(&cilc_heap_lock);
    if (cilc_nursery_is_full(request->size)) cilc_collect_locked(cilc_due_collection());
    Block *block = try_take_blocks(request);
    if (!block && !request->exhausted && cilc_could_ever_fit(request->size)) {
        request->exhausted = true;
        cilc_collect_locked(COLLECT_MAJOR);
        block = try_take_blocks(request);
        if (block) return block;
        cilc_collect_locked(COLLECT_COMPACTING);
        block = try_take_blocks(request);
    }
    if (block) return block;
    cilc_allow_for_throwing(request->size <= MEDIUM_OBJECT);
    cilc_unlock(&cilc_heap_lock);
    throw_out_of_memory();
}

// Clearing happens outside the lock, so that threads do it side by side.
static Block *take_blocks_unstoppably(Request *request) {
    Block *block = take_blocks(request);
    cilc_forbid_stop();
    cilc_unlock(&cilc_heap_lock);
    return block;
}

static void clear_large(Block *run, const Request *request) {
    uint8_t *start = block_start(run);
    size_t size = request->size;
    bool has_references = request->table->flags & CILC_TABLE_HAS_REFERENCES;
    if ((request->flags & ALLOCATE_UNINITIALIZED) && !has_references) size = sizeof(CilcArray);
    if (size >= DISCARD_TO_CLEAR) {
        cilc_pages_discard(start, (size_t)run->span * BLOCK_SIZE);
        return;
    }
    for (size_t done = 0, end; done < size; done = end) {
        bool used = run[done / BLOCK_SIZE].used;
        for (end = done + BLOCK_SIZE; end < size && run[end / BLOCK_SIZE].used == used;) end += BLOCK_SIZE;
        if (used) memset(start + done, 0, (end < size ? end : size) - done);
    }
}

static CilcObject *allocate_large(Request *request) {
    if (request->table == cilc_program.string_table && request->length > LONGEST_STRING) throw_out_of_memory();
    Block *run = take_blocks_unstoppably(request);
    clear_large(run, request);
    cilc_mutator.claimed_bytes += (int64_t)request->size;
    CilcObject *object = initialize(block_start(run), request->table, request->length);
    cilc_allow_stop();
    return object;
}

static CilcObject *allocate_pinned(Request *request) {
    cilc_lock(&cilc_heap_lock);
    if (range_size(pinned_hole) < request->size) pinned_hole = find_later_hole(pinned_hole.end, request->size);
    while (range_size(pinned_hole) < request->size) {
        cilc_unlock(&cilc_heap_lock);
        Block *block = take_blocks(request);
        pinned_hole = open_block(block, request->size);
    }
    CilcObject *object = initialize(pinned_hole.start, request->table, request->length);
    pinned_hole.start += request->size;
    cilc_mutator.claimed_bytes += (int64_t)request->size;
    cilc_unlock(&cilc_heap_lock);
    return object;
}

// These two are called and return with stopping forbidden, but allow it while they take a block.

static Range take_hole(Request *request) {
    Range hole;
    do {
        cilc_allow_stop();
        hole = open_block(take_blocks_unstoppably(request), request->size);
    } while (!hole.start);
    return hole;
}

static uint8_t *find_room(Request *request) {
    Mutator *self = &cilc_mutator;
    size_t size = request->size;
    bool block_is_spent =
        cilc_thread.limit - cilc_thread.cursor < MEDIUM_OBJECT && (uintptr_t)self->next_hole % BLOCK_SIZE == 0;
    if (block_is_spent || size <= MEDIUM_OBJECT) {
        Range hole = find_later_hole(self->next_hole, size);
        set_hole(self, hole.start ? hole : take_hole(request));
        return try_bump(size);
    }
    if ((size_t)(self->spare_limit - self->spare_cursor) < size) set_spare(self, take_hole(request));
    self->spare_cursor += size;
    return self->spare_cursor - size;
}

__attribute__((noinline)) static CilcObject *allocate_slowly(const CilcMethodTable *table, size_t size, uint32_t length,
                                                             uint32_t flags) {
    Request request = {.table = table, .size = size, .length = length, .flags = flags};
    CilcObject *object;
    if (size > LARGE_OBJECT) {
        object = allocate_large(&request);
    } else if (flags & ALLOCATE_PINNED) {
        object = allocate_pinned(&request);
    } else {
        cilc_forbid_stop();
        object = initialize(find_room(&request), table, length);
        cilc_allow_stop();
    }
    cilc_start_finalizer_if_needed();
    return object;
}

static inline CilcObject *allocate(const CilcMethodTable *table, size_t size, uint32_t length) {
    uint8_t *memory = try_bump(size);
    return memory ? initialize(memory, table, length) : allocate_slowly(table, size, length, 0);
}

__attribute__((noinline)) static CilcObject *allocate_finalizable(const CilcMethodTable *table) {
    CilcObject *object = allocate(table, cilc_object_size(table->base_size), 0);
    cilc_register_finalizer(object);
    return object;
}

CilcObject *cilc_allocate(const CilcMethodTable *table) {
    if (table->flags & CILC_TABLE_HAS_FINALIZER) return allocate_finalizable(table);
    return allocate(table, cilc_object_size(table->base_size), 0);
}

// Only a vector has the shorter limit: the lengths of other arrays multiply up to 32 bits.
__attribute__((noinline, cold)) static void check_unusual_length(const CilcMethodTable *table, int64_t length) {
    bool is_multidimensional = (table->flags & CILC_TABLE_CATEGORY_MASK) == CILC_TABLE_ARRAY;
    if (length < 0 || (!is_multidimensional && length > INT32_MAX)) cilc_program.throw_overflow();
    if (table == cilc_program.string_table) throw_out_of_memory();
    if (!is_multidimensional || length > UINT32_MAX) cilc_program.throw_array_too_large();
}

static inline size_t checked_array_size(const CilcMethodTable *table, int64_t length) {
    if ((uint64_t)length > CILC_MAX_ARRAY_LENGTH) check_unusual_length(table, length);
    return cilc_array_size(table->base_size, table->flags & CILC_TABLE_COMPONENT_SIZE_MASK, (uint64_t)length);
}

CilcObject *cilc_allocate_array(const CilcMethodTable *table, int64_t length) {
    return allocate(table, checked_array_size(table, length), (uint32_t)length);
}

CilcObject *cilc_allocate_special_array(const CilcMethodTable *table, int64_t length, uint32_t flags) {
    size_t size = checked_array_size(table, length);
    if (size <= LARGE_OBJECT && !(flags & ALLOCATE_PINNED)) return allocate(table, size, (uint32_t)length);
    return allocate_slowly(table, size, (uint32_t)length, flags);
}

static int64_t allocated_by(const Mutator *mutator) {
    const volatile CilcThreadBlock *thread = mutator->block;
    int64_t unused = thread->limit - thread->cursor, spare = mutator->spare_limit - mutator->spare_cursor;
    // A running thread may be changing buffers.
    bool consistent = (uint64_t)unused <= BLOCK_SIZE && (uint64_t)spare <= BLOCK_SIZE;
    return mutator->claimed_bytes - (consistent ? unused + spare : 0);
}

int64_t cilc_thread_allocated_bytes(void) {
    cilc_forbid_stop();
    int64_t bytes = allocated_by(&cilc_mutator);
    cilc_allow_stop();
    return bytes;
}

int64_t cilc_total_allocated_bytes(void) {
    static int64_t highest; // Other threads' figures are read on the fly, but the total must never fall.
    int64_t total = retired_bytes;
    const Mutator *mutator;
    LIST_FOREACH(mutator, &cilc_mutators, link) total += allocated_by(mutator);
    if (total > highest) highest = total;
    return highest;
}

void cilc_retire_allocator(Mutator *mutator) {
    retired_bytes += allocated_by(mutator);
}

// The thread may hold the cursor in a register, or have moved it past an object that has no header yet.
static void keep_rest_of_hole(Mutator *mutator) {
    uint8_t *rest = mutator->hole, *limit = mutator->block->limit;
    while (rest < limit && ((CilcObject *)rest)->table != 0) rest += object_size((CilcObject *)rest);
    mutator->hole = rest;
    mutator->next_hole = NULL;
    if (rest == limit) return;
    Block *block = block_of(rest);
    block->kept_from = (uint16_t)(rest - block_start(block));
    block->kept_to = (uint16_t)(limit - block_start(block));
}

void cilc_reclaim_buffers(void) {
    pinned_hole = (Range){0};
    EACH_BLOCK (block) block->kept_from = block->kept_to = 0;
    Mutator *mutator;
    LIST_FOREACH(mutator, &cilc_mutators, link) {
        set_spare(mutator, (Range){0});
        if (mutator->scan_from & STOPPED_BY_SIGNAL) {
            keep_rest_of_hole(mutator);
        } else {
            set_hole(mutator, (Range){0});
        }
    }
}
