// Questions about types that each instantiation settles, which is how generic code sheds the branches it does not take.
#include <stddef.h>
#include <string.h>

#include "compiler/import/intrinsic.h"
#include "metadata/types/cast.h"
#include "metadata/types/constraints.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/layout.h"

static bool give_type(IntrinsicCall *call, Type *type) {
    return give(call, type ? item_type_object(call->import, type) : item_integer(call->import, IR_REF, 0));
}

static bool expand_type_from_handle(IntrinsicCall *call) {
    Import *import = call->import;
    return give(call,
                load_instance_field(import, core_field(import, known(import, KNOWN_RUNTIME_TYPE_HANDLE), "m_type"),
                                    call->arguments[0]));
}

static bool expand_type_handle(IntrinsicCall *call) {
    if (!item_constant_type(call->arguments[0])) return false;
    return give(call,
                item_typed(call->import, shape(call->import, call->signature->result), &call->arguments[0].value));
}

static bool expand_get_type(IntrinsicCall *call) {
    Import *import = call->import;
    Item object = call->arguments[0];
    Type *exact = exact_class(object);
    if (exact && object.known.non_null) return give_type(call, exact);
    IrValue *table = ir_load_table(call->builder, check_not_null(import, object));
    IrValue *state = ir_load(call->builder, IR_PTR, ir_at(table, offsetof(CilcMethodTable, state), ALIAS_CONSTANT));
    IrValue *address =
        ir_offset(call->builder, state, ir_constant(call->builder, IR_I64, -(int64_t)offsetof(CilcTypeRecord, state)));
    Item result = item_of(import, ir_reinterpret(call->builder, IR_REF, address));
    result.known = (Knowledge){.type = known(import, KNOWN_RUNTIME_TYPE), .exact = true, .non_null = true};
    return give(call, result);
}

// The header word of a type that is a constant or comes straight from GetType, or else NULL.
static IrValue *header_behind(Import *import, Item type) {
    static const IrOp chain[] = {IR_REINTERPRET, IR_OFFSET, IR_LOAD, IR_TABLE};
    if (item_constant_type(type)) return header_of(import, item_constant_type(type));
    IrValue *value = type.value;
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        if (value->op != chain[i]) return NULL;
        value = value->operands[0];
    }
    return value;
}

// A RuntimeType equals only itself.
static bool expand_equality(IntrinsicCall *call) {
    Import *import = call->import;
    Item left = call->arguments[0], right = call->arguments[1];
    IrCondition condition = (IrCondition)call->intrinsic->variant;
    if (left.kind != ITEM_SCALAR || right.kind != ITEM_SCALAR) return false;
    Type *runtime_type = known(import, KNOWN_RUNTIME_TYPE);
    bool by_address = exact_class(left) == runtime_type || exact_class(right) == runtime_type ||
                      ir_is_constant(left.value, 0) || ir_is_constant(right.value, 0);
    if (!by_address) return false;
    IrValue *left_header = header_behind(import, left), *right_header = header_behind(import, right);
    if (left_header && right_header)
        return give_value(call, ir_compare(call->builder, condition, left_header, right_header));
    return give_value(call, compare_items(import, condition, left, right));
}

static bool is_generic(Type *type) {
    return type->kind == TYPE_NAMED && type->arguments.count;
}

static bool (*const predicates[])(Type *) = {type_is_value_type, type_is_enum, type_is_primitive,
                                             type_is_byref_like, is_generic,   type_is_interface,
                                             type_is_array};
enum { IS_VALUE_TYPE, IS_ENUM, IS_PRIMITIVE, IS_BYREF_LIKE, IS_GENERIC, IS_INTERFACE, IS_ARRAY };

static Type *closed_type(IntrinsicCall *call, uint32_t argument) {
    Type *type = item_constant_type(call->arguments[argument]);
    return type && !type->is_open ? type : NULL;
}

static bool expand_predicate(IntrinsicCall *call) {
    Type *type = closed_type(call, 0);
    return type && give_integer(call, predicates[call->intrinsic->variant](type));
}

// The variant is the position of the target.
static bool expand_assignable(IntrinsicCall *call) {
    Type *to = closed_type(call, (uint32_t)call->intrinsic->variant),
         *from = closed_type(call, !call->intrinsic->variant);
    return to && from && give_integer(call, type_can_cast(from, to) || type_nullable_argument(to) == from);
}

