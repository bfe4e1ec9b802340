// table_facts.h: the parts of a method table that compiled code has built in, so that both are computed once.
#pragma once
#include "metadata/types/layout.h"

// CilcMethodTable.base_size and element_type.
uint32_t table_base_size(Type *type);
uint8_t table_element_type(Type *type);

// The size of an array's elements or a string's characters; 0 for any other type.
uint32_t table_component_size(Type *type);

// What a dispatch map is searched for.
uint64_t table_dispatch_key(Method *method);

// Nothing else can be cast to it.
bool table_is_exact(Type *type);

// CilcMethodTable.parent, and CilcTypeInfo.arguments.
Type *table_parent(Type *type);
TypeList table_arguments(Type *type, Arena *arena);

// CilcMethodTable.flags, and its CILC_TABLE_CATEGORY_MASK part.
uint32_t table_flags(Type *type);
uint32_t table_category(Type *type);

// Where an object's fields, or one element of an array, hold references.
OffsetList table_references(Type *type);

// Its CilcTypeHandle is not the address of its table.
bool table_has_own_handle(Type *type);
