// text.h: looking at strings that have a terminator.
#pragma once
#include <stdbool.h>
#include <string.h>

#include "metadata/support/bytes.h"

// Without the terminator.
static inline Bytes bytes_of_text(const char *text) {
    return (Bytes){(const uint8_t *)text, (uint32_t)strlen(text)};
}

static inline bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}
