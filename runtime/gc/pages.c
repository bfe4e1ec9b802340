// pages.c: the system calls behind the heap and the collector's tables.
#include "runtime/gc/pages.h"

#include <sys/mman.h>

#include "runtime/fatal.h"

enum { FIRST_CAPACITY = 4096, RETAINED_CAPACITY = 32768 };

static void *map(size_t size, int protection) {
    void *start = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

// gdb's core files would otherwise hold all of a reservation.
void *cilc_pages_reserve(size_t size) {
    void *start = map(size, PROT_NONE);
    if (start) madvise(start, size, MADV_DONTDUMP);
    return start;
}

void *cilc_pages_reserve_zeroed(size_t size) {
    void *start = map(size, PROT_READ | PROT_WRITE);
    if (!start) return NULL;
    madvise(start, size, MADV_DONTDUMP);
    madvise(start, size, MADV_NOHUGEPAGE); // Each table would otherwise cost 2 MB at its first touch.
    return start;
}

void cilc_pages_unreserve(void *start, size_t size) {
    munmap(start, size);
}

bool cilc_pages_commit(void *start, size_t size) {
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) return false;
    madvise(start, size, MADV_DODUMP);
    return true;
}

void cilc_pages_prefer_huge(void *start, size_t size) {
    madvise(start, size, MADV_HUGEPAGE);
}

void cilc_pages_populate(void *start, size_t size) {
    madvise(start, size, MADV_POPULATE_WRITE);
}

void cilc_pages_discard(void *start, size_t size) {
    if (madvise(start, size, MADV_DONTNEED) != 0)
        __builtin_memset(start, 0, size); // Locked pages cannot be given back.
}

void *cilc_require_memory(void *memory) {
    if (!memory) cilc_fatal("Out of memory.");
    return memory;
}

static void resize(WordStack *stack, size_t capacity) {
    size_t size = capacity * sizeof(uintptr_t);
    void *words = stack->words ? mremap(stack->words, stack->capacity * sizeof(uintptr_t), size, MREMAP_MAYMOVE)
                               : map(size, PROT_READ | PROT_WRITE);
    stack->words = cilc_require_memory(words == MAP_FAILED ? NULL : words);
    stack->capacity = capacity;
}

void cilc_words_reserve(WordStack *stack, size_t extra) {
    size_t capacity = stack->capacity ? stack->capacity : FIRST_CAPACITY;
    while (capacity < stack->count + extra) capacity *= 2;
    if (capacity != stack->capacity) resize(stack, capacity);
}

void cilc_words_shrink(WordStack *stack) {
    if (stack->count == 0 && stack->capacity > RETAINED_CAPACITY) resize(stack, RETAINED_CAPACITY);
}
