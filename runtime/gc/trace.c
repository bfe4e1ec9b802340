// trace.c: the collector's inner loop.
//
// The work stack holds slots whose targets were unmarked when last seen, so an object is touched only once, after a
// prefetch. The loop is compiled twice: with plain accesses, and with atomic ones for when helpers have joined.
#include "runtime/gc/trace.h"

#include <string.h>

#include "runtime/gc/references.h"
#include "runtime/gc/workers.h"

// The low bits of a work item.
enum {
    WORK_SLOT = 0,
    WORK_SLICE = 1, // The address from which a large object is still to be scanned.
    WORK_CARDS = 2, // The address of a block with dirty cards.
    WORK_TAG_MASK = 3,
};

// A moved object's header is its new address plus FORWARDED. While one worker decides, it is FORWARDED alone.
enum { FORWARDED = 1, CLAIMED = FORWARDED };

enum {
    SLICE_SIZE = 4 << 10,
    LARGEST_MOVED = 8 << 10,
    QUEUE_SIZE = 8,
    NEARBY = 512,            // An object this close to the last one is in the cache already, or on its way.
    ITEMS_PER_ROUND = 256,   // Between looks at whether another worker is idle.
    ROUNDS_BEFORE_HELP = 32, // Less work than this is done before a helper would wake.
};

typedef uint64_t __attribute__((may_alias)) Header;

typedef struct {
    uint8_t *cursor, *limit;
    uint8_t *start; // Lines are marked from here when the hole is left.
} CopySpace;

typedef struct {
    WordStack work;
    CopySpace small, medium;
    TraceTotals totals;
} __attribute__((aligned(128))) Tracer;

// What the loop keeps in registers. Its address never escapes.
typedef struct {
    uintptr_t *top, *end;
    uintptr_t base;
    size_t reserved;
    uint64_t *marks;
    Tracer *tracer;
} Loop;

static Tracer tracers[MOST_WORKERS];
static SpinLock block_lock;
static bool may_fill_holes, out_of_room;
static size_t most_taken;

ALWAYS_INLINE Loop open_loop(Tracer *tracer) {
    WordStack *work = &tracer->work;
    return (Loop){work->words + work->count, work->words + work->capacity,
                  (uintptr_t)cilc_heap.base, cilc_heap.reserved,
                  cilc_heap.marks,           tracer};
}

ALWAYS_INLINE void close_loop(const Loop *loop) {
    loop->tracer->work.count = (size_t)(loop->top - loop->tracer->work.words);
}

ALWAYS_INLINE void push(Loop *loop, uintptr_t item) {
    if (__builtin_expect(loop->top == loop->end, false)) {
        WordStack *work = &loop->tracer->work;
        close_loop(loop);
        cilc_words_reserve(work, 1);
        loop->top = work->words + work->count;
        loop->end = work->words + work->capacity;
    }
    *loop->top++ = item;
}

ALWAYS_INLINE uint64_t *mark_word(const Loop *loop, size_t offset) {
    return &loop->marks[offset / WORD_SIZE / 64];
}

ALWAYS_INLINE uint64_t mark_bit(size_t offset) {
    return (uint64_t)1 << (offset / WORD_SIZE % 64);
}

ALWAYS_INLINE bool has_mark(const Loop *loop, size_t offset) {
    return __atomic_load_n(mark_word(loop, offset), __ATOMIC_ACQUIRE) & mark_bit(offset);
}

// Says whether this call was the one that set it.
ALWAYS_INLINE bool set_mark(const Loop *loop, size_t offset, bool shared) {
    uint64_t *word = mark_word(loop, offset), bit = mark_bit(offset);
    if (shared) return !(__atomic_fetch_or(word, bit, __ATOMIC_ACQ_REL) & bit);
    __atomic_store_n(word, *word | bit, __ATOMIC_RELEASE);
    return true;
}

ALWAYS_INLINE void push_if_unmarked(void *context, CilcObject **slot) {
    Loop *loop = context;
    size_t offset = (uintptr_t)__atomic_load_n(slot, __ATOMIC_RELAXED) - loop->base;
    if (offset < loop->reserved && !has_mark(loop, offset)) push(loop, (uintptr_t)slot);
}

ALWAYS_INLINE Header settled_header(const CilcObject *object) {
    Header header = __atomic_load_n((const Header *)object, __ATOMIC_ACQUIRE);
    for (uint32_t attempts = 0; __builtin_expect(header == CLAIMED, false); attempts++) {
        cilc_back_off(attempts);
        header = __atomic_load_n((const Header *)object, __ATOMIC_ACQUIRE);
    }
    return header;
}

