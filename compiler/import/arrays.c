// Vectors and multi-dimensional arrays.
#include <stddef.h>

#include "compiler/import/import.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/cast.h"
#include "metadata/types/layout.h"

uint32_t array_data_offset(Type *type) {
    return table_base_size(type) - CILC_BASE_SIZE_BIAS;
}

// Also makes strings.
Item allocate_vector(Import *import, Type *type, Item length) {
    if (!type_load(type, &import->failure)) import_abandon(import);
    IrValue *table = table_of(import, type), *count = item_as(import, length, IR_I64);
    IrValue *array = ir_emit(&import->builder, IR_ALLOCATE_ARRAY, IR_REF, IR_LIST(table, count));
    array->integer = table_component_size(type);
    array->flags = IR_NON_NULL;
    Item item = item_of(import, array);
    item.known.type = type;
    item.known.exact = true;
    return item;
}

IrValue *array_length(Import *import, Item array) {
    IrBuilder *builder = &import->builder;
    IrValue *object = check_not_null(import, array);
    if (object->op == IR_ALLOCATE_ARRAY) return ir_convert(builder, IR_I32, object->operands[1], true);
    if (object->op == IR_SYMBOL && object->symbol->kind == SYMBOL_STRING)
        return ir_constant(builder, IR_I32, object->symbol->bytes.size / sizeof(uint16_t));
    return load_fixed(import, IR_I32, ir_at(object, offsetof(CilcArray, length), ALIAS_LENGTH));
}

IrValue *checked_index(Import *import, Item index, IrValue *length) {
    IrBuilder *builder = &import->builder;
    IrValue *value = item_value(import, index);
    if (value->type != IR_I32) {
        value = item_as(import, index, IR_I64);
        length = ir_convert(builder, IR_I64, length, false);
    }
    check(import, ir_compare(builder, IR_UGE, value, length), HELPER_THROW_INDEX_OUT_OF_RANGE);
    return value;
}

static IrAddress locate(Import *import, IrValue *array, uint32_t data_offset, IrValue *index, Type *element) {
    IrBuilder *builder = &import->builder;
    uint32_t size = type_size(element);
    if (index->op == IR_CONSTANT && index->integer >= 0 && index->integer < INT32_MAX / 2 / (int64_t)size)
        return ir_at(array, data_offset + (size_t)index->integer * size, ALIAS_ELEMENT);
    IrValue *data = ir_address_value(builder, ir_at(array, data_offset, ALIAS_ELEMENT));
    return ir_at(ir_element(builder, data, index, size), 0, ALIAS_ELEMENT);
}

IrAddress element_address(Import *import, Type *element, Item array, Item index) {
    IrValue *position = checked_index(import, index, array_length(import, array));
    return locate(import, item_as(import, array, IR_REF), sizeof(CilcArray), position, element);
}

// The class that the array's elements are declared to have, or NULL.
static Type *declared_element(Item array) {
    Type *type = array.known.type;
    return type && type_is_array(type) && type_is_reference(type->element) ? type->element : NULL;
}

Item load_element(Import *import, Type *element, Item array, Item index) {
    Item value = load_value(import, element, element_address(import, element, array, index));
    if (type_is_known(element, KNOWN_OBJECT) && declared_element(array)) value.known.type = declared_element(array);
    return value;
}

// An array may really be one of a derived class (ECMA-335 III.4.27).
static void check_store(Import *import, Item array, Item value) {
    if (item_is_null(value)) return;
    Type *element = declared_element(array);
    bool fits = element && (type_is_known(element, KNOWN_OBJECT) ||
                            (value.known.type && type_can_cast(value.known.type, element)));
    if (fits && (array.known.exact || table_is_exact(element))) return;
    IrValue *object = item_as(import, array, IR_REF), *stored = item_as(import, value, IR_REF);
    ir_emit(&import->builder, IR_CHECK_STORE, IR_VOID, IR_LIST(object, stored))->class_type =
        fits ? array.known.type : NULL;
}

static void store_checked(Import *import, Type *element, Item array, IrAddress address, Item value) {
    value = item_settle(import, value);
    if (type_is_reference(element)) check_store(import, array, value);
    store_value(import, element, address, value);
}

void store_element(Import *import, Type *element, Item array, Item index, Item value) {
    store_checked(import, element, array, element_address(import, element, array, index), value);
}

// A byref that may be written through needs the array's element type to be exactly the one named.
static Item writable_address(Import *import, Type *array_type, Item array, IrAddress address) {
    IrBuilder *builder = &import->builder;
    Type *element = array_type->element;
    bool is_known = table_is_exact(element) ? declared_element(array) == element
                                            : array.known.exact && array.known.type == array_type;
    if (type_is_reference(element) && !import->prefixes.is_readonly && !is_known) {
        IrValue *header = ir_load_header(builder, item_as(import, array, IR_REF));
        check(import, ir_compare(builder, IR_NE, header, header_of(import, array_type)),
              HELPER_THROW_ARRAY_TYPE_MISMATCH);
    }
    return item_address(address);
}

