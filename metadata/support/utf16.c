// glibc's UTF-16 is a module, which a --static program or a slim container lacks. UTF-8 and UCS-4 are built in.
#include "metadata/support/utf16.h"

#include <iconv.h>
#include <stdlib.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_BITS = 10, SURROGATE_MASK = 0x3FF };
enum { FIRST_PAIRED = 0x10000, LAST_CHARACTER = 0x10FFFF };

// Gives the size of the result, which has room.
static uint32_t convert(const char *to, void *result, size_t room, const char *from, const void *text, size_t size) {
    char *input = (char *)text, *output = result;
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) abort();
    iconv(converter, &input, &size, &output, &room);
    iconv_close(converter);
    return (uint32_t)(output - (char *)result);
}

static uint32_t *new_characters(size_t count) {
    uint32_t *characters = calloc(count + 1, sizeof *characters);
    if (!characters) abort();
    return characters;
}

Bytes utf16_from_utf8(Arena *arena, Bytes utf8) {
    uint32_t *characters = new_characters(utf8.size);
    uint32_t size =
        convert("WCHAR_T//IGNORE", characters, utf8.size * sizeof *characters, "UTF-8", utf8.data, utf8.size);
    uint16_t *units = ARENA_ARRAY(arena, uint16_t, (size_t)utf8.size + 1), *end = units;
    for (const uint32_t *next = characters; next < characters + size / sizeof *next; next++) {
        if (*next < FIRST_PAIRED) {
            *end++ = (uint16_t)*next;
        } else if (*next <= LAST_CHARACTER) {
            *end++ = (uint16_t)(HIGH_SURROGATE | (*next - FIRST_PAIRED) >> SURROGATE_BITS);
            *end++ = (uint16_t)(LOW_SURROGATE | (*next & SURROGATE_MASK));
        }
    }
    free(characters);
    return (Bytes){(const uint8_t *)units, (uint32_t)((size_t)(end - units) * sizeof *units)};
}

Bytes utf8_from_utf16(Arena *arena, Bytes utf16) {
    uint32_t *characters = new_characters(utf16.size / 2);
    size_t count = 0, room = 2 * (size_t)utf16.size;
    for (uint32_t at = 0, previous = 0; at + 1 < utf16.size; at += 2) {
        uint32_t unit = utf16.data[at] | (uint32_t)utf16.data[at + 1] << 8;
        if ((unit & ~SURROGATE_MASK) == LOW_SURROGATE && (previous & ~SURROGATE_MASK) == HIGH_SURROGATE)
            characters[count - 1] =
                FIRST_PAIRED + ((previous & SURROGATE_MASK) << SURROGATE_BITS | (unit & SURROGATE_MASK));
        else
            characters[count++] = unit;
        previous = unit;
    }
    uint8_t *text = arena_allocate(arena, room + 1);
    uint32_t size = convert("UTF-8//IGNORE", text, room, "WCHAR_T", characters, count * sizeof *characters);
    free(characters);
    return (Bytes){text, size};
}
