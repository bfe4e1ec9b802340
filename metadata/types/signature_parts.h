// signature_parts.h: a member's signature as it is spelled, with its custom modifiers (ECMA-335 II.23.2). A place in a
// blob is an offset, which is negative when the blob is malformed or has no such place.
#pragma once
#include "metadata/reader/token.h"
#include "metadata/types/type.h"

enum { PART_IN_VARIABLE = -1, PART_MALFORMED = -2 };

// Of a method, property or field: how many parameters follow the result, and where that is, at position 0, or they are.
uint32_t signature_parameter_count(Bytes blob);
int32_t signature_parameter_offset(Assembly *assembly, Bytes blob, uint32_t position);

// The type at an offset, as a member of `owner` sees it. It may be a stand-in, which type_load refuses.
Type *signature_type_at(Type *owner, Bytes blob, uint32_t offset);

// Where the element, a generic argument, or a function pointer's result or parameter of the type at `offset` is.
int32_t signature_component_offset(Assembly *assembly, Bytes blob, uint32_t offset, uint32_t position);

// The calling convention of the function pointer at an offset: the low bits of its header.
int32_t signature_convention_at(Bytes blob, uint32_t offset);

// A required or optional modifier at an offset, in the order of the blob. The nil token past the last.
Token signature_modifier_at(Bytes blob, uint32_t offset, bool required, uint32_t index);

// Variables count by position.
bool signatures_are_equal(Assembly *left_assembly, Bytes left, Assembly *right_assembly, Bytes right);
