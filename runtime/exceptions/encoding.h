// encoding.h: the numbers and pointers of .eh_frame and of landing-pad tables (LSB 5.0, "DWARF Extensions").
//
// These tables are part of the running executable, as its code is, so reads have no bounds to check. Each function
// advances the cursor past what it reads.
#pragma once
#include <stdint.h>
#include <string.h>

#include "runtime/fatal.h"

enum {
    ENCODING_NATIVE = 0x00,
    ENCODING_ULEB = 0x01,
    ENCODING_U32 = 0x03,
    ENCODING_U64 = 0x04,
    ENCODING_S32 = 0x0B,
    ENCODING_S64 = 0x0C,
    ENCODING_FORMAT_MASK = 0x0F,
    ENCODING_FROM_HERE = 0x10,
    ENCODING_FROM_TABLE = 0x30,
    ENCODING_BASE_MASK = 0x70,
    ENCODING_INDIRECT = 0x80,
    ENCODING_OMITTED = 0xFF,
};

static inline uint64_t read_fixed(const uint8_t **cursor, size_t size) {
    uint64_t value = 0;
    memcpy(&value, *cursor, size);
    *cursor += size;
    return value;
}

static inline uint64_t read_uleb(const uint8_t **cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*cursor)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
}

static inline int64_t read_sleb(const uint8_t **cursor) {
    const uint8_t *start = *cursor;
    uint64_t value = read_uleb(cursor);
    size_t bits = 7 * (size_t)(*cursor - start);
    if (bits < 64 && ((*cursor)[-1] & 0x40)) value |= UINT64_MAX << bits;
    return (int64_t)value;
}

// Of an encoding that is not LEB128.
static inline size_t encoded_size(uint8_t encoding) {
    uint8_t format = encoding & ENCODING_FORMAT_MASK;
    return format == ENCODING_U32 || format == ENCODING_S32 ? 4 : 8;
}

static inline uint64_t read_number(const uint8_t **cursor, uint8_t encoding) {
    switch (encoding & ENCODING_FORMAT_MASK) {
    case ENCODING_ULEB: return read_uleb(cursor);
    case ENCODING_S32: return (uint64_t)(int32_t)read_fixed(cursor, 4);
    case ENCODING_U32:
    case ENCODING_NATIVE:
    case ENCODING_U64:
    case ENCODING_S64: return read_fixed(cursor, encoded_size(encoding));
    default: cilc_fatal("An unwind table has the unsupported number format %#x.", encoding);
    }
}

static inline uintptr_t read_pointer(const uint8_t **cursor, uint8_t encoding) {
    uintptr_t here = (uintptr_t)*cursor;
    uintptr_t value = read_number(cursor, encoding);
    if (value == 0) return 0;

    uint8_t base = encoding & ENCODING_BASE_MASK;
    if (base != 0 && base != ENCODING_FROM_HERE) cilc_fatal("An unwind table has the unsupported base %#x.", base);
    if (base == ENCODING_FROM_HERE) value += here;
    return encoding & ENCODING_INDIRECT ? *(const uintptr_t *)value : value;
}
