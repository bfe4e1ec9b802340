#include "compiler/data/writer.h"

#include <assert.h>

// True the first time, unless the symbol is defined elsewhere.
static bool claim(ImageWriter *writer, const Symbol *symbol) {
    return map_add(writer->arena, &writer->needed, MAP_KEY(symbol, 0)) &&
           !(writer->client->is_defined && writer->client->is_defined(writer, symbol));
}

void need_symbol(ImageWriter *writer, const Symbol *symbol) {
    if (claim(writer, symbol)) VEC_PUSH(writer->arena, writer->pending, symbol);
}

Data new_data(ImageWriter *writer, const Symbol *symbol, DataKind kind, size_t size) {
    uint8_t *bytes = arena_allocate(writer->arena, size);
    DataObject *object = ARENA_NEW(writer->arena, DataObject);
    *object = (DataObject){
        .symbol = symbol, .kind = kind, .size = (uint32_t)size, .alignment = sizeof(void *), .bytes = bytes};
    VEC_PUSH(writer->arena, writer->image.data, object);
    return (Data){writer, object, bytes};
}

const Symbol *name_part(ImageWriter *writer, bool *is_new, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Symbol *symbol =
        symbol_of_text(writer->symbols, SYMBOL_IMAGE_PART, arena_vprintf(writer->arena, format, arguments));
    va_end(arguments);
    bool added = claim(writer, symbol);
    if (is_new) *is_new = added;
    return symbol;
}

static void relocate(Data data, Relocation relocation) {
    DataObject *object = data.object;
    assert(!object->relocations.count ||
           object->relocations.items[object->relocations.count - 1].offset < relocation.offset);
    VEC_PUSH(data.writer->arena, object->relocations, relocation);
    need_symbol(data.writer, relocation.target);
}

void put_address(Data data, size_t offset, const Symbol *target, size_t addend) {
    if (target) relocate(data, (Relocation){(uint32_t)offset, RELOCATION_ADDRESS, target, (int32_t)addend});
}

void put_table(Data data, size_t offset, Type *type) {
    if (type) put_address(data, offset, symbol_of_type(data.writer->symbols, SYMBOL_METHOD_TABLE, type), 0);
}

void put_text(Data data, size_t offset, const char *text) {
    if (text) put_address(data, offset, symbol_of_text(data.writer->symbols, SYMBOL_TEXT, text), 0);
}

void put_header(Data data, size_t offset, Type *type) {
    relocate(data, (Relocation){(uint32_t)offset, RELOCATION_HEADER,
                                symbol_of_type(data.writer->symbols, SYMBOL_METHOD_TABLE, type), 0});
}

const Symbol *write_list(ImageWriter *writer, const Symbol *symbol, SymbolList items, bool terminated) {
    if (!items.count && !terminated) return NULL;
    Data data = new_data(writer, symbol, DATA_CONSTANT, (items.count + terminated) * sizeof(void *));
    for (uint32_t i = 0; i < items.count; i++) put_address(data, i * sizeof(void *), items.items[i], 0);
    return symbol;
}

const Symbol *bytes_symbol(ImageWriter *writer, Bytes bytes) {
    return bytes.size ? symbol_intern(writer->symbols, (Symbol){.kind = SYMBOL_TEXT, .bytes = bytes}) : NULL;
}

// Dispatch keys have the top bit set.
uint64_t symbol_directory_key(const Symbol *symbol) {
    return map_key_of_text(symbol->name).first >> 2 | (uint64_t)1 << 62;
}

// A type's state is never listed, which leaves its key free.
uint64_t closed_type_key(SymbolTable *symbols, Type *type) {
    return symbol_directory_key(symbol_of_type(symbols, SYMBOL_TYPE_STATE, type));
}
