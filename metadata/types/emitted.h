// emitted.h: assemblies that a program defines as it runs. Each is a growing image (metadata/reader/growth.h), which
// the rest of the type system reads like any other. Its references are bound when they are made, not by name.
#pragma once
#include "metadata/reader/growth.h"
#include "metadata/types/member.h"

// It has a manifest, a module and the type <Module>.
Assembly *emitted_assembly(TypeSystem *system, const AssemblyIdentity *identity, uint32_t hash_algorithm,
                           Bytes version_id);

typedef enum { HEAP_STRINGS, HEAP_BLOBS, HEAP_USER_STRINGS, HEAP_DATA } Heap;

// As the functions of growth.h. A string has its terminator, and a column is counted from its table's first.
uint32_t emitted_add_to_heap(Assembly *assembly, Heap heap, Bytes bytes);
Token emitted_add_row(Assembly *assembly, Table table, Token owner, const uint32_t *values);
void emitted_set_cell(Assembly *assembly, Token row, uint32_t column, uint32_t value);

// A TypeRef that stands for the type, which may be a constructed one.
Token emitted_refer_to_type(Assembly *assembly, Type *type);

// A MemberRef. With a parent, it stands for the member's definition on that type; with the nil token, for the member.
Token emitted_refer_to_method(Assembly *assembly, Token parent, Method *method);
Token emitted_refer_to_field(Assembly *assembly, Token parent, Field *field);

// The entity of a TypeDef, MethodDef or Field token, whose type need not be finished.
void *emitted_entity(Assembly *assembly, Token token);

// A type cannot be loaded before this. Whatever was worked out about it so far is forgotten.
Type *emitted_finish_type(Assembly *assembly, Token type);
