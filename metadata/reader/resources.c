#include "metadata/reader/resources.h"

#include "metadata/reader/blob.h"

#define RESOURCES_MAGIC 0xBEEFCACEU
enum { FORMAT_VERSION = 2, TYPE_CODE_STRING = 1, MAX_NAME_LENGTH = 512 };

// As BinaryReader.Read7BitEncodedInt.
static uint32_t read_varint(BlobReader *reader) {
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 32; shift += 7) {
        uint32_t byte = blob_u8(reader);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    blob_fail(reader);
    return 0;
}

static Bytes read_text(BlobReader *reader) {
    return blob_bytes(reader, read_varint(reader));
}

// Leaves the reader at the data section's offset, which the names follow.
static bool read_header(BlobReader *reader, Bytes file, uint32_t *count) {
    if (blob_u32(reader) != RESOURCES_MAGIC) return false;
    blob_u32(reader);
    blob_bytes(reader, blob_u32(reader)); // The names of the classes that read it.
    if (blob_u32(reader) != FORMAT_VERSION) return false;
    *count = blob_u32(reader);
    for (uint32_t types = blob_u32(reader); types > 0 && !reader->failed; types--) read_text(reader);
    blob_bytes(reader, -(file.size - reader->left) & 7);
    blob_bytes(reader, (uint64_t)*count * 8); // A hash and a position for each name.
    return !reader->failed;
}

bool string_resources_add(StringResources *resources, Arena *arena, Bytes file) {
    BlobReader reader = blob_reader(file);
    uint32_t count;
    if (!read_header(&reader, file, &count)) return false;
    uint64_t data_offset = blob_u32(&reader);
    for (; count > 0; count--) {
        Bytes name = read_text(&reader);
        BlobReader data = blob_reader_at(file, data_offset + blob_u32(&reader));
        if (reader.failed) return false;
        if (read_varint(&data) != TYPE_CODE_STRING) continue;
        Bytes value = read_text(&data);
        if (data.failed) return false;
        MapKey key = map_key_of_bytes(name.data, name.size);
        if (!map_get(&resources->values, key))
            map_put(arena, &resources->values, key, arena_copy(arena, &value, sizeof value));
    }
    return true;
}

bool string_resources_find(const StringResources *resources, const char *name, Bytes *value) {
    uint16_t utf16[MAX_NAME_LENGTH];
    size_t length = strlen(name);
    if (length == 0 || length > MAX_NAME_LENGTH) return false;
    for (size_t i = 0; i < length; i++) utf16[i] = (uint8_t)name[i];
    const Bytes *found = map_get(&resources->values, map_key_of_bytes(utf16, length * sizeof *utf16));
    if (found) *value = *found;
    return found;
}
