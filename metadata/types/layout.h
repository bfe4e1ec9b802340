// layout.h: sizes and field offsets, as CoreCLR has them for value types on x86-64.
#pragma once
#include "metadata/types/member.h"

// The room that a local, field or array element of the type takes: 8 for references and pointers.
uint32_t type_size(Type *type);
uint32_t type_alignment(Type *type);

// The bytes of an object's fields, inherited ones too, without the header and not rounded up. For a value type it is
// type_size.
uint32_t type_instance_size(Type *type);

// From the first field byte, so a class's field is a header further into its object.
uint32_t field_offset(Field *field);

typedef struct {
    const uint32_t *items;
    uint32_t count;
} OffsetList;

// Where an instance holds object references, ascending, counted as field_offset does. Byrefs are left out.
OffsetList type_reference_offsets(Type *type);

// As RuntimeHelpers.IsReferenceOrContainsReferences: byref fields count too.
bool type_has_references(Type *type);

// The n of [InlineArray(n)], else 0.
uint32_t type_inline_array_length(Type *type);

// True when a value type's own fields do not say where its data is: the layout is explicit, or a declared size adds
// bytes, as in a fixed buffer.
bool type_has_opaque_layout(Type *type);
