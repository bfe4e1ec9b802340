// arena.h: memory that shares one lifetime. An arena belongs to one thread at a time.
#pragma once
#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct {
    ArenaChunk *chunks;
    char *next, *end;
} Arena;

// Zeroed, aligned for any scalar, and never NULL: the process aborts when the system has no memory left.
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

// Frees everything, and leaves the arena empty.
void arena_release(Arena *arena);

#define ARENA_NEW(arena, T) ((T *)arena_allocate(arena, sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_allocate(arena, sizeof(T) * (size_t)(count)))
