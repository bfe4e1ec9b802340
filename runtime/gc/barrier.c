// barrier.c: storing references.
//
// The store comes before the card, and the value stays in a register until the card is dirty: a collection in between
// then finds the value as a root and makes it old.
#include <emmintrin.h>
#include <string.h>

#include "runtime/gc/heap.h"
#include "runtime/threads/mutator.h"

// As much as is moved while collections wait.
enum { MOVE_BATCH = 16 << 10 };

// Being volatile keeps loops over these from becoming memmove or memset, which may split a reference.
typedef volatile uintptr_t Word;
typedef volatile __m128i_u WordPair;

static inline void dirty_card(const void *slot) {
    volatile uint8_t *card = card_of(slot);
    if (!*card) *card = 1;
}

static inline void record_store(CilcObject **slot, const CilcObject *value) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    dirty_card(slot);
    cilc_keep_alive(value);
}

void cilc_write_reference(CilcObject **slot, CilcObject *value) {
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    record_store(slot, value);
}

CilcObject *cilc_exchange_reference(CilcObject **slot, CilcObject *value) {
    CilcObject *previous = __atomic_exchange_n(slot, value, __ATOMIC_SEQ_CST);
    record_store(slot, value);
    return previous;
}

CilcObject *cilc_compare_exchange_reference(CilcObject **slot, CilcObject *value, CilcObject *expected) {
    if (__atomic_compare_exchange_n(slot, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        record_store(slot, value);
    }
    return expected;
}

static inline void copy_upwards(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = 0;
    for (; done + 2 * sizeof(WordPair) <= size; done += 2 * sizeof(WordPair)) {
        __m128i first = ((const WordPair *)(from + done))[0], second = ((const WordPair *)(from + done))[1];
        ((WordPair *)(to + done))[0] = first;
        ((WordPair *)(to + done))[1] = second;
    }
    for (; done < size; done += sizeof(Word)) *(Word *)(to + done) = *(const Word *)(from + done);
}

static inline void copy_downwards(uint8_t *to, const uint8_t *from, size_t size) {
    for (; size >= sizeof(WordPair); size -= sizeof(WordPair)) {
        ((WordPair *)(to + size))[-1] = ((const WordPair *)(from + size))[-1];
    }
    if (size != 0) *(Word *)to = *(const Word *)from;
}

static inline void move_batch(uint8_t *to, const uint8_t *from, size_t size, bool upwards) {
    cilc_forbid_stop();
    cilc_keep_alive(to);
    cilc_keep_alive(from);
    if (upwards) {
        copy_upwards(to, from, size);
    } else {
        copy_downwards(to, from, size);
    }
    if (heap_contains(to)) {
        for (uint8_t *line = to - (uintptr_t)to % LINE_SIZE; line < to + size; line += LINE_SIZE) dirty_card(line);
    }
    cilc_allow_stop();
}

__attribute__((noinline)) static void move_in_batches(uint8_t *to, const uint8_t *from, size_t size, bool upwards) {
    for (size_t done = 0; done < size; done += MOVE_BATCH) {
        size_t batch = size - done < MOVE_BATCH ? size - done : MOVE_BATCH;
        size_t offset = upwards ? done : size - done - batch;
        move_batch(to + offset, from + offset, batch, upwards);
    }
    cilc_keep_alive(to);
    cilc_keep_alive(from);
}

// Most calls copy one struct, and take a path that saves no register.
void cilc_move_references(void *destination, const void *source, size_t size) {
    bool upwards = (uintptr_t)destination - (uintptr_t)source >= size;
    if (upwards && size <= MOVE_BATCH) {
        move_batch(destination, source, size, true);
    } else {
        move_in_batches(destination, source, size, upwards);
    }
}

void cilc_clear_references(void *destination, size_t size) {
    uint8_t *start = destination;
    size_t done = 0;
    for (; done + 2 * sizeof(WordPair) <= size; done += 2 * sizeof(WordPair)) {
        ((WordPair *)(start + done))[0] = _mm_setzero_si128();
        ((WordPair *)(start + done))[1] = _mm_setzero_si128();
    }
    for (; done < size; done += sizeof(Word)) *(Word *)(start + done) = 0;
    cilc_keep_alive(destination);
}

void cilc_move_bytes(void *destination, const void *source, size_t size) {
    memmove(destination, source, size);
    cilc_keep_alive(destination);
    cilc_keep_alive(source);
}
