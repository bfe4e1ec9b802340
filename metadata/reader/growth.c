#include "metadata/reader/growth.h"

#include <pthread.h>
#include <string.h>

#include "metadata/support/map.h"
#include "metadata/support/vec.h"

enum { CELL_SIZE = sizeof(uint32_t), DATA_ALIGNMENT = 16, GUID_SIZE = 16, PLACES = COLUMN_COUNT };

struct Growth {
    Arena *arena;
    pthread_mutex_t lock; // Of the index.
    Map index;            // (column, key) -> RowRange, and (PLACES + table, row) -> ListPlace.
    uint32_t table_capacities[TABLE_COUNT];
    uint32_t string_capacity, user_string_capacity, blob_capacity, guid_capacity, data_capacity;
};

// The columns that tables are searched by. Rows with the same key are kept together.
static const Column keys[TABLE_COUNT] = {
    [TABLE_INTERFACE_IMPL] = COLUMN_INTERFACE_IMPL_CLASS,
    [TABLE_CONSTANT] = COLUMN_CONSTANT_PARENT,
    [TABLE_CUSTOM_ATTRIBUTE] = COLUMN_CUSTOM_ATTRIBUTE_PARENT,
    [TABLE_FIELD_MARSHAL] = COLUMN_FIELD_MARSHAL_PARENT,
    [TABLE_CLASS_LAYOUT] = COLUMN_CLASS_LAYOUT_PARENT,
    [TABLE_FIELD_LAYOUT] = COLUMN_FIELD_LAYOUT_FIELD,
    [TABLE_EVENT_MAP] = COLUMN_EVENT_MAP_PARENT,
    [TABLE_PROPERTY_MAP] = COLUMN_PROPERTY_MAP_PARENT,
    [TABLE_METHOD_SEMANTICS] = COLUMN_METHOD_SEMANTICS_ASSOCIATION,
    [TABLE_METHOD_IMPL] = COLUMN_METHOD_IMPL_CLASS,
    [TABLE_IMPL_MAP] = COLUMN_IMPL_MAP_MEMBER,
    [TABLE_FIELD_RVA] = COLUMN_FIELD_RVA_FIELD,
    [TABLE_NESTED_CLASS] = COLUMN_NESTED_CLASS_NESTED,
    [TABLE_GENERIC_PARAM] = COLUMN_GENERIC_PARAM_OWNER,
    [TABLE_GENERIC_PARAM_CONSTRAINT] = COLUMN_GENERIC_PARAM_CONSTRAINT_OWNER,
};

// The columns that list members.
static const Column lists[TABLE_COUNT] = {
    [TABLE_FIELD] = COLUMN_TYPE_DEF_FIELD_LIST,           [TABLE_METHOD_DEF] = COLUMN_TYPE_DEF_METHOD_LIST,
    [TABLE_PARAM] = COLUMN_METHOD_DEF_PARAM_LIST,         [TABLE_EVENT] = COLUMN_EVENT_MAP_EVENT_LIST,
    [TABLE_PROPERTY] = COLUMN_PROPERTY_MAP_PROPERTY_LIST,
};

// Makes room for `size` bytes. The old memory stays, for those who still read it.
static uint8_t *reserve(Arena *arena, const uint8_t **bytes, uint32_t *capacity, uint32_t size) {
    if (size > *capacity) {
        uint8_t *larger = arena_allocate(arena, 2 * (size_t)size);
        if (*capacity) memcpy(larger, *bytes, *capacity);
        __atomic_store_n(bytes, larger, __ATOMIC_RELEASE);
        *capacity = 2 * size;
    }
    return (uint8_t *)*bytes;
}

static uint32_t append(Image *image, Bytes *heap, uint32_t *capacity, uint32_t offset, Bytes bytes) {
    uint8_t *start = reserve(image->metadata.growth->arena, &heap->data, capacity, offset + bytes.size + 1);
    if (bytes.size) memcpy(start + offset, bytes.data, bytes.size);
    __atomic_store_n(&heap->size, offset + bytes.size, __ATOMIC_RELEASE);
    return offset;
}

// The longest form of a compressed length serves for any (ECMA-335 II.24.2.4).
static uint32_t append_counted(Image *image, Bytes *heap, uint32_t *capacity, Bytes bytes) {
    uint32_t length = __builtin_bswap32(0xC0000000 | bytes.size);
    uint32_t offset = append(image, heap, capacity, heap->size, (Bytes){(const uint8_t *)&length, sizeof length});
    append(image, heap, capacity, heap->size, bytes);
    return offset;
}

uint32_t growth_add_string(Image *image, const char *text) {
    Bytes *heap = &image->metadata.strings;
    return append(image, heap, &image->metadata.growth->string_capacity, heap->size,
                  (Bytes){(const uint8_t *)text, (uint32_t)strlen(text) + 1});
}

uint32_t growth_add_blob(Image *image, Bytes bytes) {
    return append_counted(image, &image->metadata.blobs, &image->metadata.growth->blob_capacity, bytes);
}

uint32_t growth_add_guid(Image *image, Bytes guid) {
    Bytes *heap = &image->metadata.guids;
    return append(image, heap, &image->metadata.growth->guid_capacity, heap->size, guid) / GUID_SIZE + 1;
}

uint32_t growth_add_data(Image *image, Bytes bytes) {
    uint32_t rva = (uint32_t)align_up(image->file.size + 1, DATA_ALIGNMENT);
    return append(image, &image->file, &image->metadata.growth->data_capacity, rva, bytes);
}

