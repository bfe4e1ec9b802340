// What a static constructor can know of the image's data, and which parts of it never change.
#include "compiler/evaluate/evaluation.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/layout.h"
#include "runtime/abi/object.h"

static void put_word(Cell *cell, size_t offset, Value value) {
    memcpy(cell->bytes + offset, &value.bits, sizeof value.bits);
    cell->targets[offset / sizeof(void *)] = value.cell;
}

static Value address_in_record(Evaluation *evaluation, Type *type, size_t offset) {
    const Symbol *record = symbol_of_type(evaluation->evaluator->symbols, SYMBOL_TYPE_STATE, type);
    return address_of_symbol(evaluation, record, (int64_t)offset);
}

static Value handle_of(Evaluation *evaluation, Type *type) {
    if (!table_has_own_handle(type)) return address_of_table(evaluation, type);
    return address_in_record(evaluation, type, offsetof(CilcTypeRecord, state.table) + CILC_HANDLE_TAG);
}

static void load_table(Evaluation *evaluation, Cell *cell, Type *type) {
    make_room(evaluation, cell, sizeof(CilcMethodTable));
    *(CilcMethodTable *)cell->bytes = (CilcMethodTable){
        .flags = table_flags(type), .base_size = table_base_size(type), .element_type = table_element_type(type)};
    put_word(cell, offsetof(CilcMethodTable, parent), address_of_table(evaluation, table_parent(type)));
    put_word(cell, offsetof(CilcMethodTable, state),
             address_in_record(evaluation, type, offsetof(CilcTypeRecord, state)));
    if (type_is_array(type)) put_word(cell, offsetof(CilcMethodTable, element), handle_of(evaluation, type->element));
}

static void load_record(Evaluation *evaluation, Cell *cell, Type *type) {
    make_room(evaluation, cell, sizeof(CilcTypeRecord));
    put_word(cell, offsetof(CilcTypeRecord, object.handle), handle_of(evaluation, type));
    put_word(cell, offsetof(CilcTypeRecord, state.table), address_of_table(evaluation, type));
    put_word(cell, offsetof(CilcTypeRecord, state.exposed), (Value){cell, 0});
}

static void load_string(Evaluation *evaluation, Cell *cell, Bytes text) {
    make_room(evaluation, cell, offsetof(CilcString, chars) + text.size + sizeof(uint16_t));
    CilcString *string = (CilcString *)cell->bytes;
    string->length = text.size / sizeof(uint16_t);
    memcpy(string->chars, text.data, text.size);
}

static void load_contents(Evaluation *evaluation, Cell *cell) {
    const DataObject *object = evaluator_contents(evaluation->evaluator, cell->symbol);
    if (!object) give_up(evaluation, "reads what may change");
    make_room(evaluation, cell, object->size);
    memcpy(cell->bytes, object->bytes, object->size);
    EACH (relocation, object->relocations)
        if (relocation->kind == RELOCATION_ADDRESS)
            put_word(cell, relocation->offset, address_of_symbol(evaluation, relocation->target, relocation->addend));
}

static void load_static(Evaluation *evaluation, Cell *cell, Field *field) {
    Bytes data;
    if (field->flags & FIELD_HAS_RVA) {
        if (cell->is_own || !field_data(field, &data, &(Failure){.kind = FAILURE_BAD_IMAGE}))
            give_up(evaluation, "uses data that is mapped from its assembly");
        make_room(evaluation, cell, data.size);
        memcpy(cell->bytes, data.data, data.size);
    } else if (cell->is_own) {
        make_room(evaluation, cell, type_size(field_type(field)));
    } else {
        load_contents(evaluation, cell);
    }
}

void load_symbol(Evaluation *evaluation, Cell *cell) {
    const Symbol *symbol = cell->symbol;
    switch (symbol->kind) {
    case SYMBOL_METHOD_TABLE: load_table(evaluation, cell, symbol->type); break;
    case SYMBOL_TYPE_STATE: load_record(evaluation, cell, symbol->type); break;
    case SYMBOL_STRING: load_string(evaluation, cell, symbol->bytes); break;
    case SYMBOL_STATIC: load_static(evaluation, cell, symbol->field); break;
    default: load_contents(evaluation, cell);
    }
}

static bool lies_in(uint32_t offset, uint32_t size, size_t start, size_t length) {
    return offset >= start && offset + size <= start + length;
}

#define LIES_IN(Struct, member)                                                                                        \
    lies_in(offset, size, offsetof(Struct, member), sizeof(__typeof__(((Struct *)0)->member)))

// The rest of a table depends on what the whole program turns out to use.
static bool is_known_in_table(Type *type, uint32_t offset, uint32_t size) {
    return LIES_IN(CilcMethodTable, flags) || LIES_IN(CilcMethodTable, base_size) ||
           LIES_IN(CilcMethodTable, element_type) || LIES_IN(CilcMethodTable, parent) ||
           LIES_IN(CilcMethodTable, state) || (type_is_array(type) && LIES_IN(CilcMethodTable, element));
}

static bool is_known_in_record(uint32_t offset, uint32_t size) {
    return LIES_IN(CilcTypeRecord, object.handle) || LIES_IN(CilcTypeRecord, state.table) ||
           LIES_IN(CilcTypeRecord, state.exposed);
}

// All that a delegate assigns after it is made is its cached MethodInfo.
static bool is_readonly(Type *class, Field *field) {
    return (field->flags & FIELD_INIT_ONLY) || (type_is_delegate(class) && strcmp(field->name, "_methodBase") != 0);
}

bool is_immutable_in_object(Type *class, uint32_t offset, uint32_t size) {
    if (type_is_known(class, KNOWN_STRING) || type_is_enum(class)) return true;
    if (type_is_array(class)) return offset + size <= table_base_size(class) - CILC_BASE_SIZE_BIAS;
    for (Type *type = class; type && !type_has_opaque_layout(type); type = type_parent(type)) {
        if ((type->flags & TYPE_LAYOUT_MASK) == TYPE_EXPLICIT_LAYOUT) break;
        FieldList fields = type_fields(type);
        EACH (field, fields)
            if (!((*field)->flags & FIELD_STATIC) &&
                lies_in(offset, size, sizeof(CilcObject) + field_offset(*field), type_size(field_type(*field))))
                return is_readonly(class, *field);
    }
    return false;
}

bool is_immutable(const Cell *cell, uint32_t offset, uint32_t size) {
    const Symbol *symbol = cell->symbol;
    switch (symbol->kind) {
    case SYMBOL_METHOD_TABLE: return is_known_in_table(symbol->type, offset, size);
    case SYMBOL_TYPE_STATE: return is_known_in_record(offset, size);
    case SYMBOL_STATIC: return symbol->field->flags & FIELD_INIT_ONLY;
    default: return cell->class && is_immutable_in_object(cell->class, offset, size);
    }
}
