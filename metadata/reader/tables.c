#include "metadata/reader/tables.h"

#include "metadata/reader/blob.h"
#include "metadata/reader/growth.h"
#include "metadata/support/vec.h"

typedef enum { KIND_U16, KIND_U32, KIND_STRING, KIND_GUID, KIND_BLOB, KIND_ROW, KIND_CODED } ColumnKind;

static const struct {
    uint8_t table, kind, target;
} schema[COLUMN_COUNT] = {
#define TABLE(name, number)
#define COLUMN(table, name, kind, target) {TABLE_##table, KIND_##kind, target},
#include "metadata/reader/tables.def"
#undef TABLE
#undef COLUMN
};

enum { UNUSED_TAG = TABLE_COUNT - 1, MAX_ROWS = 0xFFFFFF, GUID_SIZE = 16 };
enum { WIDE_STRINGS = 0x1, WIDE_GUIDS = 0x2, WIDE_BLOBS = 0x4, EXTRA_DATA = 0x40 };

// clang-format off
#define TAGS(bits, ...) {bits, sizeof((uint8_t[]){__VA_ARGS__}), {__VA_ARGS__}}
#define ATTRIBUTE_PARENTS                                                                                              \
    TABLE_METHOD_DEF, TABLE_FIELD, TABLE_TYPE_REF, TABLE_TYPE_DEF, TABLE_PARAM, TABLE_INTERFACE_IMPL,                  \
    TABLE_MEMBER_REF, TABLE_MODULE, TABLE_DECL_SECURITY, TABLE_PROPERTY, TABLE_EVENT, TABLE_STAND_ALONE_SIG,           \
    TABLE_MODULE_REF, TABLE_TYPE_SPEC, TABLE_ASSEMBLY, TABLE_ASSEMBLY_REF, TABLE_FILE, TABLE_EXPORTED_TYPE,            \
    TABLE_MANIFEST_RESOURCE, TABLE_GENERIC_PARAM, TABLE_GENERIC_PARAM_CONSTRAINT, TABLE_METHOD_SPEC

// II.24.2.6: the low bits of a coded index choose a table.
static const struct {
    uint8_t bits, count, tables[27];
} coded_indexes[] = {
    [CODED_TYPE_DEF_OR_REF]       = TAGS(2, TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_TYPE_SPEC),
    [CODED_HAS_CONSTANT]          = TAGS(2, TABLE_FIELD, TABLE_PARAM, TABLE_PROPERTY),
    [CODED_HAS_CUSTOM_ATTRIBUTE]  = TAGS(5, ATTRIBUTE_PARENTS),
    [CODED_HAS_FIELD_MARSHAL]     = TAGS(1, TABLE_FIELD, TABLE_PARAM),
    [CODED_HAS_DECL_SECURITY]     = TAGS(2, TABLE_TYPE_DEF, TABLE_METHOD_DEF, TABLE_ASSEMBLY),
    [CODED_MEMBER_REF_PARENT]     = TAGS(3, TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_MODULE_REF, TABLE_METHOD_DEF,
                                         TABLE_TYPE_SPEC),
    [CODED_HAS_SEMANTICS]         = TAGS(1, TABLE_EVENT, TABLE_PROPERTY),
    [CODED_METHOD_DEF_OR_REF]     = TAGS(1, TABLE_METHOD_DEF, TABLE_MEMBER_REF),
    [CODED_MEMBER_FORWARDED]      = TAGS(1, TABLE_FIELD, TABLE_METHOD_DEF),
    [CODED_IMPLEMENTATION]        = TAGS(2, TABLE_FILE, TABLE_ASSEMBLY_REF, TABLE_EXPORTED_TYPE),
    [CODED_CUSTOM_ATTRIBUTE_TYPE] = TAGS(3, UNUSED_TAG, UNUSED_TAG, TABLE_METHOD_DEF, TABLE_MEMBER_REF),
    [CODED_RESOLUTION_SCOPE]      = TAGS(2, TABLE_MODULE, TABLE_MODULE_REF, TABLE_ASSEMBLY_REF, TABLE_TYPE_REF),
    [CODED_TYPE_OR_METHOD_DEF]    = TAGS(1, TABLE_TYPE_DEF, TABLE_METHOD_DEF),
    [CODED_HAS_CUSTOM_DEBUG_INFORMATION] = TAGS(5, ATTRIBUTE_PARENTS, TABLE_DOCUMENT, TABLE_LOCAL_SCOPE,
                                                TABLE_LOCAL_VARIABLE, TABLE_LOCAL_CONSTANT, TABLE_IMPORT_SCOPE),
};
// clang-format on

