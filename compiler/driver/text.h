// text.h: a file's worth of text in an arena, built up or read.
#pragma once
#include <stdbool.h>

#include "metadata/support/vec.h"

// With only its arena set, it is empty.
typedef struct {
    Arena *arena;
    VEC(char) characters; // With a terminator, once there are any.
} Text;

void text_append(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_string(const Text *text);

// The file or pipe without its byte-order mark, up to its first zero byte if it has one. NULL with errno set.
char *text_read_file(const char *path, Arena *arena, bool *has_zero);

// False unless the text is all one decimal number in that range.
bool text_to_number(const char *text, uint32_t lowest, uint32_t highest, uint32_t *number);
