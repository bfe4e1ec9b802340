// heap.h: the heap's blocks and lines, and the tables beside them.
//
// An object is old exactly when its mark bit is set, and between collections a line is marked exactly when an old
// object touches it. A run of unmarked lines is a hole. In a young block every hole is zeroed and filled from its
// start, so its objects can be found by walking up to the first zero header.
#pragma once
#include "runtime/abi/calls.h"
#include "runtime/gc/pages.h"
#include "runtime/threads/lock.h"

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)

enum {
    WORD_SIZE = 8,
    LINE_SIZE = 1 << CILC_CARD_SHIFT, // Cards and lines coincide.
    BLOCK_SIZE = 32 << 10,
    REGION_SIZE = 2 << 20, // A huge page: the unit in which the heap grows and shrinks.
    BLOCK_LINES = BLOCK_SIZE / LINE_SIZE,
    BLOCK_MARK_WORDS = BLOCK_SIZE / WORD_SIZE / 64,
    REGION_BLOCKS = REGION_SIZE / BLOCK_SIZE,

    MEDIUM_OBJECT = 2 * LINE_SIZE, // A bigger one does not make an allocator leave its hole.
    LARGE_OBJECT = BLOCK_SIZE / 2, // A bigger one gets a run of blocks, unless it fits the thread's hole.
};

typedef enum { BLOCK_FREE, BLOCK_SMALL, BLOCK_LARGE, BLOCK_LARGE_TAIL } BlockKind;

typedef struct {
    uint8_t kind;
    bool young;    // Threads have allocated in it since the last collection.
    bool evacuate; // This collection moves its unmarked objects out.
    bool filled;   // This collection has moved objects into it.
    bool pinned;   // It holds arrays that must never move.
    bool used;     // Its memory is resident, and not known to be zero.
    uint16_t marked_lines;
    // If kept_to is not 0, the range that a thread stopped by signal keeps, and the block's only young part.
    uint16_t kept_from, kept_to;
    union {
        uint32_t live_bytes; // Small. Parallel marking may lose some, so it only guides defragmentation.
        uint32_t span;       // Large: the blocks in the run. Tail: how far back the run begins.
    };
    uint32_t start_map; // For roots.c.
} Block;

// The blocks that have room and no owner.
typedef enum { SET_FREE, SET_SPARSE, SET_HOLED, SET_PINNED, SET_COUNT } BlockSet;

typedef struct {
    uint8_t *base;
    size_t reserved; // A power of two.
    uint64_t *marks; // A bit for each word.
    uint8_t *lines;
    Block *blocks;
    size_t block_count;  // Those that the heap has grown to.
    size_t taken_blocks; // Those that are not free.
    size_t marked_lines; // In small blocks, as of the last collection.
    size_t large_blocks;
    struct {
        uint64_t *bits;
        size_t first_word; // No earlier word has a bit set.
    } sets[SET_COUNT];
} Heap;

typedef struct {
    uint8_t *start, *end;
} Range;

extern Heap cilc_heap __attribute__((visibility("hidden")));

// Guards the heap's tables and all weak state. A collection holds it throughout, so its holder is never stopped.
extern Lock cilc_heap_lock __attribute__((visibility("hidden")));

void cilc_heap_initialize(void);

// Gives the lowest block of the set, or NULL.
Block *cilc_take_block(BlockSet set);

// Makes at least the first `size` bytes of the reservation writable.
bool cilc_heap_commit(size_t size);

// Gives the lowest run of free blocks, or NULL if there is none or more than `most_taken` blocks would be taken.
Block *cilc_take_free_blocks(size_t count, BlockKind kind, size_t most_taken);

// Takes a block out of whichever set it is in.
void cilc_withdraw_block(Block *block);

// Counts the lines of a small block that has been collected, and puts it in the set that fits.
void cilc_sweep_small_block(Block *block);
void cilc_free_large_blocks(Block *block);

// The first hole at or after a line boundary, in the block of `from`. It is empty if there is none.
Range cilc_find_hole(const Block *block, const uint8_t *from);

// Returns free memory to the system, highest first, until no more than `keep` bytes of it are resident.
void cilc_heap_trim(size_t keep);
size_t cilc_heap_resident_bytes(void);

static inline size_t heap_offset(const void *address) {
    return (uintptr_t)address - (uintptr_t)cilc_heap.base;
}

static inline bool heap_contains(const void *address) {
    return heap_offset(address) < cilc_heap.block_count * BLOCK_SIZE;
}

static inline Block *block_of(const void *address) {
    return &cilc_heap.blocks[heap_offset(address) / BLOCK_SIZE];
}

static inline size_t block_index(const Block *block) {
    return (size_t)(block - cilc_heap.blocks);
}

static inline uint8_t *block_start(const Block *block) {
    return cilc_heap.base + block_index(block) * BLOCK_SIZE;
}

static inline uint8_t *block_lines(const Block *block) {
    return &cilc_heap.lines[block_index(block) * BLOCK_LINES];
}

static inline uint64_t *block_marks(const Block *block) {
    return &cilc_heap.marks[block_index(block) * BLOCK_MARK_WORDS];
}

static inline uint8_t *card_of(const void *address) {
    return cilc_cards + (((uintptr_t)address >> CILC_CARD_SHIFT) & cilc_card_mask);
}

// The object of a large block or of its tail.
static inline CilcObject *large_object_of(const Block *block) {
    return (CilcObject *)block_start(block->kind == BLOCK_LARGE_TAIL ? block - block->span : block);
}

static inline bool is_marked(const void *object) {
    size_t word = heap_offset(object) / WORD_SIZE;
    return (cilc_heap.marks[word / 64] >> (word % 64)) & 1;
}

static inline size_t object_size_by(const CilcMethodTable *table, const CilcObject *object) {
    if (!(table->flags & CILC_TABLE_HAS_COMPONENT_SIZE)) return cilc_object_size(table->base_size);
    return cilc_array_size(table->base_size, table->flags & CILC_TABLE_COMPONENT_SIZE_MASK,
                           ((const CilcArray *)object)->length);
}

static inline size_t object_size(const CilcObject *object) {
    return object_size_by(cilc_table_of(object), object);
}

// In a block's bitmap of words: the first bit set at or after `word`, or -1; and the last one at or before it, or -1.
static inline ptrdiff_t next_bit(const uint64_t *bits, size_t word) {
    uint64_t mask = ~(uint64_t)0 << (word % 64);
    for (size_t i = word / 64; i < BLOCK_MARK_WORDS; i++, mask = ~(uint64_t)0) {
        uint64_t found = __atomic_load_n(&bits[i], __ATOMIC_ACQUIRE) & mask;
        if (found) return (ptrdiff_t)i * 64 + __builtin_ctzll(found);
    }
    return -1;
}

static inline ptrdiff_t previous_bit(const uint64_t *bits, size_t word) {
    uint64_t mask = ~(uint64_t)0 >> (63 - word % 64);
    for (ptrdiff_t i = (ptrdiff_t)(word / 64); i >= 0; i--, mask = ~(uint64_t)0) {
        uint64_t found = __atomic_load_n(&bits[i], __ATOMIC_ACQUIRE) & mask;
        if (found) return i * 64 + 63 - __builtin_clzll(found);
    }
    return -1;
}

#define EACH_BLOCK(block)                                                                                              \
    for (Block *block = cilc_heap.blocks; block < cilc_heap.blocks + cilc_heap.block_count; block++)
