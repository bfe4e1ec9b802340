// Interface calls are resolved in CoreCLR's order: each class from the most derived up, exactly and then by variance;
// and only then default implementations, again exactly first.
#include "metadata/types/dispatch.h"

#include "metadata/types/cast.h"
#include "metadata/types/names.h"
#include "metadata/types/virtuals.h"

typedef enum { EXACTLY, BY_VARIANCE } Matching;

// An interface method, without its own arguments.
typedef struct {
    Type *interface;
    Method *definition;
} Call;

// Whether `entry`, an interface written over the variables of `type`'s definition, serves the call.
static bool serves(Type *entry, Type *type, Call call, Matching matching) {
    if (entry->definition != call.interface->definition) return false;
    Type *exact = type_within(entry, type);
    return matching == EXACTLY ? exact == call.interface : type_matches_by_variance(exact, call.interface);
}

static Method *find_own_public_virtual(Type *definition, const char *name, Shape shape) {
    for (Method *candidate = first_method_named(definition, name); candidate; candidate = next_method_named(candidate))
        if (virtual_matches(candidate, definition, shape, METHOD_PUBLIC)) return candidate;
    return NULL;
}

static Method *find_class_binding(Type *type, Call call, Matching widest);

// II.12.2. An interface that is only inherited keeps the parent's choices, and one that is declared again takes the
// class's own methods first. Inherited methods serve only an interface that the parent lacks.
static Method *bind_by_name(Type *definition, Call call) {
    Type *parent = type_parent(definition);
    bool is_inherited = parent && type_list_contains(type_interfaces(parent), call.interface);
    bool is_declared = type_list_contains(definition_supertypes(definition)->interfaces, call.interface);
    if (is_inherited && !is_declared && (!(parent->flags & TYPE_ABSTRACT) || find_class_binding(parent, call, EXACTLY)))
        return NULL;

    Shape shape = method_shape(call.definition, call.interface);
    Method *method = find_own_public_virtual(definition, call.definition->name, shape);
    return method || is_inherited ? method
                                  : find_inherited_virtual(definition, call.definition->name, shape, METHOD_PUBLIC);
}

// The method that this very class chooses for one of its interfaces, or NULL.
static Method *own_binding(Type *definition, Call call) {
    for (const Override *override = first_override(definition, call.definition); override; override = override->next)
        if (override->declaration->owner == call.interface) return override->body;
    if (call.definition->flags & METHOD_STATIC) return NULL;

    TypeSystem *system = definition->system;
    LOCK(system);
    MapKey key = key_extend(MAP_KEY(definition, call.interface), (uintptr_t)call.definition);
    Method **binding = map_get(&system->interface_bindings, key);
    if (binding) return *binding;
    Method *method = bind_by_name(definition, call);
    map_put(&system->arena, &system->interface_bindings, key, KEEP(system, method));
    return method;
}

static Method *find_binding_at(Type *level, Call call, Matching matching) {
    TypeList entries = type_interfaces(level->definition);
    EACH (entry, entries) {
        if (!serves(*entry, level, call, matching)) continue;
        Method *method = own_binding(level->definition, (Call){*entry, call.definition});
        if (method) return method;
    }
    return NULL;
}

// A method definition of one of the type's classes. If it is virtual, a subclass may override it.
static Method *find_class_binding(Type *type, Call call, Matching widest) {
    for (Type *level = type; level && !type_is_interface(level); level = type_parent(level)) {
        for (Matching matching = EXACTLY; matching <= widest; matching++) {
            Method *method = find_binding_at(level, call, matching);
            if (method) return method;
        }
    }
    return NULL;
}

// What one interface offers: the method's own body, or an override of it, which may be abstract again.
static Method *default_in(Type *interface, Call call, Matching matching) {
    if (interface->definition == call.interface->definition) {
        bool has_body = !(call.definition->flags & METHOD_ABSTRACT);
        return has_body && serves(interface->definition, interface, call, matching)
                   ? method_on(interface, call.definition)
                   : NULL;
    }
    for (const Override *override = first_override(interface->definition, call.definition); override;
         override = override->next)
        if (serves(override->declaration->owner, interface, call, matching))
            return method_on(interface, override->body);
    return NULL;
}

// Instantiations of one interface tie when they were matched by variance.
static bool is_more_specific(Type *interface, Type *other, Matching matching) {
    bool is_tie = matching == EXACTLY ? interface == other : interface->definition == other->definition;
    return !is_tie && type_can_cast(interface, other);
}

// The interfaces that can offer a default: the type's own, and the type itself for a static call on an interface.
static Method *default_at(Type *type, uint32_t index, Call call, Matching matching) {
    TypeList interfaces = type_interfaces(type);
    if (index < interfaces.count) return default_in(interfaces.items[index], call, matching);
    return type_is_interface(type) ? default_in(type, call, matching) : NULL;
}

static bool is_most_specific(Method *candidate, Type *type, Call call, Matching matching) {
    for (uint32_t i = 0; i <= type_interfaces(type).count; i++) {
        Method *other = default_at(type, i, call, matching);
        if (other && is_more_specific(other->owner, candidate->owner, matching)) return false;
    }
    return true;
}

