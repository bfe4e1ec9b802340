#include "metadata/support/utf16.h"

#include <iconv.h>
#include <stdlib.h>

// Neither direction more than doubles the size.
static Bytes convert(Arena *arena, const char *to, const char *from, Bytes text) {
    size_t left = text.size, room = 2 * left;
    char *input = (char *)text.data, *start = arena_allocate(arena, room + 2), *output = start;
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) abort();
    iconv(converter, &input, &left, &output, &room);
    iconv_close(converter);
    return (Bytes){(const uint8_t *)start, (uint32_t)(output - start)};
}

Bytes utf16_from_utf8(Arena *arena, Bytes utf8) {
    return convert(arena, "UTF-16LE//IGNORE", "UTF-8", utf8);
}

Bytes utf8_from_utf16(Arena *arena, Bytes utf16) {
    return convert(arena, "UTF-8//IGNORE", "UTF-16LE", utf16);
}