ALWAYS_INLINE const CilcMethodTable *table_in(Header header) {
    return (const CilcMethodTable *)((uintptr_t)cilc_type_base + (uint32_t)header);
}

ALWAYS_INLINE void mark_lines(size_t offset, size_t size) {
    uint8_t *first = &cilc_heap.lines[offset / LINE_SIZE], *last = &cilc_heap.lines[(offset + size - 1) / LINE_SIZE];
    *first = *last = 1;
    if (last - first > 1) memset(first, 1, (size_t)(last - first));
    uint32_t *live = &cilc_heap.blocks[offset / BLOCK_SIZE].live_bytes;
    __atomic_store_n(live, __atomic_load_n(live, __ATOMIC_RELAXED) + (uint32_t)size, __ATOMIC_RELAXED);
}

static void leave_hole(Tracer *tracer, CopySpace *space) {
    size_t size = (size_t)(space->cursor - space->start);
    if (size != 0) mark_lines(heap_offset(space->start), size);
    tracer->totals.moved_bytes += size;
    *space = (CopySpace){0};
}

static Block *take_copy_block(bool with_holes) {
    cilc_spin_lock(&block_lock);
    Block *block = with_holes ? cilc_take_block(SET_HOLED) : NULL;
    if (!block && with_holes) block = cilc_take_block(SET_SPARSE);
    if (!block) block = cilc_take_free_blocks(1, BLOCK_SMALL, most_taken);
    if (block) block->filled = block->used = true;
    if (!block && with_holes == may_fill_holes) __atomic_store_n(&out_of_room, true, __ATOMIC_RELAXED);
    cilc_spin_unlock(&block_lock);
    return block;
}

// Room for a copy that misses the current hole, or NULL, in which case the object stays where it is.
__attribute__((noinline)) static uint8_t *find_copy_room(Tracer *tracer, size_t size) {
    bool is_small = size <= MEDIUM_OBJECT;
    CopySpace *space = is_small ? &tracer->small : &tracer->medium;
    while ((size_t)(space->limit - space->cursor) < size) {
        Range hole = space->limit ? cilc_find_hole(block_of(space->limit - 1), space->limit) : (Range){0};
        leave_hole(tracer, space);
        if (!hole.start) {
            if (__atomic_load_n(&out_of_room, __ATOMIC_RELAXED)) return NULL;
            Block *block = take_copy_block(is_small && may_fill_holes);
            if (!block) return NULL;
            hole = cilc_find_hole(block, block_start(block));
        }
        *space = (CopySpace){hole.start, hole.end, hole.start};
    }
    space->cursor += size;
    return space->cursor - size;
}

// No object is smaller than two words, and a short loop beats a call.
ALWAYS_INLINE CilcObject *try_copy(Tracer *tracer, const CilcObject *object, Header header, size_t size) {
    uint8_t *copy = tracer->small.cursor;
    if (__builtin_expect(size <= (size_t)(tracer->small.limit - copy), true)) {
        tracer->small.cursor = copy + size;
    } else if (!(copy = find_copy_room(tracer, size))) {
        return NULL;
    }
    const uint8_t *from = (const uint8_t *)object;
    if (size <= 32) {
        memcpy(copy, from, 16);
        memcpy(copy + size - 16, from + size - 16, 16);
    } else if (size <= 64) {
        memcpy(copy, from, 32);
        memcpy(copy + size - 32, from + size - 32, 32);
    } else {
        memcpy(copy, from, size);
    }
    *(Header *)copy = header;
    return (CilcObject *)copy;
}

ALWAYS_INLINE void scan_object(Loop *loop, CilcObject *object, const CilcMethodTable *table, size_t size) {
    loop->tracer->totals.surviving_bytes += size;
    if (!(table->flags & CILC_TABLE_HAS_REFERENCES)) return;
    if (size > BLOCK_SIZE) {
        push(loop, (uintptr_t)object | WORK_SLICE);
    } else {
        visit_references(object, table, whole_object(object, size), push_if_unmarked, loop);
    }
}

ALWAYS_INLINE void keep_in_place(Loop *loop, CilcObject *object, const CilcMethodTable *table, size_t size) {
    size_t offset = (uintptr_t)object - loop->base;
    if (cilc_heap.blocks[offset / BLOCK_SIZE].kind == BLOCK_SMALL) mark_lines(offset, size);
    scan_object(loop, object, table, size);
}

