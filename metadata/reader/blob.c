#include "metadata/reader/blob.h"

#include "metadata/reader/tables.h"

uint32_t blob_compressed(BlobReader *reader) {
    uint32_t first = blob_u8(reader);
    if (first < 0x80) return first;
    if (first >= 0xE0) blob_fail(reader);
    uint32_t value = first & 0x3F;
    for (int more = first < 0xC0 ? 1 : 3; more > 0; more--) value = value << 8 | blob_u8(reader);
    return reader->failed ? 0 : value;
}

// The sign is rotated into bit 0, within the width of the encoding.
int32_t blob_compressed_signed(BlobReader *reader) {
    uint8_t first = blob_peek(reader);
    int32_t lowest = first < 0x80 ? -0x40 : first < 0xC0 ? -0x2000 : -0x10000000;
    uint32_t rotated = blob_compressed(reader);
    return (int32_t)(rotated >> 1) + (rotated & 1 ? lowest : 0);
}

uint32_t blob_count(BlobReader *reader) {
    uint32_t count = blob_compressed(reader);
    if (count <= reader->left) return count;
    blob_fail(reader);
    return 0;
}

Bytes blob_counted_bytes(BlobReader *reader) {
    return blob_bytes(reader, blob_compressed(reader));
}

Token blob_type_token(BlobReader *reader) {
    return coded_index_token(CODED_TYPE_DEF_OR_REF, blob_compressed(reader));
}
