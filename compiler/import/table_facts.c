#include "compiler/import/table_facts.h"

#include "metadata/reader/image.h"
#include "metadata/support/map.h"
#include "metadata/types/constraints.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/names.h"
#include "runtime/abi/object.h"

uint32_t table_base_size(Type *type) {
    if (type_is_known(type, KNOWN_STRING)) return CILC_STRING_BASE_SIZE;
    if (type_is_array(type))
        return CILC_BASE_SIZE_BIAS + sizeof(CilcArray) +
               (type->kind == TYPE_ARRAY ? 2 * sizeof(int32_t) * type->rank : 0);
    if (type->kind != TYPE_NAMED || type_is_interface(type)) return 0;
    uint64_t size =
        CILC_BASE_SIZE_BIAS + sizeof(CilcObject) + (type->is_open ? 0 : align_up(type_instance_size(type), 8));
    return size < CILC_MINIMUM_BASE_SIZE ? CILC_MINIMUM_BASE_SIZE : (uint32_t)size;
}

uint8_t table_element_type(Type *type) {
    ElementType code = type_element_type(type_underlying(type));
    if (code == ELEMENT_STRING || code == ELEMENT_OBJECT) return ELEMENT_CLASS;
    return code == ELEMENT_TYPEDBYREF ? ELEMENT_VALUETYPE : code;
}

uint32_t table_component_size(Type *type) {
    if (type_is_known(type, KNOWN_STRING)) return sizeof(uint16_t);
    if (!type_is_array(type)) return 0;
    return type->is_open ? sizeof(void *) : type_size(type->element);
}

// The top bit keeps it clear of 0 and of the reserved keys.
uint64_t table_dispatch_key(Method *method) {
    return map_key_of_text(method_unique_name(method)).first | (uint64_t)1 << 63;
}

bool table_is_exact(Type *type) {
    // Arrays of integers and enums of one size pass for each other.
    if (type->kind == TYPE_VECTOR)
        return table_is_exact(type->element) && !type_is_primitive(type_underlying(type->element));
    return type->kind == TYPE_NAMED && (type->flags & TYPE_SEALED) && !type_is_interface(type) &&
           !type_has_variance(type);
}

static uint32_t variable_flags(Type *variable) {
    return table_cell(&variable->assembly->image->metadata, COLUMN_GENERIC_PARAM_FLAGS, token_row(variable->token));
}

// As Type.BaseType has it.
static Type *variable_parent(Type *variable) {
    enum { IS_CLASS = 0x4, IS_STRUCT = 0x8 };
    Type *parent = known_type(variable->system, variable_flags(variable) & IS_STRUCT ? KNOWN_VALUE_TYPE : KNOWN_OBJECT);
    for (uint32_t i = 0; i < variable_constraint_count(variable); i++) {
        Type *constraint = variable_constraint(variable, i);
        bool says_nothing = constraint->kind == TYPE_VARIABLE
                                ? !(variable_flags(constraint) & (IS_CLASS | IS_STRUCT))
                                : type_is_interface(constraint) || type_is_known(constraint, KNOWN_OBJECT);
        if (!says_nothing && type_load(constraint, &(Failure){0})) parent = constraint;
    }
    return parent;
}

// An open parent may mention ever deeper instantiations of its own child, so its definition stands for it.
Type *table_parent(Type *type) {
    Type *parent = type->kind == TYPE_VARIABLE ? variable_parent(type) : type_parent(type);
    return parent && parent->is_open ? parent->definition : parent;
}

TypeList table_arguments(Type *type, Arena *arena) {
    if (type->kind == TYPE_NAMED && (type->arguments.count || !type_is_enum(type))) return type->arguments;
    if (type->kind == TYPE_VARIABLE) return (TypeList){0};
    TypeList rest = type->kind == TYPE_FUNCTION_POINTER ? type->signature->parameters : (TypeList){0};
    Type **items = ARENA_ARRAY(arena, Type *, rest.count + 1);
    items[0] = type->kind == TYPE_FUNCTION_POINTER ? type->signature->result
               : type->kind == TYPE_NAMED          ? type_underlying(type)
                                                   : type->element;
    for (uint32_t i = 0; i < rest.count; i++) items[i + 1] = rest.items[i];
    return (TypeList){items, rest.count + 1};
}

bool table_has_own_handle(Type *type) {
    return type->kind != TYPE_NAMED && !type_is_array(type);
}

uint32_t table_category(Type *type) {
    if (type_is_array(type)) return type->kind == TYPE_VECTOR ? CILC_TABLE_VECTOR : CILC_TABLE_ARRAY;
    if (type_is_interface(type)) return CILC_TABLE_INTERFACE;
    if (!type_is_value_type(type)) return CILC_TABLE_CLASS;
    if (type_is_enum(type)) return CILC_TABLE_ENUM;
    if (type_is_primitive(type) || type_is_known(type, KNOWN_VOID)) return CILC_TABLE_PRIMITIVE;
    return type_nullable_argument(type) && !type->is_open ? CILC_TABLE_NULLABLE : CILC_TABLE_STRUCT;
}

OffsetList table_references(Type *type) {
    static const uint32_t start = 0;
    if (type->is_open || table_has_own_handle(type)) return (OffsetList){0};
    if (!type_is_array(type)) return type_reference_offsets(type);
    if (type_is_reference(type->element)) return (OffsetList){&start, 1};
    return type_is_value_type(type->element) ? type_reference_offsets(type->element) : (OffsetList){0};
}

uint32_t table_flags(Type *type) {
    uint32_t flags = table_category(type) | (type->is_open ? CILC_TABLE_OPEN : 0) |
                     (table_references(type).count ? CILC_TABLE_HAS_REFERENCES : 0);
    uint32_t component_size = table_component_size(type);
    if (component_size) return flags | CILC_TABLE_HAS_COMPONENT_SIZE | component_size;
    if (type->kind != TYPE_NAMED) return flags;
    if (type->arguments.count)
        flags |= type->definition == type ? CILC_TABLE_GENERIC_DEFINITION : CILC_TABLE_INSTANTIATION;
    if (type_has_variance(type)) flags |= CILC_TABLE_HAS_VARIANCE;
    if (type_default_constructor(type->definition)) flags |= CILC_TABLE_HAS_DEFAULT_CONSTRUCTOR;
    if (type_is_byref_like(type)) flags |= CILC_TABLE_BYREF_LIKE;
    if (!type->is_open && type_finalizer(type)) flags |= CILC_TABLE_HAS_FINALIZER;
    return flags;
}