Token coded_index_token(CodedIndex kind, uint32_t value) {
    uint32_t bits = coded_indexes[kind].bits, tag = value & ((1U << bits) - 1);
    if (tag >= coded_indexes[kind].count) return make_token((Table)UNUSED_TAG, 1);
    return make_token(coded_indexes[kind].tables[tag], value >> bits);
}

// What a cell holds when it names `token`; 0 when it cannot.
static uint32_t encode_token(Column column, Token token) {
    uint32_t target = schema[column].target;
    if (schema[column].kind == KIND_ROW) return token_table(token) == target ? token_row(token) : 0;
    for (uint32_t tag = 0; tag < coded_indexes[target].count; tag++)
        if (coded_indexes[target].tables[tag] == token_table(token))
            return token_row(token) << coded_indexes[target].bits | tag;
    return 0;
}

Table column_table(Column column) {
    return schema[column].table;
}

uint32_t column_encode(Column column, uint32_t value) {
    return schema[column].kind >= KIND_ROW ? encode_token(column, (Token){value}) : value;
}

static bool is_wide(Column column, uint8_t heap_flags, const uint32_t *row_counts) {
    uint32_t target = schema[column].target;
    switch ((ColumnKind)schema[column].kind) {
    case KIND_U16: return false;
    case KIND_U32: return true;
    case KIND_STRING: return heap_flags & WIDE_STRINGS;
    case KIND_GUID: return heap_flags & WIDE_GUIDS;
    case KIND_BLOB: return heap_flags & WIDE_BLOBS;
    case KIND_ROW: return row_counts[target] > UINT16_MAX;
    case KIND_CODED: break;
    }
    for (uint32_t tag = 0; tag < coded_indexes[target].count; tag++)
        if (row_counts[coded_indexes[target].tables[tag]] >> (16 - coded_indexes[target].bits)) return true;
    return false;
}

static void read_row_counts(BlobReader *reader, uint64_t present, uint32_t *row_counts) {
    for (uint32_t table = 0; table < TABLE_COUNT; table++)
        if (present >> table & 1) row_counts[table] = blob_u32(reader);
}

// A portable PDB's indexes are as wide as the tables of the assembly that it describes demand.
static void read_external_row_counts(Bytes pdb, uint32_t *row_counts) {
    enum { ID_AND_ENTRY_POINT_SIZE = 24 };
    BlobReader reader = blob_reader_at(pdb, ID_AND_ENTRY_POINT_SIZE);
    read_row_counts(&reader, blob_integer(&reader, 8), row_counts);
}

static void lay_out_columns(Metadata *metadata, uint8_t heap_flags, const uint32_t *row_counts) {
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        uint32_t *row_size = &metadata->tables[schema[column].table].row_size;
        metadata->columns[column].offset = (uint8_t)*row_size;
        metadata->columns[column].width = is_wide(column, heap_flags, row_counts) ? 4 : 2;
        *row_size += metadata->columns[column].width;
    }
}

static bool has_indirect_tables(const Metadata *metadata) {
    static const Table indirect[] = {TABLE_FIELD_PTR, TABLE_METHOD_PTR, TABLE_PARAM_PTR, TABLE_EVENT_PTR,
                                     TABLE_PROPERTY_PTR};
    for (size_t i = 0; i < COUNT_OF(indirect); i++)
        if (table_row_count(metadata, indirect[i])) return true;
    return false;
}

// Were they not, a member could belong to several types.
static bool lists_are_ordered(const Metadata *metadata, Column column) {
    for (uint32_t row = 1; row < table_row_count(metadata, schema[column].table); row++)
        if (table_cell(metadata, column, row) > table_cell(metadata, column, row + 1)) return false;
    return true;
}

