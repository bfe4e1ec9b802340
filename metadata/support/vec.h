// vec.h: growable arrays in an arena. A zeroed one is empty.
#pragma once
#include <stdint.h>
#include <string.h>

#include "metadata/support/arena.h"

#define VEC(T)                                                                                                         \
    struct {                                                                                                           \
        T *items;                                                                                                      \
        uint32_t count, capacity;                                                                                      \
    }

static inline void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *grown = arena_allocate(arena, *capacity * item_size);
    return used ? memcpy(grown, items, used) : grown;
}

// The item is evaluated first, so computing it may itself push to the vector.
#define VEC_PUSH(arena, vec, ...)                                                                                      \
    do {                                                                                                               \
        __typeof__(*(vec).items) pushed_ = (__VA_ARGS__);                                                              \
        if ((vec).count == (vec).capacity)                                                                             \
            (vec).items = (__typeof__((vec).items))vec_grow(arena, (vec).items, &(vec).capacity, sizeof pushed_);      \
        (vec).items[(vec).count++] = pushed_;                                                                          \
    } while (0)

// Visits, by pointer, the items that anything with `items` and `count` holds when the loop starts.
#define EACH(item, list)                                                                                               \
    for (__typeof__(*(list).items) *item = (list).items, *item##_end = item ? item + (list).count : item;              \
         item != item##_end; item++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
