// Checks that variant parameters appear only where their variance allows (ECMA-335 II.9.7).
#include "metadata/types/constraints.h"
#include "metadata/types/internal.h"

// `position` is the variance that a parameter may have here. One without variance may be anywhere.
static bool is_valid_at(Type *definition, Type *type, int position) {
    if (!type->is_open) return true;
    if (type->kind == TYPE_VARIABLE) {
        bool is_own = type->rank < definition->arguments.count && definition->arguments.items[type->rank] == type;
        int variance = is_own ? type_variance(definition, type->rank) : VARIANCE_NONE;
        return variance == VARIANCE_NONE || variance == position;
    }
    if (type->element) return is_valid_at(definition, type->element, type_is_array(type) ? position : VARIANCE_NONE);
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        int declared = type_variance(type, i);
        int inner = declared == VARIANCE_NONE || position == VARIANCE_NONE ? VARIANCE_NONE
                    : declared == position                                 ? VARIANCE_COVARIANT
                                                                           : VARIANCE_CONTRAVARIANT;
        if (!is_valid_at(definition, type->arguments.items[i], inner)) return false;
    }
    return true;
}

static bool has_valid_constraints(Type *definition, Method *method) {
    EACH (variable, method->arguments)
        for (uint32_t i = 0; i < variable_constraint_count(*variable); i++)
            if (!is_valid_at(definition, variable_constraint(*variable, i), VARIANCE_CONTRAVARIANT)) return false;
    return true;
}

static const Problem *misuse(Type *definition, const char *place, Method *method) {
    Arena *arena = &definition->system->arena;
    if (method) place = arena_printf(arena, "%s in method '%s'", place, method->name);
    return problem_loading(
        definition,
        arena_printf(arena, " because a covariant or contravariant type parameter was used illegally in %s.", place));
}

const Problem *definition_check_variance(Type *definition) {
    if (!type_has_variance(definition)) return NULL;
    if (!type_is_interface(definition) && !type_is_delegate(definition))
        return problem_loading(
            definition,
            " because it declares a covariant or contravariant type parameter and is not an interface or delegate.");
    EACH (interface, definition_supertypes(definition)->interfaces)
        if (!is_valid_at(definition, *interface, VARIANCE_COVARIANT))
            return misuse(definition, "an inherited interface", NULL);
    MethodList methods = type_methods(definition);
    EACH (method, methods) {
        if (((*method)->flags & (METHOD_VIRTUAL | METHOD_STATIC)) != METHOD_VIRTUAL) continue;
        const Signature *signature = method_declared_signature(*method);
        if (!is_valid_at(definition, signature->result, VARIANCE_COVARIANT))
            return misuse(definition, "the signature for the result type", *method);
        EACH (parameter, signature->parameters)
            if (!is_valid_at(definition, *parameter, VARIANCE_CONTRAVARIANT))
                return misuse(definition, "the signature for an argument", *method);
        if (!has_valid_constraints(definition, *method))
            return misuse(definition, "a type parameter constraint", *method);
    }
    return NULL;
}
