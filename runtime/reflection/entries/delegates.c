// Whether a method fits a delegate type, by the rules of Delegate.CreateDelegate.
#include "metadata/types/cast.h"
#include "runtime/reflection/entries/entries.h"

// System.DelegateBindingFlags
enum {
    STATIC_ONLY = 0x1,
    INSTANCE_ONLY = 0x2,
    OPEN_ONLY = 0x4,
    CLOSED_ONLY = 0x8,
    NEVER_CLOSE_OVER_NULL = 0x10,
    RELAXED_SIGNATURE = 0x40,
};

// A closed delegate holds the method's first argument.
typedef enum { FIT_NONE, FIT_OPEN, FIT_CLOSED } Fit;

static bool can_pass(Type *from, Type *to, uint32_t flags) {
    if (from == to) return true;
    if ((flags & RELAXED_SIGNATURE) && type_is_reference(from)) return type_can_cast(from, to);
    return (type_is_enum(from) || type_is_enum(to)) && type_underlying(from) == type_underlying(to);
}

static bool can_close_over(Method *method, Type *parameter, Type *target, uint32_t flags) {
    if ((method->flags & METHOD_STATIC) && !type_is_reference(parameter)) return false;
    if (!target) return !(flags & NEVER_CLOSE_OVER_NULL);
    bool may_convert = (flags & RELAXED_SIGNATURE) || !(method->flags & METHOD_STATIC);
    return may_convert ? type_can_cast(target, parameter) : target == parameter;
}

// Counting `this`.
static Type *parameter_at(Method *method, uint32_t index, Fit fit) {
    const Signature *signature = declared_signature(method);
    if (index || !signature->has_this) return signature->parameters.items[index - signature->has_this];
    return fit == FIT_OPEN && type_is_value_type(method->owner) ? type_byref_to(method->owner) : method->owner;
}

// `target` is the table of the object to close over, or NULL.
Fit cilc_reflect_delegate_fit(Method *invoke, Method *method, TableRef target, uint32_t flags) {
    const Signature *given = declared_signature(invoke), *wanted = declared_signature(method);
    if (flags & (wanted->has_this ? STATIC_ONLY : INSTANCE_ONLY) || given->convention != wanted->convention)
        return FIT_NONE;
    uint32_t held = wanted->has_this + wanted->parameters.count - given->parameters.count;
    if (held > 1 || flags & (held ? OPEN_ONLY : CLOSED_ONLY) || (!held && target)) return FIT_NONE;

    Fit fit = held ? FIT_CLOSED : FIT_OPEN;
    if (held &&
        !can_close_over(method, parameter_at(method, 0, fit), target ? cilc_type_of_table(target) : NULL, flags))
        return FIT_NONE;
    for (uint32_t i = 0; i < given->parameters.count; i++)
        if (!can_pass(given->parameters.items[i], parameter_at(method, held + i, fit), flags)) return FIT_NONE;
    return can_pass(wanted->result, given->result, flags) ? fit : FIT_NONE;
}
