// heap.c: reserving the heap, and keeping track of which blocks have room.
#include "runtime/gc/heap.h"

#include <malloc.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "runtime/debugger.h"
#include "runtime/fatal.h"

#define LARGEST_RESERVATION ((size_t)256 << 30)
#define SMALLEST_RESERVATION (32 * MB)
#define LARGEST_SPARE_COMMITMENT (32 * MB)

// A block with fewer free lines is not worth searching; one with few marked lines is as good as free to a thread.
enum { FEWEST_USEFUL_LINES = 8, MOST_SPARSE_LINES = BLOCK_LINES / 8 };

static_assert(REGION_BLOCKS == 64, "a word of a block set covers one region");

Heap cilc_heap;
Lock cilc_heap_lock;
uint8_t *cilc_cards;
uintptr_t cilc_card_mask;

static size_t committed;

static void *carve(uint8_t **next, size_t size) {
    *next += size;
    return *next - size;
}

static bool reserve(size_t size) {
    size_t lines = size / LINE_SIZE, mark_bytes = size / WORD_SIZE / 8, blocks = size / BLOCK_SIZE;
    uint8_t *space = cilc_pages_reserve(size + REGION_SIZE);
    if (!space) return false;
    uint8_t *tables =
        cilc_pages_reserve_zeroed(2 * lines + mark_bytes + blocks * sizeof(Block) + SET_COUNT * blocks / 8);
    if (!tables) {
        cilc_pages_unreserve(space, size + REGION_SIZE);
        return false;
    }
    cilc_heap.base = space + (-(uintptr_t)space & (REGION_SIZE - 1));
    cilc_heap.reserved = size;
    cilc_cards = carve(&tables, lines);
    cilc_card_mask = lines - 1;
    cilc_heap.lines = carve(&tables, lines);
    cilc_heap.marks = carve(&tables, mark_bytes);
    cilc_heap.blocks = carve(&tables, blocks * sizeof(Block));
    for (int set = 0; set < SET_COUNT; set++) cilc_heap.sets[set].bits = carve(&tables, blocks / 8);
    return true;
}

