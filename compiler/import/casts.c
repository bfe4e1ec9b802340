// Casts, boxes and typed references.
#include <stddef.h>

#include "compiler/import/dynamic_casts.h"
#include "compiler/import/import.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/cast.h"

// A box of Nullable<T> holds a T.
static Type *boxed_type(Type *type) {
    Type *argument = type_nullable_argument(type);
    return argument ? argument : type;
}

Type *exact_class(Item object) {
    Type *type = object.known.type;
    if (object.kind == ITEM_BOX) return boxed_type(type);
    if (object.kind != ITEM_SCALAR || object.value->type != IR_REF || !type) return NULL;
    return object.known.exact || table_is_exact(type) ? type : NULL;
}

Item box_value(Import *import, Type *type, Item value) {
    if (type_is_reference(type)) return value;
    if (!type_is_value_type(type)) import_invalid(import);
    value = item_settle(import, value);
    const Item *boxed = arena_copy(&import->scratch, &value, sizeof value);
    return (Item){.kind = ITEM_BOX, .known = {.type = type, .non_null = !type_nullable_argument(type)}, .boxed = boxed};
}

Item allocate_box(Import *import, Item box) {
    Type *type = box.known.type, *argument = type_nullable_argument(type);
    Item value = *box.boxed;
    if (argument) return call_generic_helper(import, HELPER_BOX_NULLABLE, argument, &value);
    if (type_is_byref_like(type)) {
        Failure failure = {.kind = FAILURE_NONE};
        fail(&failure, FAILURE_INVALID_PROGRAM, "Common Language Runtime detected an invalid program.");
        throw_failure(import, &failure);
        return item_integer(import, IR_REF, 0);
    }
    Item object = allocate_object(import, type);
    store_value(import, type, ir_at(object.value, sizeof(CilcObject), ALIAS_UNKNOWN), value);
    return object;
}

// An integer or pointer that is zero exactly when the item is.
IrValue *test_not_null(Import *import, Item item) {
    if (item.known.non_null) return ir_constant(&import->builder, IR_I32, 1);
    if (item.kind == ITEM_BOX)
        return load_instance_field(import, core_field(import, item.known.type, "hasValue"), *item.boxed).value;
    IrValue *value = item_value(import, item);
    if (ir_is_float(value->type)) import_invalid(import);
    return value;
}

typedef enum { CAST_UNKNOWN, CAST_SUCCEEDS, CAST_FAILS } CastOutcome;

// For an object that is not null.
static CastOutcome predict_cast(Item object, Type *target) {
    if (type_is_known(target, KNOWN_OBJECT)) return CAST_SUCCEEDS;
    if (type_is_byref_like(target))
        return object.kind == ITEM_BOX && object.known.type == target ? CAST_SUCCEEDS : CAST_FAILS;
    Type *exact = exact_class(object);
    if (exact) return type_can_cast(exact, target) ? CAST_SUCCEEDS : CAST_FAILS;
    // Unverifiable IL keeps any object in a variable of an interface type.
    Type *bound = object.kind == ITEM_SCALAR && object.value->type == IR_REF ? object.known.type : NULL;
    return bound && !type_is_interface(bound) && type_can_cast(bound, target) ? CAST_SUCCEEDS : CAST_UNKNOWN;
}

static IrValue *test_instance(Import *import, Type *target, IrValue *object, bool non_null) {
    IrValue *test = ir_emit(&import->builder, IR_IS_INSTANCE, IR_I32, IR_LIST(object));
    test->class_type = target;
    if (non_null) test->flags = IR_OF_OBJECT;
    return test;
}

static Item with_class(Import *import, IrValue *object, Type *type) {
    Item item = item_of(import, object);
    if (!item.known.type) item.known.type = type;
    return item;
}

Item cast_or_null(Import *import, Type *type, Item object) {
    Type *target = boxed_type(type);
    CastOutcome outcome = item_is_null(object) ? CAST_FAILS : predict_cast(object, target);
    if (outcome == CAST_SUCCEEDS) return object;
    Item null = item_integer(import, IR_REF, 0);
    bool asks = !item_is_null(object) && object.kind != ITEM_BOX && may_be_claimed(import, target);
    if (outcome == CAST_FAILS && !asks) return null;
    IrValue *value = item_as(import, object, IR_REF);
    IrValue *test = test_instance(import, target, value, object.known.non_null);
    if (asks) test = test_claim(import, test, false);
    return with_class(import, ir_select(&import->builder, test, value, null.value), target);
}

