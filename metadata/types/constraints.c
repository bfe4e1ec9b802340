#include "metadata/types/constraints.h"

#include "metadata/reader/rows.h"
#include "metadata/types/cast.h"
#include "metadata/types/signature.h"

// II.23.1.7
enum { NEEDS_REFERENCE = 0x4, NEEDS_VALUE = 0x8, NEEDS_CONSTRUCTOR = 0x10, ALLOWS_BYREF_LIKE = 0x20 };

// Constraints may name each other in a cycle only in a bad image.
enum { MAX_CONSTRAINT_CHAIN = 16 };

Method *variable_declaring_method(Type *variable) {
    Token declarer = variable->state->declarer;
    return token_table(declarer) == TABLE_METHOD_DEF ? method_definition_at(variable->assembly, token_row(declarer))
                                                     : NULL;
}

static RowRange constraint_rows(Type *variable) {
    return table_find_all(metadata_of(variable->assembly), COLUMN_GENERIC_PARAM_CONSTRAINT_OWNER, variable->token);
}

uint32_t variable_constraint_count(Type *variable) {
    RowRange rows = constraint_rows(variable);
    return rows.end - rows.first;
}

Type *variable_constraint(Type *variable, uint32_t index) {
    Method *method = variable_declaring_method(variable);
    GenericContext context =
        method ? method_context(method) : (GenericContext){.type = type_enclosing(variable)->arguments};
    Token token = table_token(metadata_of(variable->assembly), COLUMN_GENERIC_PARAM_CONSTRAINT_CONSTRAINT,
                              constraint_rows(variable).first + index);
    return type_from_token(variable->assembly, token, context);
}

static uint32_t special_constraints(Type *variable) {
    return row_flags(metadata_of(variable->assembly), variable->token);
}

bool variable_allows_byref_like(Type *variable) {
    return special_constraints(variable) & ALLOWS_BYREF_LIKE;
}

static bool converts(Type *from, Type *to, uint32_t chain) {
    if (from->kind != TYPE_VARIABLE) return type_can_cast(from, to);
    if (from == to || type_is_known(to, KNOWN_OBJECT)) return true;
    if (type_is_known(to, KNOWN_VALUE_TYPE) && special_constraints(from) & NEEDS_VALUE) return true;
    for (uint32_t i = 0; chain < MAX_CONSTRAINT_CHAIN && i < variable_constraint_count(from); i++)
        if (converts(variable_constraint(from, i), to, chain + 1)) return true;
    return false;
}

bool type_converts_by_constraints(Type *from, Type *to) {
    return converts(from, to, 0);
}

// Value types derive from these.
static bool is_class_of_values(Type *type) {
    return type_is_known(type, KNOWN_OBJECT) || type_is_known(type, KNOWN_VALUE_TYPE) ||
           type_is_known(type, KNOWN_ENUM);
}

static bool has_class_constraint(Type *variable, uint32_t chain) {
    for (uint32_t i = 0; chain < MAX_CONSTRAINT_CHAIN && i < variable_constraint_count(variable); i++) {
        Type *bound = variable_constraint(variable, i);
        if (bound->kind == TYPE_VARIABLE
                ? has_class_constraint(bound, chain + 1)
                : type_is_reference(bound) && !type_is_interface(bound) && !is_class_of_values(bound))
            return true;
    }
    return false;
}

bool type_has_public_constructor(Type *type) {
    Method *constructor = type_default_constructor(type);
    if (!constructor) return type_is_value_type(type);
    return (constructor->flags & METHOD_ACCESS_MASK) == METHOD_PUBLIC && !(type->flags & TYPE_ABSTRACT);
}

// The special constraints that the type meets, and ALLOWS_BYREF_LIKE if it may be such a type.
static uint32_t qualities_of(Type *type) {
    if (type->kind == TYPE_VARIABLE) {
        uint32_t declared = special_constraints(type);
        return declared | (declared & NEEDS_VALUE ? NEEDS_CONSTRUCTOR : 0) |
               (has_class_constraint(type, 0) ? NEEDS_REFERENCE : 0);
    }
    return (type_is_reference(type) ? NEEDS_REFERENCE : 0) |
           (type_is_value_type(type) && !type_nullable_argument(type) ? NEEDS_VALUE : 0) |
           (type_has_public_constructor(type) ? NEEDS_CONSTRUCTOR : 0) |
           (type_is_byref_like(type) ? ALLOWS_BYREF_LIKE : 0);
}

static bool has_static_abstract_method(Type *interface) {
    enum { STATIC_ABSTRACT = METHOD_STATIC | METHOD_ABSTRACT };
    MethodList methods = type_methods(interface->definition);
    EACH (method, methods)
        if (((*method)->flags & STATIC_ABSTRACT) == STATIC_ABSTRACT) return true;
    return false;
}

static bool meets(Type *argument, Type *constraint) {
    if (type_is_interface(argument) && type_is_interface(constraint) && has_static_abstract_method(constraint))
        return false;
    return type_converts_by_constraints(argument, constraint);
}

bool variable_accepts(Type *variable, Type *argument, TypeList type_arguments, TypeList method_arguments) {
    uint32_t wanted = special_constraints(variable), given = qualities_of(argument);
    if (wanted & ~given & (NEEDS_REFERENCE | NEEDS_VALUE | NEEDS_CONSTRUCTOR)) return false;
    if (given & ~wanted & ALLOWS_BYREF_LIKE) return false;
    GenericContext context = {type_arguments, method_arguments};
    for (uint32_t i = 0; i < variable_constraint_count(variable); i++)
        if (!meets(argument, type_substitute(variable_constraint(variable, i), context))) return false;
    return true;
}

void fail_for_constraint(Failure *failure, Type *definition, uint32_t position, Type *argument) {
    fail(failure, FAILURE_TYPE_LOAD,
         "GenericArguments[%u], '%s', on '%s' violates the constraint of type parameter '%s'.", position,
         type_display_name(argument), type_display_name(definition), definition->arguments.items[position]->name);
}

static bool has_constraint(Type *variable, GenericContext context, Type *constraint) {
    if (type_is_known(constraint, KNOWN_OBJECT)) return true;
    if (type_is_known(constraint, KNOWN_VALUE_TYPE) && special_constraints(variable) & NEEDS_VALUE) return true;
    for (uint32_t i = 0; i < variable_constraint_count(variable); i++)
        if (type_substitute(variable_constraint(variable, i), context) == constraint) return true;
    return false;
}

// II.9.9
bool method_keeps_constraints(Method *override, Method *declaration, Type *declarer) {
    // Signatures can agree while a method's rows of generic parameters do not.
    if (override->arguments.count != declaration->definition->arguments.count) return false;
    GenericContext context = {declarer->arguments, override->arguments};
    for (uint32_t i = 0; i < override->arguments.count; i++) {
        Type *own = override->arguments.items[i], *declared = declaration->definition->arguments.items[i];
        if (special_constraints(own) & ~qualities_of(declared) & (NEEDS_REFERENCE | NEEDS_VALUE | NEEDS_CONSTRUCTOR))
            return false;
        for (uint32_t j = 0; j < variable_constraint_count(own); j++)
            if (!has_constraint(declared, context, variable_constraint(own, j))) return false;
    }
    return true;
}
