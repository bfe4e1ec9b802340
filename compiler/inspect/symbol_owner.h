// symbol_owner.h: reads back the names that compiler/ir/symbol.c and metadata/types/names.c give to symbols.
#pragma once
#include <stdbool.h>

#include "metadata/support/arena.h"

// An instantiation counts as its generic definition.
typedef struct {
    const char *assembly, *name_space, *type, *member;
} SymbolOwner;

// False for the name of a symbol that cilc's compiler did not make.
bool symbol_owner(const char *name, SymbolOwner *owner, Arena *arena);
