// token.h: a table number and a row, as IL and signatures name them (ECMA-335 III.1.9).
#pragma once
#include <stdint.h>

typedef struct {
    uint32_t value;
} Token;

static inline uint32_t token_table(Token token) {
    return token.value >> 24;
}

// Rows count from 1; 0 is the nil token.
static inline uint32_t token_row(Token token) {
    return token.value & 0xFFFFFF;
}
