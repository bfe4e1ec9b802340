// instrument.h: adds the counters of --profile-generate to a program.
#pragma once
#include "compiler/analysis/world.h"
#include "compiler/image/program_image.h"
#include "compiler/profile/sites.h"
#include "metadata/support/map.h"

typedef struct {
    const Symbol *symbol, *counters;
    FunctionShape shape;
} CountedFunction;

typedef struct {
    Arena *arena;
    SymbolTable *symbols;
    const World *world;
    bool has_jit;
    VEC(CountedFunction) functions;
    Map delegate_targets; // The set of functions that some counted call could be guarded for.
} Instrumenter;

// Before the function is expanded.
void instrument_function(Instrumenter *instrumenter, IrFunction *function);

// Defines the counters, and the tables by which the runtime names them.
void instrument_image(Instrumenter *instrumenter, ProgramImage *image);