static bool expand_underlying(IntrinsicCall *call) {
    Type *type = closed_type(call, 0);
    return type && type_is_enum(type) && give_type(call, type_underlying(type));
}

static bool expand_definition(IntrinsicCall *call) {
    Type *type = closed_type(call, 0);
    return type && is_generic(type) && give_type(call, type->definition);
}

static bool expand_nullable_argument(IntrinsicCall *call) {
    Type *type = closed_type(call, 0);
    return type && give_type(call, type_nullable_argument(type));
}

static bool expand_type_code(IntrinsicCall *call) {
    static const char *const names[] = {"Empty",  "Object",  "DBNull",   "Boolean", "Char",  "SByte",  "Byte",
                                        "Int16",  "UInt16",  "Int32",    "UInt32",  "Int64", "UInt64", "Single",
                                        "Double", "Decimal", "DateTime", "",        "String"};
    Type *type = closed_type(call, 0);
    if (!type) return false;
    type = type_underlying(type);
    bool is_system =
        type->assembly == type_system_core_library(type->system) && strcmp(type->name_space, "System") == 0;
    for (size_t code = 2; is_system && code < COUNT_OF(names); code++)
        if (strcmp(type->name, names[code]) == 0) return give_integer(call, (int64_t)code);
    return give_integer(call, 1);
}

static bool expand_has_references(IntrinsicCall *call) {
    return give_integer(call, type_has_references(generic_argument(call)));
}

static bool is_integer(Import *import, Type *type) {
    return type_is_primitive(type_underlying(type)) && !ir_is_float(shape(import, type)->pieces[0].type);
}

static bool expand_bitwise_equatable(IntrinsicCall *call) {
    return give_integer(call, is_integer(call->import, generic_argument(call)));
}

static bool expand_is_inline_array(IntrinsicCall *call) {
    return give_integer(call, type_inline_array_length(generic_argument(call)) != 0);
}

static bool expand_table_of(IntrinsicCall *call) {
    return give_value(call, table_of(call->import, generic_argument(call)));
}

// Pointers and byrefs have handles that are not their tables.
static bool expand_handle_of(IntrinsicCall *call) {
    Type *type = generic_argument(call);
    if (type->kind != TYPE_NAMED && !type_is_array(type)) return false;
    IrValue *table = table_of(call->import, type);
    return give(call, item_typed(call->import, shape(call->import, call->signature->result), &table));
}

static bool expand_singleton(IntrinsicCall *call) {
    Type *types[3];
    uint32_t count = call->signature->parameters.count;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = item_constant_type(call->arguments[i]);
        if (!types[i]) return false;
    }
    Type *type = count == 1 ? types[0] : type_instantiate(types[0], (TypeList){types + 1, count - 1});
    if (!type_load(type, &call->import->failure)) import_abandon(call->import);
    return give_value(
        call, ir_symbol(call->builder, IR_REF, symbol_of_type(call->import->symbols, SYMBOL_SINGLETON, type), 0));
}

static bool expand_has_constructor(IntrinsicCall *call) {
    return give_integer(call, type_has_public_constructor(generic_argument(call)));
}

static bool expand_construct(IntrinsicCall *call) {
    Type *type = generic_argument(call);
    Method *constructor = type_has_public_constructor(type) ? type_default_constructor(type) : NULL;
    return give(call,
                constructor ? construct_object(call->import, constructor, &(Item){0}) : item_zero(call->import, type));
}

static bool overrides_equals(Import *import, Type *type) {
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    Method *equals = dispatch_resolve(type, type_find_method(known(import, KNOWN_VALUE_TYPE), "Equals"), &ignored);
    return !equals || equals->owner == type;
}

static bool can_compare_bits(Import *import, Type *type) {
    const Shape *layout = shape(import, type);
    if (!layout->is_struct) return !layout->has_references && !ir_is_float(layout->pieces[0].type);
    uint32_t covered = 0;
    FieldList fields = type_fields(type);
    EACH (field, fields) {
        if ((*field)->flags & FIELD_STATIC) continue;
        Type *held = field_type(*field);
        if (!can_compare_bits(import, held) || (shape(import, held)->is_struct && overrides_equals(import, held)))
            return false;
        covered += type_size(held);
    }
    return covered == layout->size && !type_has_opaque_layout(type) && !type_inline_array_length(type);
}

