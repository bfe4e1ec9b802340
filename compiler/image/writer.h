// writer.h: fills in data objects, and notes each symbol that they mention. Only this folder uses it.
#pragma once
#include "compiler/image/build_image.h"
#include "metadata/support/map.h"

typedef VEC(const Symbol *) SymbolList;

typedef struct {
    ImageSources sources;
    Arena *arena;
    SymbolTable *symbols;
    ProgramImage image;
    Map needed;
    SymbolList pending;

    // For the lists of cilc_program.
    SymbolList composite_types, assemblies, strings;
    uint64_t thread_statics_size;
} ImageWriter;

// Members must be written in ascending order wherever they hold an address.
typedef struct {
    ImageWriter *writer;
    DataObject *object;
    uint8_t *bytes;
} Data;

void need_symbol(ImageWriter *writer, const Symbol *symbol);

// Zeroed, and aligned to 8.
Data new_data(ImageWriter *writer, const Symbol *symbol, DataKind kind, size_t size);

// A part is defined by whoever first names it: `is_new` says who that is.
const Symbol *name_part(ImageWriter *writer, bool *is_new, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Constant bytes, shared by content. NULL for none.
const Symbol *bytes_symbol(ImageWriter *writer, Bytes bytes);

// Each leaves zero for NULL.
void put_address(Data data, size_t offset, const Symbol *target, size_t addend);
void put_table(Data data, size_t offset, Type *type);
void put_text(Data data, size_t offset, const char *text);
void put_header(Data data, size_t offset, Type *type);

// A constant array of addresses, with room for a NULL after them if asked. NULL if it would be empty.
const Symbol *write_list(ImageWriter *writer, const Symbol *symbol, SymbolList items, bool terminated);

// type_data.c
void write_method_table(ImageWriter *writer, const Symbol *symbol);
void write_type_state(ImageWriter *writer, const Symbol *symbol);

// type_info.c
const Symbol *write_type_info(ImageWriter *writer, Type *type);
const Symbol *write_assembly(ImageWriter *writer, Assembly *assembly);