// II.24.2.6
static bool parse_tables(Metadata *metadata, Bytes stream, Failure *failure) {
    BlobReader reader = blob_reader_at(stream, 6);
    uint8_t heap_flags = (uint8_t)blob_u16(&reader);
    uint64_t present = blob_integer(&reader, 8);
    blob_bytes(&reader, 8); // Which tables are sorted.
    uint32_t row_counts[TABLE_COUNT] = {0};
    read_external_row_counts(metadata->pdb, row_counts);
    read_row_counts(&reader, present, row_counts);
    if (heap_flags & EXTRA_DATA) blob_u32(&reader);
    lay_out_columns(metadata, heap_flags, row_counts);

    for (uint32_t table = 0; table < TABLE_COUNT; table++) {
        if (!(present >> table & 1) || !row_counts[table]) continue;
        uint64_t size = (uint64_t)row_counts[table] * metadata->tables[table].row_size;
        if (!size || row_counts[table] > MAX_ROWS)
            return fail(failure, FAILURE_BAD_IMAGE, "metadata table 0x%02X is unknown or too large", table);
        metadata->tables[table].rows = blob_bytes(&reader, size).data;
        if (!reader.failed) metadata->tables[table].count = row_counts[table];
    }
    if (reader.failed) return fail(failure, FAILURE_BAD_IMAGE, "the metadata tables are truncated");
    if (has_indirect_tables(metadata))
        return fail(failure, FAILURE_NOT_SUPPORTED, "edit-and-continue metadata, with indirect tables, is unsupported");
    if (!lists_are_ordered(metadata, COLUMN_TYPE_DEF_FIELD_LIST) ||
        !lists_are_ordered(metadata, COLUMN_TYPE_DEF_METHOD_LIST))
        return fail(failure, FAILURE_BAD_IMAGE, "the member lists of its types overlap");
    return true;
}

static const char *read_stream_name(BlobReader *reader) {
    if (!reader->left) blob_fail(reader);
    if (reader->failed) return "";
    size_t length = strnlen((const char *)reader->next, reader->left);
    Bytes name = blob_bytes(reader, align_up(length + 1, 4));
    return name.data ? (const char *)name.data : "";
}

// II.24.2.1
bool metadata_parse(Metadata *metadata, Bytes root, Failure *failure) {
    enum { SIGNATURE = 0x424A5342 };
    *metadata = (Metadata){.bytes = root};
    BlobReader reader = blob_reader(root);
    if (blob_u32(&reader) != SIGNATURE) return fail(failure, FAILURE_BAD_IMAGE, "the metadata signature is missing");
    blob_bytes(&reader, 8);
    metadata->version = blob_bytes(&reader, blob_u32(&reader));
    blob_u16(&reader);

    Bytes tables = {0};
    for (uint32_t count = blob_u16(&reader); count > 0; count--) {
        BlobReader contents = blob_reader_at(root, blob_u32(&reader));
        Bytes stream = blob_bytes(&contents, blob_u32(&reader));
        const char *name = read_stream_name(&reader);
        if (reader.failed || contents.failed) return fail(failure, FAILURE_BAD_IMAGE, "the metadata is truncated");
        if (!strcmp(name, "#~") || !strcmp(name, "#-")) tables = stream;
        if (!strcmp(name, "#Strings")) metadata->strings = stream;
        if (!strcmp(name, "#US")) metadata->user_strings = stream;
        if (!strcmp(name, "#Blob")) metadata->blobs = stream;
        if (!strcmp(name, "#GUID")) metadata->guids = stream;
        if (!strcmp(name, "#Pdb")) metadata->pdb = stream;
    }
    // With a terminator at its end, every index into the heap starts a C string.
    while (metadata->strings.size && metadata->strings.data[metadata->strings.size - 1]) metadata->strings.size--;
    return parse_tables(metadata, tables, failure);
}

Bytes table_cell_bytes(const Metadata *metadata, Column column, uint32_t row) {
    __auto_type table = &metadata->tables[schema[column].table];
    if (row - 1 >= table->count) return (Bytes){0};
    const uint8_t *cells = table->rows + (size_t)(row - 1) * table->row_size;
    return (Bytes){cells + metadata->columns[column].offset, metadata->columns[column].width};
}

