// growth.h: an image that is built in memory, a row at a time, and is read while it grows. It serves Reflection.Emit.
//
// Its tables are not sorted and its members are in no order, so an index answers the searches of tables.h, and member
// lists go through the pointer tables, as in edit-and-continue metadata. What a reader has seen stays valid. Writers
// need a lock of their own.
#pragma once
#include "metadata/reader/image.h"
#include "metadata/support/arena.h"

// The image may be moved afterwards.
void growth_start(Image *image, Arena *arena);

// Each gives what a cell holds for it. Data is method bodies and the contents of fields, by RVA.
uint32_t growth_add_string(Image *image, const char *text);
uint32_t growth_add_blob(Image *image, Bytes bytes);
uint32_t growth_add_guid(Image *image, Bytes guid);
uint32_t growth_add_data(Image *image, Bytes bytes);
Token growth_add_user_string(Image *image, Bytes utf16);

// There is a value for each column, and one that names a row is its token. A field, method, parameter, event or
// property has an owner, which is a TypeDef or a MethodDef.
Token growth_add_row(Image *image, Table table, Token owner, const uint32_t *values);

// Not for a column that the table is searched by.
void growth_set_cell(Image *image, Column column, uint32_t row, uint32_t value);

// For tables.c.
RowRange growth_find(const Metadata *metadata, Column column, uint32_t key);

typedef struct {
    uint32_t owner, position;
} ListPlace;

ListPlace growth_place(const Metadata *metadata, Table members, uint32_t row);