// Under a limit on address space, at least two fifths of it are left for stacks, malloc and libraries. An arena of
// malloc's for each thread, at 64 MB apiece, would soon take all that.
void cilc_heap_initialize(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    if (limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
    for (size_t size = LARGEST_RESERVATION; size >= SMALLEST_RESERVATION; size /= 2) {
        if (size <= limit.rlim_cur / 5 * 3 && reserve(size)) return;
    }
    cilc_fatal("Cannot reserve address space for the heap.");
}

static size_t region_count(void) {
    return cilc_heap.block_count / REGION_BLOCKS;
}

static void add_to_set(BlockSet set, size_t index) {
    cilc_heap.sets[set].bits[index / 64] |= (uint64_t)1 << (index % 64);
    if (index / 64 < cilc_heap.sets[set].first_word) cilc_heap.sets[set].first_word = index / 64;
}

static void remove_from_set(BlockSet set, size_t index) {
    cilc_heap.sets[set].bits[index / 64] &= ~((uint64_t)1 << (index % 64));
}

// The first index from `from` that is in the set, or with `absent` is not. It is block_count if there is none.
static size_t search_set(BlockSet set, size_t from, bool absent) {
    uint64_t mask = ~(uint64_t)0 << (from % 64);
    for (size_t word = from / 64; word < region_count(); word++, mask = ~(uint64_t)0) {
        uint64_t bits = cilc_heap.sets[set].bits[word];
        bits = (absent ? ~bits : bits) & mask;
        if (bits) return word * 64 + (size_t)__builtin_ctzll(bits);
    }
    return cilc_heap.block_count;
}

static size_t first_in_set(BlockSet set) {
    size_t index = search_set(set, cilc_heap.sets[set].first_word * 64, false);
    cilc_heap.sets[set].first_word = index / 64;
    return index;
}

// It commits a little more, since each call to the kernel must wait for any page that is being prefaulted.
bool cilc_heap_commit(size_t size) {
    if (size <= committed) return true;
    size_t spare = MIN(size / 4, LARGEST_SPARE_COMMITMENT) & -(size_t)REGION_SIZE;
    size = MIN(size + spare, cilc_heap.reserved);
    if (!cilc_pages_commit(cilc_heap.base + committed, size - committed)) return false;
    committed = size;
    if (&cilc_debugger_support) cilc_debugger_support.dump_heap_tables(size);
    return true;
}

// The first region has small pages, so that a small program stays small.
static bool grow_to(size_t block_count) {
    size_t old_size = cilc_heap.block_count * BLOCK_SIZE;
    size_t size = (block_count * BLOCK_SIZE + REGION_SIZE - 1) & -(size_t)REGION_SIZE;
    if (size > cilc_heap.reserved) return false;
    if (old_size <= REGION_SIZE && size > REGION_SIZE) {
        cilc_pages_prefer_huge(cilc_heap.base + REGION_SIZE, cilc_heap.reserved - REGION_SIZE);
    }
    if (!cilc_heap_commit(size)) return false;
    for (size_t index = cilc_heap.block_count; index < size / BLOCK_SIZE; index++) add_to_set(SET_FREE, index);
    cilc_heap.block_count = size / BLOCK_SIZE;
    return true;
}

Block *cilc_take_block(BlockSet set) {
    size_t index = first_in_set(set);
    if (index == cilc_heap.block_count) return NULL;
    remove_from_set(set, index);
    return &cilc_heap.blocks[index];
}

// The run may reach past the committed blocks.
static size_t find_free_run(size_t count) {
    size_t start = first_in_set(SET_FREE);
    while (count > 1 && start < cilc_heap.block_count) {
        size_t end = search_set(SET_FREE, start, true);
        if (end - start >= count || end == cilc_heap.block_count) break;
        start = search_set(SET_FREE, end, false);
    }
    return start;
}

Block *cilc_take_free_blocks(size_t count, BlockKind kind, size_t most_taken) {
    if (cilc_heap.taken_blocks + count > most_taken) return NULL;
    size_t start = find_free_run(count);
    if (start + count > cilc_heap.block_count && !grow_to(start + count)) return NULL;

    Block *run = &cilc_heap.blocks[start];
    for (size_t i = 0; i < count; i++) {
        remove_from_set(SET_FREE, start + i);
        run[i].kind = i == 0 ? kind : BLOCK_LARGE_TAIL;
        run[i].span = (uint32_t)i;
    }
    if (kind == BLOCK_LARGE) {
        run->span = (uint32_t)count;
        cilc_heap.large_blocks += count;
    }
    cilc_heap.taken_blocks += count;
    return run;
}

void cilc_withdraw_block(Block *block) {
    for (BlockSet set = SET_SPARSE; set < SET_COUNT; set++) remove_from_set(set, block_index(block));
}

static void free_block(Block *block) {
    *block = (Block){.used = true};
    add_to_set(SET_FREE, block_index(block));
    cilc_heap.taken_blocks--;
}

void cilc_free_large_blocks(Block *block) {
    size_t count = block->span;
    for (size_t i = 0; i < count; i++) free_block(&block[i]);
    cilc_heap.large_blocks -= count;
}

static uint16_t count_marked_lines(const Block *block) {
    const uint8_t *lines = block_lines(block);
    uint16_t count = 0;
    for (size_t line = 0; line < BLOCK_LINES; line++) count += lines[line];
    return count;
}

// A free block's cards stay dirty: they are never scanned, and the barrier is quickest on a card that is dirty already.
void cilc_sweep_small_block(Block *block) {
    uint16_t marked = count_marked_lines(block);
    cilc_heap.marked_lines += (size_t)marked - block->marked_lines;
    block->marked_lines = marked;
    block->young = block->kept_to != 0;
    block->evacuate = block->filled = false;
    if (marked == 0 && !block->young) {
        free_block(block);
        return;
    }
    memset(card_of(block_start(block)), 0, BLOCK_LINES);
    if (block->young || BLOCK_LINES - marked < FEWEST_USEFUL_LINES) return;
    add_to_set(block->pinned ? SET_PINNED : marked <= MOST_SPARSE_LINES ? SET_SPARSE : SET_HOLED, block_index(block));
}

Range cilc_find_hole(const Block *block, const uint8_t *from) {
    uint8_t *start = block_start(block);
    const uint8_t *lines = block_lines(block);
    size_t line = (size_t)(from - start) / LINE_SIZE;
    const uint8_t *first = memchr(lines + line, 0, BLOCK_LINES - line);
    if (!first) return (Range){0};
    const uint8_t *last = memchr(first, 1, (size_t)(lines + BLOCK_LINES - first));
    return (Range){start + (first - lines) * LINE_SIZE, start + (last ? last - lines : BLOCK_LINES) * LINE_SIZE};
}

static size_t count_used(const Block *blocks, size_t count) {
    size_t used = 0;
    for (size_t i = 0; i < count; i++) used += blocks[i].used;
    return used;
}

size_t cilc_heap_resident_bytes(void) {
    size_t blocks = 0;
    EACH_BLOCK (block) blocks += block->used || block->kind != BLOCK_FREE;
    return blocks * BLOCK_SIZE;
}

// Only whole regions go, so that huge pages stay whole.
void cilc_heap_trim(size_t keep) {
    size_t spare = cilc_heap_resident_bytes() - cilc_heap.taken_blocks * BLOCK_SIZE;
    size_t size = cilc_heap.block_count * BLOCK_SIZE;
    if (spare >= keep + REGION_SIZE) cilc_pages_discard(cilc_heap.base + size, committed - size); // Prefaulted in vain.
    for (size_t region = region_count(); region-- > 0 && spare >= keep + REGION_SIZE;) {
        Block *blocks = &cilc_heap.blocks[region * REGION_BLOCKS];
        if (cilc_heap.sets[SET_FREE].bits[region] != ~(uint64_t)0) continue;
        size_t used = count_used(blocks, REGION_BLOCKS);
        if (used == 0) continue;
        cilc_pages_discard(block_start(blocks), REGION_SIZE);
        cilc_pages_discard(block_marks(blocks), REGION_SIZE / WORD_SIZE / 8);
        cilc_pages_discard(block_lines(blocks), REGION_SIZE / LINE_SIZE);
        cilc_pages_discard(card_of(block_start(blocks)), REGION_SIZE / LINE_SIZE);
        memset(blocks, 0, REGION_BLOCKS * sizeof(Block));
        spare -= used * BLOCK_SIZE;
    }
}