static void check_cast(Import *import, IrValue *failed, IrValue *object, Type *target) {
    IrValue *table = table_of(import, target);
    ir_check(&import->builder, failed, 0, import_helper(import->importer, HELPER_THROW_INVALID_CAST),
             IR_LIST(object, table));
}

Item cast_or_throw(Import *import, Type *type, Item object) {
    IrBuilder *builder = &import->builder;
    Type *target = boxed_type(type);
    if (item_is_null(object) || predict_cast(object, target) == CAST_SUCCEEDS) return object;
    IrValue *value = item_as(import, object, IR_REF);
    IrValue *test = test_instance(import, target, value, object.known.non_null);
    if (may_be_claimed(import, target)) test = test_claim(import, test, true);
    IrValue *failed = ir_compare_constant(builder, IR_EQ, test, 0);
    if (!object.known.non_null)
        failed = ir_binary(builder, IR_AND, failed, ir_compare_constant(builder, IR_NE, value, 0));
    check_cast(import, failed, value, target);
    Item result = with_class(import, value, target);
    result.known.non_null = object.known.non_null;
    return result;
}

// A primitive and the enums over it unbox as each other.
static IrValue *test_wrong_box(Import *import, Type *type, IrValue *object) {
    IrBuilder *builder = &import->builder;
    if (!type_is_primitive(type_underlying(type)))
        return ir_compare(builder, IR_NE, ir_load_header(builder, object), header_of(import, type));
    IrAddress code = ir_at(ir_load_table(builder, object), offsetof(CilcMethodTable, element_type), ALIAS_CONSTANT);
    return ir_compare_constant(builder, IR_NE, ir_load(builder, IR_U8, code), table_element_type(type));
}

Item unbox_address(Import *import, Type *type, Item object) {
    if (!type_is_value_type(type)) import_invalid(import);
    if (type_nullable_argument(type)) return item_address(item_spill(import, unbox_value(import, type, object), type));
    object = item_settle(import, object);
    IrValue *value = check_not_null(import, object);
    if (exact_class(object) != type) check_cast(import, test_wrong_box(import, type, value), value, type);
    return item_address(ir_at(value, sizeof(CilcObject), ALIAS_UNKNOWN));
}

static bool same_primitive(Type *left, Type *right) {
    return type_is_primitive(type_underlying(left)) && type_underlying(left) == type_underlying(right);
}

Item unbox_value(Import *import, Type *type, Item object) {
    if (!type_is_value_type(type)) return cast_or_throw(import, type, object);
    if (object.kind == ITEM_BOX && (object.known.type == type || same_primitive(object.known.type, type))) {
        const Shape *layout = shape(import, type);
        if (layout->is_struct) return *object.boxed;
        IrValue *value;
        item_pieces(import, *object.boxed, layout, &value);
        return item_typed(import, layout, &value);
    }
    Type *argument = type_nullable_argument(type);
    if (!argument) return load_value(import, type, unbox_address(import, type, object).address);
    return item_is_null(object) ? item_zero(import, type)
                                : call_generic_helper(import, HELPER_UNBOX_NULLABLE, argument, &object);
}

static IrValue *type_handle(Import *import, Type *type) {
    Item handle = load_instance_field(import, core_field(import, known(import, KNOWN_RUNTIME_TYPE), "m_handle"),
                                      item_type_object(import, type));
    return handle.value;
}

static Item typed_reference_part(Import *import, const char *name, Item reference) {
    return load_instance_field(import, core_field(import, known(import, KNOWN_TYPED_REFERENCE), name), reference);
}

Item make_typed_reference(Import *import, Type *type, Item address) {
    IrValue *pieces[] = {item_as(import, address, IR_PTR), type_handle(import, type)};
    return item_typed(import, shape(import, known(import, KNOWN_TYPED_REFERENCE)), pieces);
}

Item typed_reference_value(Import *import, Type *type, Item reference) {
    IrValue *held = typed_reference_part(import, "_type", reference).value;
    check(import, ir_compare(&import->builder, IR_NE, held, type_handle(import, type)),
          HELPER_THROW_TYPED_REFERENCE_CAST);
    return typed_reference_part(import, "_value", reference);
}

Item typed_reference_type(Import *import, Item reference) {
    Item handle = typed_reference_part(import, "_type", reference);
    return call_method(import, type_find_method(known(import, KNOWN_RUNTIME_TYPE_HANDLE), "FromIntPtr"), &handle);
}
