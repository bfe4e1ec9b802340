#include "metadata/reader/pdb.h"

#define ZLIB_CONST
#include <zlib.h>

#include "metadata/reader/blob.h"
#include "metadata/support/vec.h"

enum { ENTRY_CODE_VIEW = 2, ENTRY_EMBEDDED_PDB = 17, PORTABLE_MINOR_VERSION = 0x504D };
enum { CODE_VIEW_MAGIC = 0x53445352, EMBEDDED_MAGIC = 0x4244504D, GUID_SIZE = 16 };
enum { MAX_DEFLATE_RATIO = 1032, MAX_LINE = 0x1FFFFFFF };

// IMAGE_DEBUG_DIRECTORY
typedef struct {
    uint32_t characteristics, stamp;
    uint16_t major_version, minor_version;
    uint32_t type, size, rva, file_offset;
} DebugEntry;

// A reader of the first such entry's data. It has failed if there is none.
static BlobReader find_entry(const Image *image, uint32_t type, DebugEntry *entry) {
    BlobReader directory = blob_reader(image->debug_directory);
    while (directory.left >= sizeof *entry) {
        memcpy(entry, blob_bytes(&directory, sizeof *entry).data, sizeof *entry);
        if (entry->type != type || (type == ENTRY_CODE_VIEW && entry->minor_version != PORTABLE_MINOR_VERSION))
            continue;
        BlobReader file = blob_reader_at(image->file, entry->file_offset);
        return blob_reader(blob_bytes(&file, entry->size));
    }
    return (BlobReader){.failed = true};
}

static bool parse(Metadata *pdb, Bytes file) {
    return metadata_parse(pdb, file, &(Failure){0}) && pdb->pdb.size;
}

static bool has_id(const Metadata *pdb, Bytes guid, uint32_t stamp) {
    BlobReader id = blob_reader(pdb->pdb);
    Bytes own_guid = blob_bytes(&id, GUID_SIZE);
    return blob_u32(&id) == stamp && !id.failed && !memcmp(own_guid.data, guid.data, GUID_SIZE);
}

// The recorded path is that of the machine that built the image, which may have run Windows.
static const char *path_beside(const char *image_path, BlobReader recorded, Arena *arena) {
    const char *name = arena_printf(arena, "%.*s", (int)recorded.left, (const char *)recorded.next);
    for (const char *separator; (separator = strpbrk(name, "/\\"));) name = separator + 1;
    const char *slash = strrchr(image_path, '/');
    return arena_printf(arena, "%.*s%s", slash ? (int)(slash + 1 - image_path) : 0, image_path, name);
}

typedef struct {
    Bytes guid;
    uint32_t stamp;
    BlobReader path; // Empty when the image names no PDB.
} PdbName;

static PdbName name_in(const Image *image) {
    DebugEntry entry = {0};
    BlobReader reader = find_entry(image, ENTRY_CODE_VIEW, &entry);
    if (blob_u32(&reader) != CODE_VIEW_MAGIC) return (PdbName){0};
    Bytes guid = blob_bytes(&reader, GUID_SIZE);
    blob_u32(&reader); // The age.
    return (PdbName){guid, entry.stamp, reader};
}

bool pdb_open_bytes(Metadata *pdb, const Image *image, Bytes file) {
    PdbName name = name_in(image);
    return name.path.left && parse(pdb, file) && has_id(pdb, name.guid, name.stamp);
}

// The copy that `pdb` then reads, or no bytes.
static Bytes open_beside(Metadata *pdb, const Image *image, const char *image_path, Arena *arena) {
    BlobReader path = name_in(image).path;
    Bytes mapped, copy = {0};
    if (!path.left || !file_map(path_beside(image_path, path, arena), &mapped, &(Failure){0})) return copy;
    if (pdb_open_bytes(pdb, image, mapped)) copy = (Bytes){arena_copy(arena, mapped.data, mapped.size), mapped.size};
    file_unmap(mapped);
    return copy.size && parse(pdb, copy) ? copy : (Bytes){0};
}

static bool holds_or_locates_source(Bytes kind) {
    static const uint8_t embedded_source[GUID_SIZE] = {0x1B, 0x57, 0x8A, 0x0E, 0x26, 0x69, 0x6E, 0x46,
                                                       0xB4, 0xAD, 0x8A, 0xB0, 0x46, 0x11, 0xF5, 0xFE};
    static const uint8_t source_link[GUID_SIZE] = {0x56, 0x05, 0x11, 0xCC, 0x91, 0xA0, 0x38, 0x4D,
                                                   0x9F, 0xEC, 0x25, 0xAB, 0x9A, 0x35, 0x1A, 0x6A};
    return kind.size && (!memcmp(kind.data, embedded_source, GUID_SIZE) || !memcmp(kind.data, source_link, GUID_SIZE));
}

static void blank(Bytes part) {
    if (part.size) memset((void *)part.data, 0, part.size);
}

Bytes pdb_copy_for_lines(const Image *image, const char *image_path, Arena *arena) {
    Metadata pdb;
    Bytes copy = open_beside(&pdb, image, image_path, arena);
    if (!copy.size) return copy;
    for (uint32_t row = 1; row <= table_row_count(&pdb, TABLE_CUSTOM_DEBUG_INFORMATION); row++)
        if (holds_or_locates_source(table_guid(&pdb, COLUMN_CUSTOM_DEBUG_INFORMATION_KIND, row)))
            blank(table_blob(&pdb, COLUMN_CUSTOM_DEBUG_INFORMATION_VALUE, row));
    blank(pdb.strings);
    return copy;
}

