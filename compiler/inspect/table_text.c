// Any row of any table, from the list of their columns.
#include <ctype.h>

#include "compiler/inspect/listing.h"
#include "metadata/support/vec.h"

typedef enum { CELL_U16, CELL_U32, CELL_STRING, CELL_GUID, CELL_BLOB, CELL_ROW, CELL_CODED } CellKind;

static const char *const table_names[TABLE_COUNT] = {
#define TABLE(name, number) [number] = #name,
#define COLUMN(table, name, kind, target)
#include "metadata/reader/tables.def"
#undef TABLE
#undef COLUMN
};

static const struct {
    Table table;
    CellKind kind;
    const char *name;
} columns[COLUMN_COUNT] = {
#define TABLE(name, number)
#define COLUMN(table, name, kind, target) {TABLE_##table, CELL_##kind, #name},
#include "metadata/reader/tables.def"
#undef TABLE
#undef COLUMN
};

typedef struct {
    char text[40];
} Title;

// METHOD_DEF is written MethodDef.
static Title title_of(const char *capitals) {
    Title title = {0};
    char *next = title.text;
    for (const char *letter = capitals; *letter; letter++)
        if (*letter != '_') *next++ = (char)(letter == capitals || letter[-1] == '_' ? *letter : tolower(*letter));
    return title;
}

bool table_by_name(const char *name, Table *table) {
    for (uint32_t number = 0; number < TABLE_COUNT; number++) {
        *table = (Table)number;
        if (table_names[number] && strcasecmp(title_of(table_names[number]).text, name) == 0) return true;
    }
    return false;
}

void list_table_sizes(Listing *listing) {
    fprintf(listing->out, "Tables\n  %-4s %-24s %8s %9s\n", "", "Name", "Rows", "Bytes");
    for (uint32_t table = 0; table < TABLE_COUNT; table++) {
        uint64_t rows = table_row_count(listing->metadata, (Table)table);
        if (rows && table_names[table])
            fprintf(listing->out, "  0x%02x %-24s %8ju %9ju\n", table, title_of(table_names[table]).text,
                    (uintmax_t)rows, (uintmax_t)(rows * listing->metadata->tables[table].row_size));
    }
}

// It may point just past its table, when its run is empty.
static bool is_list(Column column) {
    return strstr(columns[column].name, "_LIST") != NULL;
}

static void list_reference(Listing *listing, Column column, uint32_t row, bool explains) {
    Token token = table_token(listing->metadata, column, row);
    fprintf(listing->out, "0x%08x", token.value);
    if (!token_row(token) || is_list(column)) return;
    if (table_has_row(listing->metadata, token) && !(explains && token_has_text(token))) return;
    putc(' ', listing->out);
    list_token(listing, token);
}

static void list_cell(Listing *listing, Column column, uint32_t row, bool explains) {
    const Metadata *metadata = listing->metadata;
    switch (columns[column].kind) {
    case CELL_U16: fprintf(listing->out, "0x%04x", table_cell(metadata, column, row)); break;
    case CELL_U32: fprintf(listing->out, "0x%08x", table_cell(metadata, column, row)); break;
    case CELL_GUID: list_guid(listing, table_guid(metadata, column, row)); break;
    case CELL_BLOB: list_bytes(listing, table_blob(metadata, column, row)); break;
    case CELL_ROW:
    case CELL_CODED: list_reference(listing, column, row, explains); break;
    case CELL_STRING:
        putc('"', listing->out);
        print_plain(listing->out, table_string(metadata, column, row));
        putc('"', listing->out);
        if (table_cell(metadata, column, row) >= metadata->strings.size && table_cell(metadata, column, row))
            list_damage(listing, "a string of 0x%08x is outside its heap",
                        make_token(columns[column].table, row).value);
    }
}

static void list_meaning(Listing *listing, Token row, const char *before) {
    bool is_property = token_table(row) == TABLE_PROPERTY;
    if (!is_property && !token_has_text(row)) return;
    fputs(before, listing->out);
    if (is_property)
        list_signature(listing, table_blob(listing->metadata, COLUMN_PROPERTY_TYPE, token_row(row)));
    else
        list_token(listing, row);
}

void list_table(Listing *listing, Table table) {
    uint32_t count = table_row_count(listing->metadata, table);
    fprintf(listing->out, "%s: %u %s\n", title_of(table_names[table]).text, count, count == 1 ? "row" : "rows");
    VEC(Column) own = {0};
    Arena scratch = {0};
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (columns[column].table == table) VEC_PUSH(&scratch, own, column);
    for (uint32_t row = 1; row <= count; row++) {
        fprintf(listing->out, "  0x%08x", make_token(table, row).value);
        EACH (column, own) {
            fprintf(listing->out, " %s=", title_of(columns[*column].name).text);
            list_cell(listing, *column, row, false);
        }
        list_meaning(listing, make_token(table, row), " // ");
        putc('\n', listing->out);
    }
    arena_release(&scratch);
}

void list_row(Listing *listing, Token row) {
    bool is_string = token_table(row) == TABLE_USER_STRING;
    fprintf(listing->out, "%s 0x%08x", is_string ? "String" : title_of(table_names[token_table(row)]).text, row.value);
    list_meaning(listing, row, ": ");
    putc('\n', listing->out);
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (columns[column].table != token_table(row)) continue;
        fprintf(listing->out, "  %-17s ", title_of(columns[column].name).text);
        list_cell(listing, column, token_row(row), true);
        putc('\n', listing->out);
    }
}
