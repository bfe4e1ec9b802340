// Decides whether .NET would load a type.
//
// A type loads when it passes its own checks and so does everything that it depends on. An instantiation depends on its
// definition and its arguments; a definition on the supertypes and struct fields that it spells out. Supertypes are
// never instantiated here, so the set is finite even for `class A<T> : B<A<A<T>>>`.
#include "metadata/types/constraints.h"
#include "metadata/types/names.h"
#include "metadata/types/virtuals.h"

enum { MAX_ARRAY_ELEMENT_SIZE = 0xFFFF, MAX_ARITY = 0xFFFF };

typedef struct {
    Arena scratch;
    VEC(Type *) pending;
    Map seen;
} Loader;

static void require(Loader *loader, Type *type) {
    if (!type->state->is_loaded && map_add(&loader->scratch, &loader->seen, MAP_KEY(type, 0)))
        VEC_PUSH(&loader->scratch, loader->pending, type);
}

static void require_all(Loader *loader, TypeList types) {
    EACH (type, types) require(loader, *type);
}

static const Problem *check_fields(Loader *loader, Type *definition) {
    FieldList fields = type_fields(definition);
    EACH (field, fields) {
        Type *type = field_type(*field);
        if (!((*field)->flags & FIELD_STATIC)) {
            if (type_is_interface(definition))
                return problem_loading(definition, " because an interface cannot have instance fields.");
            if (type_is_value_type(type)) require(loader, type);
        } else if (type->kind == TYPE_BYREF || type_is_byref_like(type)) {
            return problem_new(definition->system, FAILURE_TYPE_LOAD,
                               "A ByRef or ByRef-like type cannot be used as the type for a static field.");
        }
    }
    if (type_is_enum(definition) &&
        (!enum_value_type(definition) || type_instance_size(definition) != type_layout(definition)->size))
        return problem_loading(definition, " because an enum must have a single instance field, of a primitive type.");
    return NULL;
}

static const Problem *check_layout_kind(Type *definition, Type *parent) {
    uint32_t kind = definition->flags & TYPE_LAYOUT_MASK;
    if (kind == TYPE_EXPLICIT_LAYOUT && definition->arguments.count)
        return problem_loading(definition, " because generic types cannot have explicit layout.");
    bool has_automatic_parent = parent && type_is_reference(definition) && !type_is_known(parent, KNOWN_OBJECT) &&
                                !(parent->flags & TYPE_LAYOUT_MASK);
    return kind && has_automatic_parent ? problem_loading(definition, " because the format is invalid.") : NULL;
}

static bool has_too_many_variables(Type *definition) {
    if (table_row_count(metadata_of(definition->assembly), TABLE_GENERIC_PARAM) <= MAX_ARITY) return false;
    MethodList methods = type_methods(definition);
    EACH (method, methods)
        if ((*method)->arguments.count > MAX_ARITY) return true;
    return definition->arguments.count > MAX_ARITY;
}

static const Problem *check_definition(Loader *loader, Type *definition) {
    if (definition_is_unfinished(definition)) return problem_loading(definition, ".");
    if (has_too_many_variables(definition))
        return problem_loading(definition, " because it has too many generic arguments.");
    const Supertypes *supertypes = definition_supertypes(definition);
    if (supertypes->problem || definition->assembly->is_framework) return supertypes->problem;
    if (definition_is_expansive(definition))
        return problem_loading(definition, " because it has recursive generic definition.");
    if (supertypes->parent) require(loader, supertypes->parent);
    require_all(loader, supertypes->interfaces);
    if (type_interfaces(definition).count == MAX_INTERFACES)
        return problem_loading(definition, " because it has too many interfaces.");

    const Problem *problem = check_fields(loader, definition);
    if (!problem) problem = check_layout_kind(definition, supertypes->parent);
    if (!problem) problem = definition_check_variance(definition);
    if (!problem) problem = type_layout(definition)->problem;
    if (!problem) problem = definition_overrides(definition)->problem;
    if (!problem) problem = definition_virtuals(definition)->problem;
    if (!problem) problem = definition_check_implemented(definition);
    // .NET loads the parent first, and so reports its problem.
    return problem && supertypes->parent ? check_definition(loader, supertypes->parent->definition) ?: problem
                                         : problem;
}

// Compilers check constraints, and reflection checks them all. This one keeps byrefs off the heap.
static const Problem *check_byref_like_arguments(Type *type) {
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        Type *argument = type->arguments.items[i], *variable = type->definition->arguments.items[i];
        if (!type_is_byref_like(argument) || variable_allows_byref_like(variable)) continue;
        Failure failure = {0};
        fail_for_constraint(&failure, type->definition, i, argument);
        return problem_new(type->system, failure.kind, "%s", failure.message);
    }
    return NULL;
}

