// virtual_order.h: numbers for all of a type's virtual methods, by which reflection tells what overrides what. Unlike
// vtable slots, these leave none out. An interface's static virtual methods come after the others.
#pragma once
#include "metadata/types/member.h"

enum { NOT_VIRTUAL = 0xFFFFFF }; // Above every count.

uint32_t type_virtual_count(Type *type, bool with_statics);
uint32_t method_virtual_number(Method *method);

// The type's own or inherited implementation. NULL past the end.
Method *type_virtual_at(Type *type, uint32_t number);
