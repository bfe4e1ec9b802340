// The data of each kind of symbol.
#include <stddef.h>

#include "compiler/data/writer.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/layout.h"

static void write_string(ImageWriter *writer, const Symbol *symbol) {
    Bytes text = symbol->bytes;
    Data data = new_data(writer, symbol, DATA_OBJECT, offsetof(CilcString, chars) + text.size + sizeof(uint16_t));
    CilcString *string = (CilcString *)data.bytes;
    put_header(data, 0, known_type(writer->types, KNOWN_STRING));
    string->length = text.size / sizeof(uint16_t);
    memcpy(string->chars, text.data, text.size);
    VEC_PUSH(writer->arena, writer->strings, symbol);
}

static void write_text(ImageWriter *writer, const Symbol *symbol) {
    Data data = new_data(writer, symbol, DATA_CONSTANT, (size_t)symbol->bytes.size + 1);
    data.object->bytes = symbol->bytes.data;
    data.object->alignment = 1;
}

static void write_static(ImageWriter *writer, const Symbol *symbol) {
    Field *field = symbol->field;
    Type *type = field_type(field);
    DataObject *object = new_data(writer, symbol, type_has_references(type) ? DATA_ROOT : DATA_WRITABLE, 0).object;
    object->size = type_size(type);
    object->alignment = type_alignment(type);
    object->bytes = NULL;
    Bytes initial;
    if (!(field->flags & FIELD_HAS_RVA) || !field_data(field, &initial, &(Failure){.kind = FAILURE_NONE})) return;
    object->bytes = initial.data;
    // Spans of any element type point straight at it.
    if (object->alignment < sizeof(uint64_t)) object->alignment = sizeof(uint64_t);
    if (field->flags & FIELD_INIT_ONLY) {
        object->kind = DATA_CONSTANT;
        return;
    }
    WritableData all = assembly_writable_data(field->owner->assembly);
    if (all.first == field) object->size = all.bytes.size;
}

static void write_thread_static_offset(ImageWriter *writer, const Symbol *symbol) {
    Type *type = field_type(symbol->field);
    uint64_t offset = align_up(writer->thread_statics_size, type_alignment(type));
    writer->thread_statics_size = offset + type_size(type);
    memcpy(new_data(writer, symbol, DATA_CONSTANT, sizeof offset).bytes, &offset, sizeof offset);
}

static void write_class_init(ImageWriter *writer, const Symbol *symbol) {
    Data data = new_data(writer, symbol, DATA_WRITABLE, sizeof(CilcClassInit));
    Method *constructor = type_static_constructor(symbol->type);
    put_address(data, offsetof(CilcClassInit, run), symbol_of_method(writer->symbols, SYMBOL_METHOD, constructor), 0);
    put_table(data, offsetof(CilcClassInit, table), symbol->type);
}

void write_symbol_data(ImageWriter *writer, const Symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_METHOD_TABLE: write_method_table(writer, symbol); break;
    case SYMBOL_TYPE_STATE: write_type_state(writer, symbol); break;
    case SYMBOL_CLASS_INIT: write_class_init(writer, symbol); break;
    case SYMBOL_SINGLETON:
        put_header(new_data(writer, symbol, DATA_OBJECT, cilc_object_size(table_base_size(symbol->type))), 0,
                   symbol->type);
        break;
    case SYMBOL_STRING: write_string(writer, symbol); break;
    case SYMBOL_TEXT: write_text(writer, symbol); break;
    case SYMBOL_STATIC: write_static(writer, symbol); break;
    case SYMBOL_THREAD_STATIC_OFFSET: write_thread_static_offset(writer, symbol); break;
    case SYMBOL_NATIVE_CELL: new_data(writer, symbol, DATA_WRITABLE, sizeof(void *)); break;
    default: break;
    }
}
