#include "compiler/driver/diagnostic.h"

#include <ctype.h>
#include <stdio.h>

#include "metadata/support/arena.h"

bool report(ErrorCode code, const char *format, ...) {
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    char *message = arena_vprintf(&arena, format, arguments);
    va_end(arguments);

    // Paths and names from a damaged image can hold line breaks and terminal escapes.
    for (char *c = message; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
    fprintf(stderr, "cilc : error CILC%04d: %s\n", (int)code, message);
    arena_release(&arena);
    return false;
}
