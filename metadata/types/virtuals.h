// virtuals.h: how a definition overrides what it inherits (ECMA-335 II.10.3). For this folder only.
//
// All of it is computed once for each definition, and names method definitions: a definition occurs at most once among
// a type's ancestors, which is enough to find the method on any instantiation.
#pragma once
#include "metadata/types/signature.h"

typedef struct {
    Method *introducer, *implementation;
    int32_t slot; // In the emitted vtable, or NO_SLOT.
} Virtual;

// Every virtual method of a class, generic and final ones too.
typedef struct VirtualTable {
    Virtual *items;
    uint32_t count;
    uint32_t slot_count;
    const Problem *problem;
} VirtualTable;

// A MethodImpl row.
typedef struct Override {
    Method *declaration; // Its owner is written over the definition's variables.
    Method *body;
    struct Override *next; // Of the same declared definition, in metadata order.
} Override;

typedef struct Overrides {
    Override *items;
    uint32_t count;
    Map first_by_definition;
    const Problem *problem;
} Overrides;

const VirtualTable *definition_virtuals(Type *definition);
const Overrides *definition_overrides(Type *definition);
const Override *first_override(Type *definition, Method *declared_definition);

// Whether a method definition, as a member of `owner`, is an instance virtual of that shape and at least that access.
bool virtual_matches(Method *candidate, Type *owner, Shape shape, uint16_t least_access);
Method *find_inherited_virtual(Type *definition, const char *name, Shape shape, uint16_t least_access);

// Fails as .NET does for a type that can be constructed but lacks an implementation. In dispatch.c.
const Problem *definition_check_implemented(Type *definition);

static inline bool method_is_instance_virtual(const Method *method) {
    return (method->flags & (METHOD_VIRTUAL | METHOD_STATIC)) == METHOD_VIRTUAL;
}
