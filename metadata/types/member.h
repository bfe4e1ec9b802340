// member.h: methods and fields, each of one exact owner.
#pragma once
#include "metadata/reader/il.h"
#include "metadata/support/arena.h"
#include "metadata/types/type.h"

// The methods that the runtime gives to array types (ECMA-335 II.14.2).
typedef enum { ARRAY_METHOD_NONE, ARRAY_GET, ARRAY_SET, ARRAY_ADDRESS, ARRAY_CONSTRUCTOR } ArrayMethod;

struct Method {
    Type *owner;
    const char *name;
    Token token;                // Of the MethodDef.
    uint16_t flags, impl_flags; // METHOD_* and METHOD_IMPL_*
    ArrayMethod array_method;
    Method *definition; // On the owner's definition, with no arguments applied.
    Method *generic;    // On this owner, without the method's own arguments; itself unless it has some.
    TypeList arguments; // An instantiation's arguments, or a generic method's own variables.
    struct MethodState *state;
};

struct Field {
    Type *owner; // The type that declares it.
    const char *name;
    Token token;
    uint16_t flags; // FIELD_*
    Field *definition;
    struct FieldState *state;
};

typedef struct {
    const char *library, *entry_point;
    uint16_t flags; // PINVOKE_*
} PInvoke;

Method *method_instantiate(Method *generic, TypeList arguments);

// The same definition on another instantiation of its owner.
Method *method_on(Type *owner, Method *definition);
Field *field_on(Type *owner, Field *definition);

// Never NULL. It is `void ()` if a type in it cannot be resolved, and method_load then fails.
const Signature *method_signature(Method *method);

// Loads the owner, the method's arguments and the value types of its signature.
bool method_load(Method *method, Failure *failure);

// The Param row at a position, where 0 is the result. Nil when there is none.
Token method_parameter_token(Method *method, uint32_t position);

bool method_has_body(Method *method);
bool method_body(Method *method, Arena *arena, IlBody *body, Failure *failure);
bool method_pinvoke(Method *method, PInvoke *pinvoke); // False when it is not one.

// Object if it cannot be resolved, and field_load then fails.
Type *field_type(Field *field);
bool field_load(Field *field, Failure *failure);
bool field_is_thread_static(Field *field);

// The bytes of a field with an RVA: as many as its type's size.
bool field_data(Field *field, Bytes *data, Failure *failure);

// Writable fields with an RVA may overlap, or be reached from their neighbours, so the first holds the bytes of all.
typedef struct {
    Field *first; // NULL when there are none.
    Bytes bytes;
} WritableData;

WritableData assembly_writable_data(Assembly *assembly);

// An integer literal, extended to 64 bits as its type says.
bool field_integer_constant(Field *field, uint64_t *value);
