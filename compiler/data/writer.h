// writer.h: fills in the data objects of symbols, and notes each symbol that they mention. The compiler writes a
// program's image with it, and the program's loader whatever that image lacks.
#pragma once
#include "compiler/image/program_image.h"
#include "metadata/support/map.h"
#include "runtime/abi/object.h"

typedef VEC(const Symbol *) SymbolList;

typedef struct {
    uint64_t key;
    const Symbol *code;
} MapItem;

// The part of a method table that depends on the rest of the program.
typedef struct {
    bool is_constructed;
    SymbolList slots;
    VEC(MapItem) map;
    SymbolList interfaces;
    const Symbol *cast_bits, *class_init;
} TableContents;

typedef struct {
    Assembly *assembly;
    const Symbol *symbol;
} WrittenAssembly;

typedef struct ImageWriter ImageWriter;

typedef struct {
    TableContents (*contents_of)(ImageWriter *writer, Type *type);
    bool (*is_constructed)(ImageWriter *writer, Type *type);       // Never asked in an open world.
    uint32_t (*index_of)(ImageWriter *writer, Type *type);         // For CilcTypeState.index.
    bool (*is_defined)(ImageWriter *writer, const Symbol *symbol); // Elsewhere, so it is not written. May be NULL.
} WriterClient;

// Zero it, and set the members up to `is_open`.
struct ImageWriter {
    const WriterClient *client;
    Arena *arena;
    TypeSystem *types;
    SymbolTable *symbols;
    uint32_t first_assembly_index;
    bool is_open; // The loader completes the table of a type that is not constructed, if that is ever needed.

    ProgramImage image;
    Map needed;
    SymbolList pending;

    // For the lists of cilc_program.
    SymbolList composite_types, strings;
    VEC(WrittenAssembly) assemblies;
    uint64_t thread_statics_size;
};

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

// What the loader's directory lists a symbol under. Never 0, and never a dispatch key.
uint64_t symbol_directory_key(const Symbol *symbol);

// And what it lists a type under that may gain no subtype.
uint64_t closed_type_key(SymbolTable *symbols, Type *type);

// symbol_data.c. It leaves code, externals and the results of evaluation to the caller.
void write_symbol_data(ImageWriter *writer, const Symbol *symbol);

// type_data.c
void write_method_table(ImageWriter *writer, const Symbol *symbol);
void write_type_state(ImageWriter *writer, const Symbol *symbol);

// Whether code could allocate or box exactly this type.
bool type_can_have_objects(Type *type);

// type_info.c
const Symbol *write_type_info(ImageWriter *writer, Type *type, const TableContents *contents);
const Symbol *write_assembly(ImageWriter *writer, Assembly *assembly);
