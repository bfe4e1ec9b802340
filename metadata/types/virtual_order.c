#include "metadata/types/virtual_order.h"

#include "metadata/types/virtuals.h"

enum { INSTANCE_VIRTUAL = METHOD_VIRTUAL, STATIC_VIRTUAL = METHOD_VIRTUAL | METHOD_STATIC };

static bool is_of_kind(const Method *method, uint16_t kind) {
    return (method->flags & STATIC_VIRTUAL) == kind;
}

// Counts up to `stop`, or all when that is NULL.
static uint32_t count_of_kind(Type *interface, uint16_t kind, const Method *stop) {
    MethodList methods = type_methods(interface->definition);
    uint32_t count = 0;
    for (uint32_t i = 0; i < methods.count && methods.items[i] != stop; i++)
        count += is_of_kind(methods.items[i], kind);
    return count;
}

uint32_t type_virtual_count(Type *type, bool with_statics) {
    if (!type_is_interface(type)) return definition_virtuals(type->definition)->count;
    return count_of_kind(type, INSTANCE_VIRTUAL, NULL) + (with_statics ? count_of_kind(type, STATIC_VIRTUAL, NULL) : 0);
}

uint32_t method_virtual_number(Method *method) {
    method = method->definition;
    if (!(method->flags & METHOD_VIRTUAL)) return NOT_VIRTUAL;
    if (method->flags & METHOD_STATIC)
        return type_virtual_count(method->owner, false) + count_of_kind(method->owner, STATIC_VIRTUAL, method);
    if (type_is_interface(method->owner)) return count_of_kind(method->owner, INSTANCE_VIRTUAL, method);
    definition_virtuals(method->owner); // Numbers its methods.
    return method->state->virtual_index;
}

static Method *interface_virtual_at(Type *interface, uint32_t number) {
    MethodList methods = type_methods(interface);
    EACH (method, methods)
        if (is_of_kind(*method, INSTANCE_VIRTUAL) && number-- == 0) return *method;
    EACH (method, methods)
        if (is_of_kind(*method, STATIC_VIRTUAL) && number-- == 0) return *method;
    return NULL;
}

Method *type_virtual_at(Type *type, uint32_t number) {
    if (type_is_interface(type)) return interface_virtual_at(type, number);
    const VirtualTable *table = definition_virtuals(type->definition);
    return number < table->count ? method_on_ancestor(type, table->items[number].implementation) : NULL;
}
