// survey.h: what a whole assembly mentions.
#pragma once
#include "metadata/support/map.h"
#include "metadata/types/member.h"

// Resolves every TypeRef, which opens the assemblies that they lead to.
void assembly_bind_types(Assembly *assembly);

// The same for each string literal of the form "Type, Assembly".
void assembly_bind_type_literals(Assembly *assembly);

bool assembly_refers_to(Assembly *assembly, const char *name_space, const char *name);

MethodList assembly_pinvokes(Assembly *assembly, Arena *arena);

// The class of each custom attribute that can be resolved, once.
TypeList assembly_attribute_types(Assembly *assembly, Arena *arena);

// Adds to a set of MAP_KEY(method, 0) the methods of that namespace of CoreLib that the assembly calls. Generic ones,
// and calls of a method to itself, do not count.
void assembly_find_callees(Assembly *assembly, const char *name_space, Arena *arena, Map *callees);
