// blob.h: bounds-checked reading of bytes, and of the integers that signatures are made of (ECMA-335 II.23.2).
//
// Running out of bytes is sticky: the reader gives zeros from then on, so a caller may check `failed` once, at the end.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "metadata/reader/token.h"
#include "metadata/support/bytes.h"

typedef struct {
    const uint8_t *next;
    uint32_t left;
    bool failed;
} BlobReader;

static inline BlobReader blob_reader(Bytes bytes) {
    return (BlobReader){.next = bytes.data, .left = bytes.size};
}

static inline void blob_fail(BlobReader *reader) {
    *reader = (BlobReader){.failed = true};
}

// Empty, with no data, when fewer bytes are left.
static inline Bytes blob_bytes(BlobReader *reader, uint64_t size) {
    if (size > reader->left || !reader->next) {
        if (size) blob_fail(reader);
        return (Bytes){0};
    }
    Bytes bytes = {reader->next, (uint32_t)size};
    reader->next += size;
    reader->left -= (uint32_t)size;
    return bytes;
}

static inline BlobReader blob_reader_at(Bytes bytes, uint64_t offset) {
    BlobReader reader = blob_reader(bytes);
    blob_bytes(&reader, offset);
    return reader;
}

// A little-endian integer of up to 8 bytes.
static inline uint64_t blob_integer(BlobReader *reader, uint32_t size) {
    uint64_t value = 0;
    Bytes bytes = blob_bytes(reader, size);
    if (bytes.data) memcpy(&value, bytes.data, size);
    return value;
}

static inline uint8_t blob_u8(BlobReader *reader) {
    return (uint8_t)blob_integer(reader, 1);
}

static inline uint16_t blob_u16(BlobReader *reader) {
    return (uint16_t)blob_integer(reader, 2);
}

static inline uint32_t blob_u32(BlobReader *reader) {
    return (uint32_t)blob_integer(reader, 4);
}

static inline uint8_t blob_peek(const BlobReader *reader) {
    return reader->left ? *reader->next : 0;
}

uint32_t blob_compressed(BlobReader *reader);
int32_t blob_compressed_signed(BlobReader *reader);

// A compressed count of items that each take a byte at least, so it is safe to allocate that many.
uint32_t blob_count(BlobReader *reader);

// A compressed length, and that many bytes.
Bytes blob_counted_bytes(BlobReader *reader);

// A TypeDefOrRefOrSpecEncoded.
Token blob_type_token(BlobReader *reader);
