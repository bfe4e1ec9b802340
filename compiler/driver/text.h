// text.h: a file's worth of text, built up in an arena. A Text with only its arena set is empty.
#pragma once
#include "metadata/support/vec.h"

typedef struct {
    Arena *arena;
    VEC(char) characters; // With a terminator, once there are any.
} Text;

void text_append(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_string(const Text *text);
