#include "metadata/support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees a chunk as one allocation, unless it is told of the gaps that are left in it.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 8, FIRST_CHUNK_SIZE = 8 << 10, LARGEST_CHUNK_SIZE = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    char bytes[];
};

// Chunks double, so that the many small arenas stay small and the few large ones rarely come here.
static void add_chunk(Arena *arena, size_t at_least) {
    size_t size = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK_SIZE;
    if (size > LARGEST_CHUNK_SIZE) size = LARGEST_CHUNK_SIZE;
    if (size < at_least) size = at_least;
    ArenaChunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk) abort();
    chunk->previous = arena->chunks;
    chunk->size = size;
    *arena = (Arena){.chunks = chunk, .next = chunk->bytes, .end = chunk->bytes + size};
}

void *arena_allocate(Arena *arena, size_t size) {
    size_t room = (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->chunks || room > (size_t)(arena->end - arena->next)) add_chunk(arena, room);
    char *memory = arena->next;
    arena->next += room;
    ASAN_POISON_MEMORY_REGION(memory + size, room - size);
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}
