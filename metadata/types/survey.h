// survey.h: what a whole assembly mentions.
#pragma once
#include "metadata/types/member.h"

// Resolves every TypeRef, which opens the assemblies that they lead to.
void assembly_bind_types(Assembly *assembly);

MethodList assembly_pinvokes(Assembly *assembly, Arena *arena);

// The class of each custom attribute that can be resolved, once.
TypeList assembly_attribute_types(Assembly *assembly, Arena *arena);
