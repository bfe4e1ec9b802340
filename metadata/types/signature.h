// signature.h: signature blobs, read as types (ECMA-335 II.23.2). For this folder only.
//
// Nothing here fails: what is malformed or missing becomes a stand-in with a defect.
#pragma once
#include "metadata/reader/blob.h"
#include "metadata/types/internal.h"
#include "metadata/types/resolve.h"

// Digests of a signature, for matching members. A method's own variables count by position.
typedef struct Shape {
    MapKey types;
    uint64_t modifiers;
} Shape;

// A TypeDef, TypeRef or TypeSpec.
Type *type_from_token(Assembly *assembly, Token token, GenericContext context);

// The next type of a blob. With no context, every variable is a placeholder.
Type *signature_read_type(Assembly *assembly, BlobReader *blob, const GenericContext *context);

bool signature_is_field(Bytes blob);
Type *signature_read_field(Assembly *assembly, Bytes blob, GenericContext context);

// Whether the field's signature says that it holds an object reference or a pointer, and which. ELEMENT_END otherwise.
ElementType signature_field_indirection(Bytes blob);

// A vararg call site's extra parameters follow the fixed ones.
const Signature *signature_read_method(Assembly *assembly, Bytes blob, GenericContext context);

// The same with every variable as a placeholder, for messages.
const Signature *signature_read_unbound(Assembly *assembly, Bytes blob);

// The arguments of a MethodSpec, in `arena`.
TypeList signature_read_instantiation(Assembly *assembly, Bytes blob, GenericContext context, Arena *arena);
LocalList signature_read_locals(Assembly *assembly, Bytes blob, GenericContext context, Arena *arena);

// Of a method or a field, without a vararg call site's extra parameters.
Shape signature_shape(Assembly *assembly, Bytes blob, TypeList type_arguments);

// The shape of a method definition as a member of `owner`, an instantiation of the type that declares it.
Shape method_shape(Method *definition, Type *owner);

static inline bool shapes_equal(Shape left, Shape right) {
    return keys_equal(left.types, right.types) && left.modifiers == right.modifiers;
}
