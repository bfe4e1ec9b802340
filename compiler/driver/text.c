#include "compiler/driver/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "metadata/support/text.h"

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

static const char *skip_byte_order_mark(const char *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return text_starts_with(text, mark) ? text + strlen(mark) : text;
}

char *text_read_file(const char *path, Arena *arena, bool *has_zero) {
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    char *bytes = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&bytes, &capacity, '\0', file);
    int error = errno;
    *has_zero = length > 0 && !bytes[length - 1];
    char *text = ferror(file) ? NULL : arena_printf(arena, "%s", length > 0 ? skip_byte_order_mark(bytes) : "");
    free(bytes);
    fclose(file);
    errno = error;
    return text;
}

bool text_to_number(const char *text, uint32_t lowest, uint32_t highest, uint32_t *number) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < lowest || value > highest) return false;
    *number = (uint32_t)value;
    return true;
}
