#include "runtime/jit/places.h"

#include "metadata/support/map.h"

enum { SMALLEST_ROOM = 64, CLASSES_IN_DOUBLING = 4 };

static Arena arena;
static Map held, spare; // The heads of lists: by method, and by room.

static Place **list_in(Map *map, uintptr_t key) {
    Place **list = (Place **)map_get(map, MAP_KEY(key, 0));
    if (list) return list;
    list = ARENA_NEW(&arena, Place *);
    map_put(&arena, map, MAP_KEY(key, 0), (const void *)list);
    return list;
}

static void push(Place **list, Place *place) {
    place->next = *list;
    *list = place;
}

static Place *pop(Place **list) {
    Place *place = *list;
    if (place) *list = place->next;
    return place;
}

static uint32_t room_for(uint32_t size) {
    uint32_t step = SMALLEST_ROOM;
    while (size / step >= 2 * CLASSES_IN_DOUBLING) step *= 2;
    return (uint32_t)align_up(size, step);
}

Place *place_take(StubCell *cell, uint32_t size) {
    uint32_t room = room_for(size);
    Place *place = pop(list_in(&spare, room));
    if (!place) place = arena_copy(&arena, &(Place){.start = code_heap_next(), .room = room}, sizeof(Place));
    place->cell = cell;
    push(list_in(&held, (uintptr_t)cell->symbol->method), place);
    return place;
}

const Place *places_of(Method *method) {
    return *list_in(&held, (uintptr_t)method);
}

void places_free(Method *method) {
    for (Place *place; (place = pop(list_in(&held, (uintptr_t)method)));) push(list_in(&spare, place->room), place);
}