static bool open_embedded(Metadata *pdb, const Image *image, Arena *arena) {
    DebugEntry entry;
    BlobReader reader = find_entry(image, ENTRY_EMBEDDED_PDB, &entry);
    if (blob_u32(&reader) != EMBEDDED_MAGIC) return false;
    uint32_t size = blob_u32(&reader);
    if (!size || size > PDB_MAX_EMBEDDED_SIZE || size / MAX_DEFLATE_RATIO > reader.left) return false;

    uint8_t *bytes = arena_allocate(arena, size);
    z_stream stream = {.next_in = reader.next, .avail_in = reader.left, .next_out = bytes, .avail_out = size};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false;
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    return is_whole && parse(pdb, (Bytes){bytes, size});
}

bool pdb_open(Metadata *pdb, const Image *image, const char *image_path, Arena *arena) {
    return open_beside(pdb, image, image_path, arena).size || open_embedded(pdb, image, arena);
}

// Reads the source span of a record, whose start is relative to that of the last visible point. False if hidden.
static bool read_span(BlobReader *reader, bool is_first, SequencePoint *point) {
    uint32_t line_count = blob_compressed(reader);
    uint32_t columns = blob_compressed(reader); // It may be signed, but matters only when it is not.
    if (!line_count && !columns) return false;
    point->line += is_first ? blob_compressed(reader) : (uint32_t)blob_compressed_signed(reader);
    point->column += is_first ? blob_compressed(reader) : (uint32_t)blob_compressed_signed(reader);
    if (point->line > MAX_LINE) blob_fail(reader);
    return true;
}

SequencePoints pdb_sequence_points(const Metadata *pdb, Token method, Arena *arena) {
    uint32_t row = token_table(method) == TABLE_METHOD_DEF ? token_row(method) : 0;
    BlobReader reader = blob_reader(table_blob(pdb, COLUMN_METHOD_DEBUG_INFORMATION_SEQUENCE_POINTS, row));
    SequencePoint point = {.document = table_cell(pdb, COLUMN_METHOD_DEBUG_INFORMATION_DOCUMENT, row)};
    blob_compressed(&reader); // The signature of the locals.
    if (!point.document) point.document = blob_compressed(&reader);

    VEC(SequencePoint) points = {0};
    for (bool is_first = true; reader.left; is_first = false) {
        uint32_t distance = blob_compressed(&reader);
        if (!distance && !is_first)
            point.document = blob_compressed(&reader);
        else if (__builtin_add_overflow(point.il_offset, distance, &point.il_offset))
            blob_fail(&reader);
        else if (read_span(&reader, !points.count, &point))
            VEC_PUSH(arena, points, point);
    }
    return reader.failed ? (SequencePoints){0} : (SequencePoints){points.items, points.count};
}

const SequencePoint *sequence_point_at(SequencePoints points, uint32_t il_offset) {
    uint32_t low = 0, high = points.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (points.items[middle].il_offset <= il_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &points.items[low - 1] : NULL;
}

LocalScopes pdb_local_scopes(const Metadata *pdb, Token method, Arena *arena) {
    enum { DEBUGGER_HIDDEN = 1 };
    LocalScopes scopes = {0};
    RowRange rows = table_find_all(pdb, COLUMN_LOCAL_SCOPE_METHOD, method);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        LocalScope scope = {.start = table_cell(pdb, COLUMN_LOCAL_SCOPE_START_OFFSET, row)};
        scope.end = scope.start + table_cell(pdb, COLUMN_LOCAL_SCOPE_LENGTH, row);
        RowRange locals = table_list(pdb, COLUMN_LOCAL_SCOPE_VARIABLE_LIST, row);
        for (uint32_t local = locals.first; local < locals.end; local++)
            if (!(table_cell(pdb, COLUMN_LOCAL_VARIABLE_ATTRIBUTES, local) & DEBUGGER_HIDDEN))
                VEC_PUSH(arena, scope.locals,
                         (NamedLocal){table_cell(pdb, COLUMN_LOCAL_VARIABLE_INDEX, local),
                                      table_string(pdb, COLUMN_LOCAL_VARIABLE_NAME, local)});
        VEC_PUSH(arena, scopes, scope);
    }
    return scopes;
}

// A separator, which may be 0 for none, and the blobs that it joins.
const char *pdb_document_name(const Metadata *pdb, uint32_t document, Arena *arena) {
    BlobReader reader = blob_reader(table_blob(pdb, COLUMN_DOCUMENT_NAME, document));
    char separator = (char)blob_u8(&reader), name[PDB_MAX_DOCUMENT_NAME];
    size_t length = 0;
    for (bool is_first = true; reader.left; is_first = false) {
        Bytes part = metadata_blob(pdb, blob_compressed(&reader));
        if (length + part.size >= sizeof name) return NULL;
        if (separator && !is_first) name[length++] = separator;
        if (part.size) memcpy(name + length, part.data, part.size);
        length += part.size;
    }
    return reader.failed || !length ? NULL : arena_printf(arena, "%.*s", (int)length, name);
}