// Among matches by variance the first one wins, so only exact ones can be ambiguous.
static Method *find_default(Type *type, Call call, Matching widest, bool *is_ambiguous) {
    Method *found = NULL;
    for (Matching matching = EXACTLY; matching <= widest && !found; matching++) {
        for (uint32_t i = 0; i <= type_interfaces(type).count; i++) {
            Method *candidate = default_at(type, i, call, matching);
            if (!candidate || !is_most_specific(candidate, type, call, matching)) continue;
            if (!found)
                found = candidate;
            else if (matching == EXACTLY)
                *is_ambiguous = true;
        }
    }
    return found;
}

// `definition` is a method of one of the type's classes.
static Method *final_override(Type *type, Method *definition) {
    if (method_is_instance_virtual(definition)) {
        const VirtualTable *table = definition_virtuals(type->definition);
        definition = table->items[definition->state->virtual_index].implementation;
    }
    return method_on_ancestor(type, definition);
}

static Method *array_implementation(Method *method) {
    Method *helper = type_find_method(known_type(method->owner->system, KNOWN_SZ_ARRAY_HELPER), method->name);
    return helper ? method_instantiate(helper, method->owner->arguments) : NULL;
}

static Method *interface_implementation(Type *type, Method *method, bool *is_ambiguous) {
    if (type->kind == TYPE_VECTOR && type_is_array_interface(method->owner)) return array_implementation(method);
    Call call = {method->owner, method->definition};
    Method *binding = find_class_binding(type, call, BY_VARIANCE);
    return binding ? final_override(type, binding) : find_default(type, call, BY_VARIANCE, is_ambiguous);
}

static Method *class_implementation(Type *type, Method *method) {
    if (type_is_interface(type)) type = known_type(type->system, KNOWN_OBJECT);
    return type_ancestor(type, method->definition->owner) ? final_override(type, method->definition) : NULL;
}

Method *dispatch_resolve(Type *type, Method *method, Failure *failure) {
    if (!(method->flags & METHOD_VIRTUAL)) return method;
    bool is_ambiguous = false;
    Method *target = type_is_interface(method->owner) ? interface_implementation(type, method, &is_ambiguous)
                                                      : class_implementation(type, method);
    if (is_ambiguous) {
        fail(failure, FAILURE_AMBIGUOUS_IMPLEMENTATION,
             "Could not call method '%s' on interface '%s' with type '%s' from assembly '%s' because there are "
             "multiple incompatible interface methods overriding this method.",
             method_display_name(method), type_display_name(method->owner), type_display_name(type),
             assembly_display_name(type->assembly));
        return NULL;
    }
    if (!target || target->flags & METHOD_ABSTRACT) {
        fail(failure, FAILURE_ENTRY_POINT_NOT_FOUND,
             "Could not call method '%s' on type '%s' with an instance of '%s' from assembly '%s' because there is no "
             "implementation for the method.",
             method_display_name(method), type_display_name(method->owner), type_display_name(type),
             assembly_display_name(type->assembly));
        return NULL;
    }
    return method == method->generic ? target : method_instantiate(target, method->arguments);
}

Method *dispatch_resolve_declared(Type *type, Method *method) {
    bool is_ambiguous = false;
    Method *target = interface_implementation(type, method, &is_ambiguous);
    bool is_missing = !target || is_ambiguous || (type_is_interface(target->owner) && target->flags & METHOD_ABSTRACT);
    return is_missing ? NULL : target;
}

Method *type_finalizer(Type *type) {
    Method *root = first_method_named(known_type(type->system, KNOWN_OBJECT), "Finalize");
    if (!root || !type_is_reference(type)) return NULL;
    Method *finalizer = class_implementation(type, root);
    return finalizer == root ? NULL : finalizer;
}

static const Problem *not_implemented(Type *definition, Method *method) {
    const char *type = type_definition_name(definition), *assembly = assembly_display_name(definition->assembly);
    if (method->flags & METHOD_STATIC)
        return problem_new(definition->system, FAILURE_TYPE_LOAD,
                           "Virtual static method '%s' is not implemented on type '%s' from assembly '%s'.",
                           method->name, type, assembly);
    return problem_new(definition->system, FAILURE_TYPE_LOAD,
                       "Method '%s' in type '%s' from assembly '%s' does not have an implementation.", method->name,
                       type, assembly);
}

// A default that is ambiguous, or abstract again, fails only when it is called.
static const Problem *check_interface(Type *definition, Type *interface) {
    MethodList methods = type_methods(interface->definition);
    EACH (method, methods) {
        if (((*method)->flags & (METHOD_VIRTUAL | METHOD_ABSTRACT | METHOD_FINAL)) !=
            (METHOD_VIRTUAL | METHOD_ABSTRACT))
            continue;
        Call call = {interface, *method};
        bool is_ambiguous;
        Matching widest = (*method)->flags & METHOD_STATIC ? BY_VARIANCE : EXACTLY;
        if (!find_class_binding(definition, call, widest) && !find_default(definition, call, widest, &is_ambiguous))
            return not_implemented(definition, *method);
    }
    return NULL;
}

const Problem *definition_check_implemented(Type *definition) {
    if (definition->flags & (TYPE_ABSTRACT | TYPE_INTERFACE)) return NULL;
    const VirtualTable *table = definition_virtuals(definition);
    EACH (entry, *table)
        if (entry->implementation->flags & METHOD_ABSTRACT) return not_implemented(definition, entry->implementation);
    TypeList interfaces = type_interfaces(definition);
    EACH (interface, interfaces) {
        const Problem *problem = check_interface(definition, *interface);
        if (problem) return problem;
    }
    return NULL;
}
