#include "compiler/analysis/stable_order.h"

#include <stdlib.h>

#include "metadata/support/map.h"
#include "metadata/types/names.h"

static int compare_types(const void *left, const void *right) {
    return strcmp(type_unique_name(*(Type *const *)left), type_unique_name(*(Type *const *)right));
}

void sort_types(Type **types, uint32_t count) {
    if (count) qsort((void *)types, count, sizeof(Type *), compare_types);
}

static int compare_receivers(const void *left, const void *right) {
    const Receiver *first = left, *second = right;
    if (first->class != second->class) return compare_types((const void *)&first->class, (const void *)&second->class);
    return strcmp(first->target->name, second->target->name);
}

void sort_receivers(Receiver *receivers, uint32_t count) {
    if (count) qsort(receivers, count, sizeof *receivers, compare_receivers);
}

typedef struct {
    uint64_t hash;
    uint32_t index;
} Candidate;

static int compare_hashes(const void *left, const void *right) {
    uint64_t first = ((const Candidate *)left)->hash, second = ((const Candidate *)right)->hash;
    return (first > second) - (first < second);
}

// A number is a place in a hash table, whose size grows in steps.
uint32_t number_types(Type *const *types, uint32_t count, uint32_t *numbers) {
    uint32_t size = 64;
    while (size < count + count / 4) size = (uint32_t)align_up(size + size / 2, 8);
    Arena scratch = {0};
    Candidate *candidates = ARENA_ARRAY(&scratch, Candidate, count + 1);
    for (uint32_t i = 0; i < count; i++)
        candidates[i] = (Candidate){map_key_of_text(type_unique_name(types[i])).first, i};
    qsort(candidates, count, sizeof *candidates, compare_hashes);
    bool *is_taken = ARENA_ARRAY(&scratch, bool, size);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = (uint32_t)(candidates[i].hash % size);
        while (is_taken[place]) place = (place + 1) % size;
        is_taken[place] = true;
        numbers[candidates[i].index] = place;
    }
    arena_release(&scratch);
    return size;
}
