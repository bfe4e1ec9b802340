// names.h: types and members as text. Results are cached, and live as long as the type system.
#pragma once
#include "metadata/reader/image.h"
#include "metadata/types/member.h"

// For people, as Type.ToString() and exception messages have them:
// System.Collections.Generic.List`1[System.Int32], and List`1[System.Int32].ConvertAll[System.String](...).
const char *type_display_name(Type *type);
const char *method_display_name(Method *method);

// For symbols and hashes: readable, the same in every run, and different for different entities of one program, even
// when only their assemblies, result types or modifiers differ. Their length is bounded: what would pass a few hundred
// bytes ends in a digest.
const char *type_unique_name(Type *type);
const char *method_unique_name(Method *method);
const char *field_unique_name(Field *field);

// As a .NET stack trace prints a frame after "at ", from the definition: Ns.Outer.Inner`1.Method[T](Int32 x, T& y).
const char *method_trace_name(Method *method);

// As .NET lists a frame after a fatal error, but from the definition: Ns.Outer+Inner.Method(Int32, System.String
// ByRef).
const char *method_report_name(Method *method);

// Counting from 0, without `this`. NULL when the metadata has none.
const char *method_parameter_name(Method *method, uint32_t index);

// As AssemblyName.FullName.
const char *assembly_display_name(Assembly *assembly);
const char *identity_display_name(Arena *arena, const AssemblyIdentity *identity);