Item address_of_element(Import *import, Type *element, Item array, Item index) {
    return writable_address(import, type_vector_of(element), array, element_address(import, element, array, index));
}

Item construct_array(Import *import, Method *constructor, Item *arguments) {
    IrBuilder *builder = &import->builder;
    Type *type = constructor->owner;
    uint32_t count = method_signature(constructor)->parameters.count;
    if (type->kind == TYPE_VECTOR && count == 1) return allocate_vector(import, type, arguments[0]);
    IrAddress list =
        ir_at(ir_slot(builder, ir_new_slot(builder, count * sizeof(int32_t), sizeof(int32_t))), 0, ALIAS_ANY);
    for (uint32_t i = 0; i < count; i++)
        ir_store(builder, IR_I32, ir_address_plus(list, i * sizeof(int32_t)), item_as(import, arguments[i], IR_I32));
    Item table = item_of(import, table_of(import, type));
    Item array = type->kind != TYPE_VECTOR && count == type->rank
                     ? call_helper(import, HELPER_NEW_ARRAY_FROM_ZERO, (Item[]){table, item_address(list)})
                     : call_helper(import, HELPER_NEW_ARRAY,
                                   (Item[]){table, item_integer(import, IR_I32, count), item_address(list)});
    // One dimension from zero makes a vector, whatever was asked for.
    if (type->rank > 1 || type->kind == TYPE_VECTOR)
        array.known = (Knowledge){.type = type, .exact = true, .non_null = true};
    return array;
}

// Bounds never change once an array is visible, and nothing else is read from their place.
static IrValue *load_bound(Import *import, IrValue *array, uint32_t position) {
    return load_fixed(import, IR_I32, ir_at(array, sizeof(CilcArray) + position * sizeof(int32_t), ALIAS_RUNTIME));
}

// An array of one dimension may be a vector, which has no bounds. Its table's base size tells.
static IrAddress locate_in_one_dimension(Import *import, Type *type, IrValue *array, Item index) {
    IrBuilder *builder = &import->builder;
    IrAddress size_at = ir_at(ir_load_table(builder, array), offsetof(CilcMethodTable, base_size), ALIAS_CONSTANT);
    IrValue *base_size = ir_load(builder, IR_I32, size_at);
    IrValue *has_bounds = ir_compare_constant(builder, IR_EQ, base_size, table_base_size(type));
    IrValue *first = ir_select(builder, has_bounds, load_bound(import, array, 1), ir_constant(builder, IR_I32, 0));
    Item relative = item_of(import, ir_binary(builder, IR_SUBTRACT, item_as(import, index, IR_I32), first));
    IrValue *position = checked_index(import, relative, array_length(import, item_of(import, array)));
    IrValue *data_offset =
        ir_binary_constant(builder, IR_SUBTRACT, ir_convert(builder, IR_I64, base_size, false), CILC_BASE_SIZE_BIAS);
    return ir_at(ir_element(builder, ir_offset(builder, array, data_offset), position, type_size(type->element)), 0,
                 ALIAS_ELEMENT);
}

static IrAddress locate_by_indexes(Import *import, Type *type, Item array, const Item *indexes) {
    if (type->kind == TYPE_VECTOR) return element_address(import, type->element, array, indexes[0]);
    IrBuilder *builder = &import->builder;
    IrValue *object = check_not_null(import, array), *position = ir_constant(builder, IR_I64, 0);
    if (type->rank == 1) return locate_in_one_dimension(import, type, object, indexes[0]);
    for (uint32_t i = 0; i < type->rank; i++) {
        IrValue *length = load_bound(import, object, i);
        IrValue *first = load_bound(import, object, type->rank + i);
        if (first->op == IR_LOAD) first->flags |= IR_LOWER_BOUND;
        IrValue *index = ir_binary(builder, IR_SUBTRACT, item_as(import, indexes[i], IR_I32), first);
        checked_index(import, item_of(import, index), length);
        position = ir_binary(builder, IR_MULTIPLY, position, ir_convert(builder, IR_I64, length, false));
        position = ir_binary(builder, IR_ADD, position, ir_convert(builder, IR_I64, index, false));
    }
    return locate(import, object, array_data_offset(type), position, type->element);
}

Item call_array_method(Import *import, Method *method, Item *arguments) {
    Type *type = method->owner;
    if (method->array_method == ARRAY_CONSTRUCTOR) import_invalid(import);
    IrAddress address = locate_by_indexes(import, type, arguments[0], arguments + 1);
    if (method->array_method == ARRAY_GET) return load_value(import, type->element, address);
    if (method->array_method == ARRAY_ADDRESS) return writable_address(import, type, arguments[0], address);
    store_checked(import, type->element, arguments[0], address, arguments[method_signature(method)->parameters.count]);
    return (Item){.kind = ITEM_VOID};
}
