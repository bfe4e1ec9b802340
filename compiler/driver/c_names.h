// c_names.h: names from metadata, which may be any text, as identifiers that C and C++ both accept.
#pragma once
#include "metadata/support/map.h"

// The identifiers of one scope. A new one differs from those of the enclosing scope too.
typedef struct CScope {
    Arena *arena;
    const struct CScope *enclosing;
    Map taken;
} CScope;

// The text with an underscore for each run of ASCII characters that an identifier cannot have. It is safe in a comment.
const char *c_spelling(Arena *arena, const char *text);

// Whether the text can be declared as it is.
bool c_name_is_usable(Arena *arena, const char *text);

// Takes the nearest name that is free.
const char *c_name_declare(CScope *scope, const char *text);
