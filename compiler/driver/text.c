#include "compiler/driver/text.h"

void text_append(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *next = arena_vprintf(text->arena, format, arguments);
    va_end(arguments);
    if (text->characters.count) text->characters.count--;
    do VEC_PUSH(text->arena, text->characters, *next);
    while (*next++);
}

const char *text_string(const Text *text) {
    return text->characters.count ? text->characters.items : "";
}