Token growth_add_user_string(Image *image, Bytes utf16) {
    Metadata *metadata = &image->metadata;
    return make_token(TABLE_USER_STRING,
                      append_counted(image, &metadata->user_strings, &metadata->growth->user_string_capacity, utf16));
}

void growth_start(Image *image, Arena *arena) {
    static const char version[] = "v4.0.30319";
    enum { MACHINE_I386 = 0x14C };
    *image = (Image){.cli_flags = CLI_IL_ONLY, .machine = MACHINE_I386};
    Metadata *metadata = &image->metadata;
    metadata->version = (Bytes){(const uint8_t *)version, sizeof version};
    metadata->growth = ARENA_NEW(arena, struct Growth);
    *metadata->growth = (struct Growth){.arena = arena, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        uint32_t *row_size = &metadata->tables[column_table(column)].row_size;
        metadata->columns[column].offset = (uint8_t)*row_size;
        metadata->columns[column].width = CELL_SIZE;
        *row_size += CELL_SIZE;
    }
    growth_add_string(image, "");
    growth_add_blob(image, (Bytes){0});
    growth_add_user_string(image, (Bytes){0});
}

// The index holds pairs of numbers in place of pointers.
static uint64_t index_get(const Metadata *metadata, MapKey key) {
    pthread_mutex_lock(&metadata->growth->lock);
    uint64_t pair = (uintptr_t)map_get(&metadata->growth->index, key);
    pthread_mutex_unlock(&metadata->growth->lock);
    return pair;
}

static void index_put(const Metadata *metadata, MapKey key, uint32_t low, uint32_t high) {
    struct Growth *growth = metadata->growth;
    pthread_mutex_lock(&growth->lock);
    map_put(growth->arena, &growth->index, key, (void *)((uintptr_t)high << 32 | low));
    pthread_mutex_unlock(&growth->lock);
}

RowRange growth_find(const Metadata *metadata, Column column, uint32_t key) {
    uint64_t pair = index_get(metadata, MAP_KEY(column, key));
    return (RowRange){(uint32_t)pair, (uint32_t)(pair >> 32)};
}

ListPlace growth_place(const Metadata *metadata, Table members, uint32_t row) {
    uint64_t pair = index_get(metadata, MAP_KEY(PLACES + members, row));
    return (ListPlace){(uint32_t)pair, (uint32_t)(pair >> 32)};
}

static uint32_t append_row(Metadata *metadata, Table table, const void *cells) {
    __auto_type rows = &metadata->tables[table];
    uint32_t used = rows->count * rows->row_size;
    uint8_t *start = reserve(metadata->growth->arena, &rows->rows, &metadata->growth->table_capacities[table],
                             used + rows->row_size);
    memcpy(start + used, cells, rows->row_size);
    return __atomic_add_fetch(&rows->count, 1, __ATOMIC_RELEASE);
}

// A group that is not at the end of its table is first copied there. Gives the group.
static RowRange append_to_group(Metadata *metadata, Table table, Column column, uint32_t key, const void *cells) {
    __auto_type rows = &metadata->tables[table];
    RowRange old = growth_find(metadata, column, key), group = {old.first, 0};
    if (old.end != rows->count + 1) {
        group.first = rows->count + 1;
        for (uint32_t row = old.first; row < old.end; row++)
            append_row(metadata, table, rows->rows + (size_t)(row - 1) * rows->row_size);
    }
    group.end = append_row(metadata, table, cells) + 1;
    index_put(metadata, MAP_KEY(column, key), group.first, group.end);
    return group;
}

// Events and properties are listed by a row of their map.
static uint32_t listing_row(Image *image, Table members, Token owner) {
    Table map = column_table(lists[members]);
    if (map == token_table(owner)) return token_row(owner);
    uint32_t row = table_find(&image->metadata, keys[map], owner);
    return row ? row : token_row(growth_add_row(image, map, (Token){0}, (uint32_t[]){owner.value, 0}));
}

static void add_to_list(Image *image, Table members, uint32_t row, Token owner) {
    Metadata *metadata = &image->metadata;
    uint32_t lister = listing_row(image, members, owner);
    RowRange list = append_to_group(metadata, pointer_table(members), lists[members], lister, &row);
    for (uint32_t position = list.end; position-- > list.first;) {
        uint32_t member = table_listed_row(metadata, members, position);
        if (growth_place(metadata, members, member).position == position) break;
        index_put(metadata, MAP_KEY(PLACES + members, member), lister, position);
    }
}

Token growth_add_row(Image *image, Table table, Token owner, const uint32_t *values) {
    enum { MAX_COLUMNS = 9 };
    Metadata *metadata = &image->metadata;
    uint32_t cells[MAX_COLUMNS], count = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (column_table(column) != table) continue;
        cells[count] = column_encode(column, values[count]);
        count++;
    }
    Column key = keys[table];
    uint32_t row =
        key ? append_to_group(metadata, table, key, cells[metadata->columns[key].offset / CELL_SIZE], cells).end - 1
            : append_row(metadata, table, cells);
    if (lists[table]) add_to_list(image, table, row, owner);
    return make_token(table, row);
}

void growth_set_cell(Image *image, Column column, uint32_t row, uint32_t value) {
    Bytes cell = table_cell_bytes(&image->metadata, column, row);
    uint32_t encoded = column_encode(column, value);
    if (cell.size) memcpy((void *)cell.data, &encoded, sizeof encoded);
}
