// mentions.h: whether a type is, or is made of, one of some kind.
#pragma once
#include "metadata/support/map.h"
#include "metadata/types/member.h"

// Zero it, and set the first three members. Deep instantiations repeat their arguments, so each is judged once.
typedef struct {
    Arena *arena;
    bool (*matches)(const void *context, Type *type);
    const void *context;

    Map answers;
} TypeSearch;

// Looks at the method's type and its generic arguments, and at the elements and arguments of those.
bool method_mentions(TypeSearch *search, const Method *method);
