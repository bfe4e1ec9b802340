// tables.h: the metadata of an image or a portable PDB: its tables and heaps (ECMA-335 II.22 and II.24).
//
// Once metadata_parse has passed, no read fails or leaves the bytes: a row or heap index that is out of range gives 0,
// the nil token, "" or no bytes.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "metadata/reader/token.h"
#include "metadata/support/bytes.h"
#include "metadata/support/failure.h"

typedef enum {
#define TABLE(name, number) TABLE_##name = (number),
#define COLUMN(table, name, kind, target)
#include "metadata/reader/tables.def"
#undef TABLE
#undef COLUMN
    TABLE_COUNT = 64,
    TABLE_USER_STRING = 0x70, // Not a table: the kind of token that ldstr takes.
} Table;

// A column knows its table: COLUMN_TYPE_DEF_FLAGS, COLUMN_MEMBER_REF_NAME.
typedef enum {
#define TABLE(name, number)
#define COLUMN(table, name, kind, target) COLUMN_##table##_##name,
#include "metadata/reader/tables.def"
#undef TABLE
#undef COLUMN
    COLUMN_COUNT
} Column;

typedef enum {
    CODED_TYPE_DEF_OR_REF,
    CODED_HAS_CONSTANT,
    CODED_HAS_CUSTOM_ATTRIBUTE,
    CODED_HAS_FIELD_MARSHAL,
    CODED_HAS_DECL_SECURITY,
    CODED_MEMBER_REF_PARENT,
    CODED_HAS_SEMANTICS,
    CODED_METHOD_DEF_OR_REF,
    CODED_MEMBER_FORWARDED,
    CODED_IMPLEMENTATION,
    CODED_CUSTOM_ATTRIBUTE_TYPE,
    CODED_RESOLUTION_SCOPE,
    CODED_TYPE_OR_METHOD_DEF,
    CODED_HAS_CUSTOM_DEBUG_INFORMATION,
} CodedIndex;

// Borrows the bytes that it was parsed from.
typedef struct {
    Bytes bytes, strings, user_strings, blobs, guids;
    Bytes version; // Of the runtime that it was built for, padded with zeros.
    Bytes pdb;     // The #Pdb stream of a portable PDB.
    struct {
        const uint8_t *rows;
        uint32_t count, row_size;
    } tables[TABLE_COUNT];
    struct {
        uint8_t offset, width;
    } columns[COLUMN_COUNT];
    struct Growth *growth; // Only of a growing image: see growth.h.
} Metadata;

// The rows from `first` up to, and without, `end`.
typedef struct {
    uint32_t first, end;
} RowRange;

static inline Token make_token(Table table, uint32_t row) {
    return (Token){row <= 0xFFFFFF ? (uint32_t)table << 24 | row : 0};
}

Token coded_index_token(CodedIndex kind, uint32_t value);

// `root` starts at the signature BSJB, as a portable PDB file does.
bool metadata_parse(Metadata *metadata, Bytes root, Failure *failure);

static inline uint32_t table_row_count(const Metadata *metadata, Table table) {
    return metadata->tables[table].count;
}

static inline bool table_has_row(const Metadata *metadata, Token token) {
    return token_table(token) < TABLE_COUNT && token_row(token) - 1 < metadata->tables[token_table(token)].count;
}

// The 2 or 4 little-endian bytes of a cell. Rows count from 1.
Bytes table_cell_bytes(const Metadata *metadata, Column column, uint32_t row);

uint32_t table_cell(const Metadata *metadata, Column column, uint32_t row);
const char *table_string(const Metadata *metadata, Column column, uint32_t row);
Bytes table_blob(const Metadata *metadata, Column column, uint32_t row);
Bytes table_guid(const Metadata *metadata, Column column, uint32_t row);

// What a row index or a coded index names. That row need not exist.
Token table_token(const Metadata *metadata, Column column, uint32_t row);

// The run of rows that a list column such as COLUMN_TYPE_DEF_METHOD_LIST starts, and the row whose run holds `member`.
RowRange table_list(const Metadata *metadata, Column column, uint32_t row);
uint32_t table_list_owner(const Metadata *metadata, Column column, uint32_t member);

// The table that lists the fields, methods, parameters, events or properties of a growing image.
static inline Table pointer_table(Table members) {
    return members - 1;
}

// The row of such a member at a position of its list, and the reverse. They differ only in a growing image.
uint32_t table_listed_row(const Metadata *metadata, Table members, uint32_t position);
uint32_t table_list_position(const Metadata *metadata, Token member);

Table column_table(Column column);

// What a cell holds for a value, which is a token if the column names rows.
uint32_t column_encode(Column column, uint32_t value);

// The rows whose column names `key`, in a table sorted by that column; and the first of them, or 0.
RowRange table_find_all(const Metadata *metadata, Column column, Token key);
uint32_t table_find(const Metadata *metadata, Column column, Token key);

Bytes metadata_blob(const Metadata *metadata, uint32_t index);

// UTF-16 without the trailing flag byte, at any alignment.
bool metadata_user_string(const Metadata *metadata, uint32_t index, Bytes *utf16);