static bool expand_can_compare_bits(IntrinsicCall *call) {
    return give_integer(call, can_compare_bits(call->import, generic_argument(call)));
}

// Calls the helper for each field, with the result so far and the field's address in each argument.
static bool expand_over_fields(IntrinsicCall *call) {
    Import *import = call->import;
    Helper helper = (Helper)call->intrinsic->variant;
    Item result = item_integer(import, IR_I32, helper == HELPER_FIELD_EQUALS);
    FieldList fields = type_fields(generic_argument(call));
    EACH (field, fields) {
        if ((*field)->flags & FIELD_STATIC) continue;
        Item arguments[3] = {result};
        for (uint32_t i = 0; i < call->signature->parameters.count; i++)
            arguments[i + 1] = item_address(instance_field_address(import, *field, call->arguments[i]));
        Type *type = field_type(*field);
        bool is_pointer = !type_is_reference(type) && !type_is_value_type(type);
        result = call_generic_helper(import, helper, is_pointer ? known(import, KNOWN_INTPTR) : type, arguments);
    }
    return give(call, result);
}

#define TYPE "System.Type"
#define HELPERS "System.Runtime.CompilerServices.RuntimeHelpers"
#define OVERLAY "Cilc.Intrinsics"

// clang-format off
const Intrinsic type_intrinsics[] = {
    {"System.Object", "GetType", .expand = expand_get_type},
    {TYPE, "GetTypeFromHandle", .expand = expand_type_from_handle},
    {TYPE, "get_TypeHandle", .expand = expand_type_handle},
    {TYPE, "op_Equality", expand_equality, .variant = IR_EQ},
    {TYPE, "op_Inequality", expand_equality, .variant = IR_NE},
    {TYPE, "get_IsValueType", expand_predicate, .variant = IS_VALUE_TYPE},
    {TYPE, "get_IsEnum", expand_predicate, .variant = IS_ENUM},
    {"System.RuntimeType", "get_IsActualEnum", expand_predicate, .variant = IS_ENUM},
    {TYPE, "get_IsPrimitive", expand_predicate, .variant = IS_PRIMITIVE},
    {TYPE, "get_IsByRefLike", expand_predicate, .variant = IS_BYREF_LIKE},
    {TYPE, "get_IsGenericType", expand_predicate, .variant = IS_GENERIC},
    {TYPE, "get_IsInterface", expand_predicate, .variant = IS_INTERFACE},
    {TYPE, "get_IsArray", expand_predicate, .variant = IS_ARRAY},
    {TYPE, "IsAssignableFrom", expand_assignable, .variant = 0},
    {TYPE, "IsAssignableTo", expand_assignable, .variant = 1},
    {TYPE, "GetEnumUnderlyingType", .expand = expand_underlying},
    {TYPE, "GetGenericTypeDefinition", .expand = expand_definition},
    {TYPE, "GetTypeCode", .expand = expand_type_code},
    {"System.Nullable", "GetUnderlyingType", .expand = expand_nullable_argument},
    {HELPERS, "IsReferenceOrContainsReferences", .expand = expand_has_references},
    {HELPERS, "IsBitwiseEquatable", .expand = expand_bitwise_equatable},
    {"System.Runtime.CompilerServices.TypeHandle", "TypeHandleOf", .expand = expand_handle_of},
    {OVERLAY, "TableOf", .expand = expand_table_of},
    {OVERLAY, "Singleton", .expand = expand_singleton},
    {OVERLAY, "HasPublicDefaultConstructor", .expand = expand_has_constructor},
    {OVERLAY, "Construct", .expand = expand_construct},
    {OVERLAY, "IsInlineArray", .expand = expand_is_inline_array},
    {OVERLAY, "CanCompareBits", .expand = expand_can_compare_bits},
    {OVERLAY, "FieldsEqual", expand_over_fields, .variant = HELPER_FIELD_EQUALS},
    {OVERLAY, "HashFields", expand_over_fields, .variant = HELPER_FIELD_HASH},
    {0},
};
// clang-format on