uint32_t table_cell(const Metadata *metadata, Column column, uint32_t row) {
    Bytes cell = table_cell_bytes(metadata, column, row);
    if (!cell.size) return 0;
    uint32_t low = cell.data[0] | (uint32_t)cell.data[1] << 8;
    return cell.size == 2 ? low : low | (uint32_t)cell.data[2] << 16 | (uint32_t)cell.data[3] << 24;
}

const char *table_string(const Metadata *metadata, Column column, uint32_t row) {
    uint32_t index = table_cell(metadata, column, row);
    return index < metadata->strings.size ? (const char *)metadata->strings.data + index : "";
}

Bytes table_blob(const Metadata *metadata, Column column, uint32_t row) {
    return metadata_blob(metadata, table_cell(metadata, column, row));
}

Bytes table_guid(const Metadata *metadata, Column column, uint32_t row) {
    BlobReader reader = blob_reader_at(metadata->guids, (uint64_t)(table_cell(metadata, column, row) - 1) * GUID_SIZE);
    return blob_bytes(&reader, GUID_SIZE);
}

Token table_token(const Metadata *metadata, Column column, uint32_t row) {
    uint32_t cell = table_cell(metadata, column, row);
    if (schema[column].kind == KIND_ROW) return make_token(schema[column].target, cell);
    return coded_index_token(schema[column].target, cell);
}

RowRange table_list(const Metadata *metadata, Column column, uint32_t row) {
    if (metadata->growth) return growth_find(metadata, column, row);
    uint32_t limit = table_row_count(metadata, schema[column].target) + 1;
    uint32_t first = table_cell(metadata, column, row);
    uint32_t end =
        row < table_row_count(metadata, schema[column].table) ? table_cell(metadata, column, row + 1) : limit;
    if (end > limit) end = limit;
    return first && first < end ? (RowRange){first, end} : (RowRange){0};
}

uint32_t table_listed_row(const Metadata *metadata, Table members, uint32_t position) {
    if (!metadata->growth) return position;
    __auto_type pointers = &metadata->tables[pointer_table(members)];
    return position - 1 < pointers->count ? ((const uint32_t *)pointers->rows)[position - 1] : 0;
}

uint32_t table_list_position(const Metadata *metadata, Token member) {
    return metadata->growth ? growth_place(metadata, token_table(member), token_row(member)).position
                            : token_row(member);
}

// The first row whose cell is above `value`, or one past the last.
static uint32_t first_row_above(const Metadata *metadata, Column column, uint32_t value) {
    uint32_t low = 1, high = table_row_count(metadata, schema[column].table) + 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (table_cell(metadata, column, middle) > value)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

uint32_t table_list_owner(const Metadata *metadata, Column column, uint32_t member) {
    if (metadata->growth) return growth_place(metadata, schema[column].target, member).owner;
    uint32_t owner = first_row_above(metadata, column, member) - 1;
    RowRange list = table_list(metadata, column, owner);
    return list.first <= member && member < list.end ? owner : 0;
}

RowRange table_find_all(const Metadata *metadata, Column column, Token key) {
    uint32_t value = encode_token(column, key);
    if (!value) return (RowRange){0};
    if (metadata->growth) return growth_find(metadata, column, value);
    uint32_t first = first_row_above(metadata, column, value - 1), end = first;
    while (table_cell(metadata, column, end) == value) end++;
    return (RowRange){first, end};
}

uint32_t table_find(const Metadata *metadata, Column column, Token key) {
    RowRange rows = table_find_all(metadata, column, key);
    return rows.first < rows.end ? rows.first : 0;
}

Bytes metadata_blob(const Metadata *metadata, uint32_t index) {
    BlobReader reader = blob_reader_at(metadata->blobs, index);
    return blob_counted_bytes(&reader);
}

bool metadata_user_string(const Metadata *metadata, uint32_t index, Bytes *utf16) {
    BlobReader reader = blob_reader_at(metadata->user_strings, index);
    *utf16 = blob_counted_bytes(&reader);
    utf16->size &= ~1U;
    return !reader.failed;
}
