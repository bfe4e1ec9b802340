// The bodies of [UnsafeAccessor] methods, which reach a member of another type by its name.
#include <string.h>

#include "compiler/import/import.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"

typedef enum { ACCESS_CONSTRUCTOR, ACCESS_METHOD, ACCESS_STATIC_METHOD, ACCESS_FIELD, ACCESS_STATIC_FIELD } AccessKind;

typedef struct {
    Import *import;
    Method *method;
    AccessKind kind;
    const char *name;
    Type *result, **parameters; // With the types that UnsafeAccessorType names in place of object.
    uint32_t count;
    Item *arguments;
} Accessor;

static _Noreturn void reject(const Accessor *accessor) {
    fail(&accessor->import->failure, FAILURE_BAD_IMAGE, "Invalid usage of UnsafeAccessorAttribute.");
    import_abandon(accessor->import);
}

// Position 0 is the result.
static Type *true_type(const Accessor *accessor, uint32_t position, Type *declared) {
    Import *import = accessor->import;
    Assembly *assembly = accessor->method->owner->assembly;
    AttributeArguments arguments;
    const char *name;
    if (!attribute_find(assembly, method_parameter_token(accessor->method, position),
                        "System.Runtime.CompilerServices.UnsafeAccessorTypeAttribute", &arguments))
        return declared;
    if (!attribute_read_string(&arguments, &import->scratch, &name) || !name) reject(accessor);
    Type *type = type_parse_name(assembly, name, &import->failure);
    if (!type || !type_load(type, &import->failure)) import_abandon(import);
    return type;
}

// The one named argument, Name, follows its count, two tag bytes and its own name.
static const char *read_name(Import *import, AttributeArguments arguments, const char *fallback) {
    enum { BEFORE_NAME = 4 };
    const char *key, *name = NULL;
    if (arguments.end - arguments.next > BEFORE_NAME) {
        arguments.next += BEFORE_NAME;
        if (attribute_read_string(&arguments, &import->scratch, &key))
            attribute_read_string(&arguments, &import->scratch, &name);
    }
    return name ? name : fallback;
}

static bool matches(const Accessor *accessor, Method *candidate, uint32_t skipped) {
    const Signature *signature = method_signature(candidate);
    if (signature->parameters.count + skipped != accessor->count ||
        signature->has_this == (accessor->kind == ACCESS_STATIC_METHOD))
        return false;
    if (accessor->kind != ACCESS_CONSTRUCTOR && signature->result != accessor->result) return false;
    return !signature->parameters.count || memcmp(signature->parameters.items, accessor->parameters + skipped,
                                                  signature->parameters.count * sizeof(Type *)) == 0;
}

// A bit for each. Of overloads that an instantiation makes alike, the one with the accessor's bits is meant.
static uint32_t open_parameters(Method *method, uint32_t skipped) {
    TypeList parameters = method_signature(method->definition)->parameters;
    uint32_t mask = 0;
    for (uint32_t i = skipped; i < parameters.count; i++) mask = mask * 2 + parameters.items[i]->is_open;
    return mask;
}

static Method *find_method(const Accessor *accessor, Type *owner, uint32_t skipped) {
    TypeList arguments = accessor->method->arguments;
    MethodList methods = type_methods(owner);
    Method *found = NULL;
    EACH (method, methods) {
        if (strcmp((*method)->name, accessor->name) != 0 ||
            ((*method)->arguments.count != arguments.count && (*method)->arguments.count))
            continue;
        Method *candidate = (*method)->arguments.count ? method_instantiate(*method, arguments) : *method;
        if (matches(accessor, candidate, skipped) &&
            (!found || open_parameters(candidate, 0) == open_parameters(accessor->method, skipped)))
            found = candidate;
    }
    if (found) return found;
    fail(&accessor->import->failure, FAILURE_MISSING_METHOD, "Method not found: '%s.%s'.", type_display_name(owner),
         accessor->name);
    import_abandon(accessor->import);
}

static Item access_field(const Accessor *accessor, Type *owner) {
    Import *import = accessor->import;
    if (accessor->count != 1 || accessor->result->kind != TYPE_BYREF) reject(accessor);
    Field *field = type_find_field(owner, accessor->name);
    bool is_static = accessor->kind == ACCESS_STATIC_FIELD;
    if (!field || !(field->flags & FIELD_STATIC) == is_static || field_type(field) != accessor->result->element) {
        fail(&import->failure, FAILURE_MISSING_FIELD, "Field not found: '%s.%s'.", type_display_name(owner),
             accessor->name);
        import_abandon(import);
    }
    return item_address(instance_field_address(import, field, accessor->arguments[0]));
}

static Item access(Accessor *accessor) {
    Import *import = accessor->import;
    if (accessor->kind == ACCESS_CONSTRUCTOR) {
        if (accessor->result->kind != TYPE_NAMED || type_is_known(accessor->result, KNOWN_VOID)) reject(accessor);
        accessor->name = ".ctor";
        Item *arguments = ARENA_ARRAY(&import->scratch, Item, accessor->count + 1);
        memcpy(arguments + 1, accessor->arguments, accessor->count * sizeof *arguments);
        return construct_object(import, find_method(accessor, accessor->result, 0), arguments);
    }
    if (!accessor->count || accessor->kind > ACCESS_STATIC_FIELD) reject(accessor);
    Type *first = accessor->parameters[0], *owner = first->kind == TYPE_BYREF ? first->element : first;
    bool is_instance = accessor->kind == ACCESS_METHOD || accessor->kind == ACCESS_FIELD;
    if (owner->kind != TYPE_NAMED || (is_instance && type_is_value_type(first))) reject(accessor);
    if (is_instance && first->kind == TYPE_BYREF && type_is_reference(owner))
        accessor->arguments[0] = load_value(import, owner, item_dereference(import, accessor->arguments[0]));
    if (accessor->kind >= ACCESS_FIELD) return access_field(accessor, owner);
    Method *target = find_method(accessor, owner, 1);
    if (!is_instance) return call_method(import, target, accessor->arguments + 1);
    return (type_is_value_type(owner) ? call_method : call_virtual)(import, target, accessor->arguments);
}

bool build_accessor(Import *import, Method *method) {
    AttributeArguments attribute;
    int32_t kind;
    if (!attribute_find(method->owner->assembly, method->token,
                        "System.Runtime.CompilerServices.UnsafeAccessorAttribute", &attribute))
        return false;
    const Signature *signature = method_signature(method);
    Accessor accessor = {
        .import = import, .method = method, .count = signature->parameters.count, .arguments = own_arguments(import)};
    if (!attribute_read_int32(&attribute, &kind) || signature->has_this) reject(&accessor);
    accessor.kind = (AccessKind)kind;
    accessor.name = read_name(import, attribute, method->name);
    accessor.result = true_type(&accessor, 0, signature->result);
    accessor.parameters = ARENA_ARRAY(&import->scratch, Type *, accessor.count);
    for (uint32_t i = 0; i < accessor.count; i++) {
        Type *type = accessor.parameters[i] = true_type(&accessor, i + 1, signature->parameters.items[i]);
        if (type != signature->parameters.items[i] && type_is_reference(type))
            accessor.arguments[i] = cast_or_throw(import, type, accessor.arguments[i]);
    }
    return_item(import, access(&accessor));
    return true;
}