// II.12.2.1: arguments may not make two of the interfaces that a type declares the same.
static bool has_overlapping_interfaces(Loader *loader, Type *type) {
    TypeList declared = definition_supertypes(type->definition)->interfaces;
    Map spellings = {0};
    EACH (interface, declared) {
        MapKey key = MAP_KEY(type_within(*interface, type), 0);
        Type *earlier = map_get(&spellings, key);
        if (earlier && earlier != *interface) return true;
        map_put(&loader->scratch, &spellings, key, *interface);
    }
    return false;
}

static const Problem *check_instantiation(Loader *loader, Type *type) {
    require(loader, type->definition);
    require_all(loader, type->arguments);
    const Problem *problem = check_byref_like_arguments(type);
    if (problem) return problem;
    if (!type->is_open && !type->assembly->is_framework && has_overlapping_interfaces(loader, type))
        return problem_new(type->system, FAILURE_TYPE_LOAD,
                           "The type '%s' in assembly '%s' has a contracting interface set for some instantiations",
                           type_definition_name(type), assembly_display_name(type->assembly));
    bool is_trusted = type->assembly->is_framework && !type_is_value_type(type);
    return type->is_open || is_trusted ? NULL : type_layout(type)->problem;
}

static const Problem *check_array(Type *array) {
    Type *element = array->element;
    const char *kind = element->kind == TYPE_BYREF          ? "ByRef"
                       : type_is_byref_like(element)        ? "ByRef-like"
                       : type_is_known(element, KNOWN_VOID) ? "System.Void"
                                                            : NULL;
    if (kind)
        return problem_new(array->system, FAILURE_TYPE_LOAD,
                           "Could not create array type '%s' from assembly '%s' because the element type is %s.",
                           type_display_name(array), assembly_display_name(array->assembly), kind);
    if (array->rank > MAX_RANK)
        return problem_new(array->system, FAILURE_TYPE_LOAD, "'%s' from assembly '%s' has too many dimensions.",
                           type_definition_name(element), assembly_display_name(array->assembly));
    if (type_size(element) > MAX_ARRAY_ELEMENT_SIZE)
        return problem_new(
            array->system, FAILURE_TYPE_LOAD,
            "Array of type '%s' from assembly '%s' cannot be created because base value type is too large.",
            type_display_name(element), assembly_display_name(array->assembly));
    return NULL;
}

static const Problem *check(Loader *loader, Type *type) {
    if (type->state->defect) return type->state->defect;
    if (type->state->load_problem) return type->state->load_problem;
    switch (type->kind) {
    case TYPE_NAMED:
        return type == type->definition ? check_definition(loader, type) : check_instantiation(loader, type);
    case TYPE_VECTOR:
    case TYPE_ARRAY: require(loader, type->element); return check_array(type);
    case TYPE_POINTER:
    case TYPE_BYREF:
        require(loader, type->element);
        return type->element->kind == TYPE_BYREF
                   ? problem_loading(type->element, " because nothing can point to a ByRef.")
                   : NULL;
    case TYPE_FUNCTION_POINTER:
        require(loader, type->signature->result);
        require_all(loader, type->signature->parameters);
        break;
    case TYPE_VARIABLE: break;
    }
    return NULL;
}

// Dependencies can form cycles, so none of the types counts as loaded until all have passed.
static const Problem *load_with_dependencies(Type *type) {
    Loader loader = {0};
    require(&loader, type);
    const Problem *problem = NULL;
    for (uint32_t i = 0; i < loader.pending.count && !problem; i++) {
        Type *next = loader.pending.items[i];
        problem = next->state->load_problem = check(&loader, next);
    }
    if (!problem)
        EACH (passed, loader.pending) PUBLISH((*passed)->state->is_loaded, true);
    arena_release(&loader.scratch);
    return type->state->load_problem = problem;
}

bool type_load(Type *type, Failure *failure) {
    if (CACHED(type->state->is_loaded)) return true;
    LOCK(type->system);
    return problem_report(load_with_dependencies(type), failure);
}

bool type_load_for_storage(Type *type, Failure *failure) {
    return problem_report(type->state->defect, failure) && (!type_is_value_type(type) || type_load(type, failure));
}

bool signature_load(const Signature *signature, Failure *failure) {
    EACH (parameter, signature->parameters)
        if (!type_load_for_storage(*parameter, failure)) return false;
    return type_load_for_storage(signature->result, failure);
}

bool method_load(Method *method, Failure *failure) {
    if (CACHED(method->state->is_loaded)) return true;
    if (!type_load(method->owner, failure)) return false;
    EACH (argument, method->arguments)
        if (!type_load(*argument, failure)) return false;
    const Signature *signature = method_declared_signature(method);
    if (!problem_report(method->state->defect, failure) || !signature_load(signature, failure)) return false;
    PUBLISH(method->state->is_loaded, true);
    return true;
}

bool field_load(Field *field, Failure *failure) {
    return type_load(field->owner, failure) && type_load_for_storage(field_declared_type(field), failure) &&
           (field->flags & FIELD_STATIC || problem_report(type_layout(field->owner)->problem, failure));
}
