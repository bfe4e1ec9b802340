// expand.h: replaces the IR's high operations with loads, tests and calls, using what the whole program shows.
#pragma once
#include "compiler/analysis/world.h"

typedef struct Expander {
    Arena *arena;
    const World *world;
    Importer *importer;
    SymbolTable *symbols;
    bool optimize;
} Expander;

void expand_function(const Expander *expander, IrFunction *function);

// Whether calls to the method still go through a vtable slot or a dispatch map afterwards.
bool expand_keeps_dispatch(const World *world, Method *method);