// Another worker may have marked the object and given its header back since that was read, hence the second look.
ALWAYS_INLINE bool claim(const Loop *loop, CilcObject *object, Header header) {
    Header seen = header;
    if (!__atomic_compare_exchange_n((Header *)object, &seen, CLAIMED, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
        return false;
    }
    if (!has_mark(loop, (uintptr_t)object - loop->base)) return true;
    __atomic_store_n((Header *)object, header, __ATOMIC_RELEASE);
    return false;
}

// A copy is marked before anyone can learn its address, and nobody else marks in the block that it is in.
ALWAYS_INLINE void evacuate(Loop *loop, CilcObject **slot, CilcObject *object, Header header, size_t size,
                            bool shared) {
    CilcObject *copy = try_copy(loop->tracer, object, header, size);
    if (copy) {
        set_mark(loop, (uintptr_t)copy - loop->base, false);
        __atomic_store_n((Header *)object, (uintptr_t)copy + FORWARDED, __ATOMIC_RELEASE);
        __atomic_store_n(slot, copy, __ATOMIC_RELEASE);
        scan_object(loop, copy, table_in(header), size);
    } else {
        set_mark(loop, (uintptr_t)object - loop->base, shared);
        __atomic_store_n((Header *)object, header, __ATOMIC_RELEASE);
        keep_in_place(loop, object, table_in(header), size);
    }
}

ALWAYS_INLINE void trace_slot(Loop *loop, CilcObject **slot, bool shared) {
    CilcObject *object = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    size_t offset = (uintptr_t)object - loop->base;
    while (!has_mark(loop, offset)) {
        Header header = shared ? settled_header(object) : *(Header *)object;
        if (header & FORWARDED) {
            __atomic_store_n(slot, (CilcObject *)(header - FORWARDED), __ATOMIC_RELEASE);
            return;
        }
        size_t size = object_size_by(table_in(header), object);
        if (!cilc_heap.blocks[offset / BLOCK_SIZE].evacuate || size > LARGEST_MOVED) {
            if (set_mark(loop, offset, shared)) keep_in_place(loop, object, table_in(header), size);
            return;
        }
        if (!shared || claim(loop, object, header)) {
            evacuate(loop, slot, object, header, size, shared);
            return;
        }
    }
}

// Scans the part of a marked object that is in the range, and gives the object's end.
static uint8_t *scan_part(Tracer *tracer, CilcObject *object, Range range) {
    const CilcMethodTable *table = table_in(settled_header(object));
    uint8_t *end = (uint8_t *)object + object_size_by(table, object);
    if (end > range.start && (table->flags & CILC_TABLE_HAS_REFERENCES)) {
        Loop loop = open_loop(tracer);
        visit_references(object, table, range, push_if_unmarked, &loop);
        close_loop(&loop);
    }
    return end;
}

// The rest goes under this slice's slots, where an idle worker is given it first.
static void scan_slice(Tracer *tracer, uint8_t *from) {
    CilcObject *object = large_object_of(block_of(from));
    uint8_t *to = from + SLICE_SIZE;
    if (to < (uint8_t *)object + object_size(object)) cilc_words_push(&tracer->work, (uintptr_t)to | WORK_SLICE);
    scan_part(tracer, object, (Range){from, to});
}

static void scan_marked_objects(Tracer *tracer, const Block *block, Range range) {
    uint8_t *start = block_start(block);
    const uint64_t *marks = block_marks(block);
    size_t first_word = (size_t)(range.start - start) / WORD_SIZE;
    ptrdiff_t word = previous_bit(marks, first_word);
    if (word < 0) word = next_bit(marks, first_word);
    while (word >= 0 && start + word * WORD_SIZE < range.end) {
        scan_part(tracer, (CilcObject *)(start + word * WORD_SIZE), range);
        word = next_bit(marks, (size_t)word + 1);
    }
}

static void scan_cards(Tracer *tracer, uint8_t *start) {
    const Block *block = block_of(start);
    uint8_t *cards = card_of(start);
    Range runs[BLOCK_LINES / 2];
    size_t run_count = 0;
    // Dirty cards are scattered, so their memory is asked for all at once, before any is read.
    for (uint8_t *card = cards; (card = memchr(card, 1, (size_t)(cards + BLOCK_LINES - card)));) {
        uint8_t *from = start + (card - cards) * LINE_SIZE;
        while (card < cards + BLOCK_LINES && *card) *card++ = 0;
        runs[run_count++] = (Range){from, start + (card - cards) * LINE_SIZE};
        __builtin_prefetch(from - WORD_SIZE);
        __builtin_prefetch(from);
        __builtin_prefetch(from + LINE_SIZE / 2);
    }
    for (size_t i = 0; i < run_count; i++) {
        if (block->kind == BLOCK_SMALL) {
            scan_marked_objects(tracer, block, runs[i]);
        } else {
            scan_part(tracer, large_object_of(block), runs[i]);
        }
    }
}

__attribute__((noinline)) static void scan_item(Tracer *tracer, uintptr_t item) {
    uint8_t *address = (uint8_t *)(item & ~(uintptr_t)WORK_TAG_MASK);
    if ((item & WORK_TAG_MASK) == WORK_SLICE) {
        scan_slice(tracer, address);
    } else {
        scan_cards(tracer, address);
    }
}

// Takes a bounded number of items from the stack. Slots with distant targets wait in a queue while those are fetched.
ALWAYS_INLINE void run_round(Tracer *tracer, bool shared) {
    Loop loop = open_loop(tracer);
    CilcObject **queue[QUEUE_SIZE];
    uint32_t head = 0, tail = 0;
    uintptr_t last = 0;
    for (uint32_t items = 0;;) {
        CilcObject **slot;
        if (loop.top != tracer->work.words && items < ITEMS_PER_ROUND && tail - head < QUEUE_SIZE) {
            uintptr_t item = *--loop.top;
            items++;
            if (__builtin_expect(item & WORK_TAG_MASK, WORK_SLOT)) {
                close_loop(&loop);
                scan_item(tracer, item);
                loop = open_loop(tracer);
                continue;
            }
            slot = (CilcObject **)item;
            if ((uintptr_t)*slot - last + NEARBY > (uintptr_t)2 * NEARBY) {
                __builtin_prefetch(*slot);
                queue[tail++ % QUEUE_SIZE] = slot;
                continue;
            }
        } else if (head != tail) {
            slot = queue[head++ % QUEUE_SIZE];
        } else {
            break;
        }
        last = (uintptr_t)*slot;
        trace_slot(&loop, slot, shared);
    }
    close_loop(&loop);
}

static void trace_together(uint32_t worker) {
    Tracer *tracer = &tracers[worker];
    while (cilc_find_work(&tracer->work, worker == 0 && tracer->work.count > 0)) {
        while (tracer->work.count > 0) {
            run_round(tracer, true);
            cilc_share_work(&tracer->work);
        }
        cilc_finish_work();
    }
}

void cilc_trace_drain(void) {
    Tracer *tracer = &tracers[0];
    for (uint32_t rounds = 1; tracer->work.count > 0; rounds++) {
        if (rounds == ROUNDS_BEFORE_HELP && cilc_call_helpers(trace_together)) {
            trace_together(0);
        } else {
            run_round(tracer, false);
        }
    }
}

bool cilc_trace_pin(CilcObject *object) {
    if (!heap_contains(object) || is_marked(object)) return false;
    Loop loop = open_loop(&tracers[0]);
    set_mark(&loop, heap_offset(object), false);
    keep_in_place(&loop, object, cilc_table_of(object), object_size(object));
    close_loop(&loop);
    return true;
}

void cilc_trace_slot(CilcObject **slot) {
    if (heap_contains(*slot) && !is_marked(*slot)) cilc_words_push(&tracers[0].work, (uintptr_t)slot);
}

// New objects dirty the cards of the holes that they are in, where no old object is.
static void clean_cards_of_holes(uint8_t *restrict cards, const uint8_t *restrict lines) {
    for (size_t i = 0; i < BLOCK_LINES; i++) cards[i] &= lines[i];
}

void cilc_trace_dirty_cards(Block *block) {
    uint8_t *start = block_start(block);
    if (block->kind == BLOCK_SMALL && block->young) clean_cards_of_holes(card_of(start), block_lines(block));
    if (memchr(card_of(start), 1, BLOCK_LINES)) cilc_words_push(&tracers[0].work, (uintptr_t)start | WORK_CARDS);
}

CilcObject *cilc_survivor(CilcObject *object) {
    if (!heap_contains(object) || is_marked(object)) return object;
    Header header = *(Header *)object;
    return header & FORWARDED ? (CilcObject *)(header - FORWARDED) : NULL;
}

void cilc_trace_begin(bool fill_holes, size_t most_taken_blocks) {
    may_fill_holes = fill_holes;
    most_taken = most_taken_blocks;
    out_of_room = false;
}

TraceTotals cilc_trace_end(void) {
    TraceTotals totals = {0};
    for (Tracer *tracer = tracers; tracer < tracers + MOST_WORKERS; tracer++) {
        leave_hole(tracer, &tracer->small);
        leave_hole(tracer, &tracer->medium);
        totals.surviving_bytes += tracer->totals.surviving_bytes;
        totals.moved_bytes += tracer->totals.moved_bytes;
        tracer->totals = (TraceTotals){0};
        cilc_words_shrink(&tracer->work);
    }
    return totals;
}
