// places.h: the places in the code heap that dynamic methods hold, and those that they have given back. Sizes are
// rounded to a few classes, so that any free place of a class serves. Callers hold the loader's lock.
#pragma once
#include "runtime/jit/code_heap.h"

typedef struct Place {
    uintptr_t start;
    uint32_t room;
    StubCell *cell; // That leads to its code.
    struct Place *next;
} Place;

// A free place for that many bytes, or else one at code_heap_next() that is still to be added to the heap. It now
// belongs to the cell's method.
Place *place_take(StubCell *cell, uint32_t size);

// The first of the method's places.
const Place *places_of(Method *method);
void places_free(Method *method);
