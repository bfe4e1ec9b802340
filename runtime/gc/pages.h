// pages.h: memory straight from the kernel. It takes no libc lock, so the collector may use it while threads are
// stopped.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Address space that costs nothing until it is touched, and that core dumps leave out unless it is committed later.
// Both give NULL on failure.
void *cilc_pages_reserve(size_t size);
void *cilc_pages_reserve_zeroed(size_t size);

void cilc_pages_unreserve(void *start, size_t size);
bool cilc_pages_commit(void *start, size_t size);
void cilc_pages_prefer_huge(void *start, size_t size);

// Faults committed memory in, and leaves what it holds alone. Before Linux 5.14 it does nothing.
void cilc_pages_populate(void *start, size_t size);

// Gives the memory back to the system. It reads as zero afterwards.
void cilc_pages_discard(void *start, size_t size);

// For the runtime's own small allocations, without which it cannot go on: ends the process if `memory` is NULL.
void *cilc_require_memory(void *memory);

// A growing array, empty when zeroed. Growth moves the words.
typedef struct {
    uintptr_t *words;
    size_t count, capacity;
} WordStack;

void cilc_words_reserve(WordStack *stack, size_t extra);

// Gives back most of the memory of an empty stack that once was deep.
void cilc_words_shrink(WordStack *stack);

static inline void cilc_words_push(WordStack *stack, uintptr_t word) {
    if (stack->count == stack->capacity) cilc_words_reserve(stack, 1);
    stack->words[stack->count++] = word;
}
