// world.h: what a program can reach, why, and the facts that follow from there being nothing else.
//
// Every closed-world fact comes through this interface, so that an open world has one place to withhold them.
#pragma once
#include "compiler/analysis/roots.h"
#include "compiler/evaluate/evaluator.h"

typedef struct World World;

// Reaches the runtime's exports and all that follows from them.
World *world_analyze(Importer *importer, Evaluator *evaluator, const ImporterOptions *options, const RootOptions *roots,
                     Failure *failure);
void world_destroy(World *world);

// What showed that the program needs metadata, or NULL. The analysis stopped there, and must be done again with it.
const Symbol *world_need_for_metadata(const World *world);

// A program with metadata can construct any class, call any method and write any static.
bool world_is_open(const World *world);

// In an open world: whether calls and casts may take the type's constructed subtypes to be all. The loader enforces it.
bool world_is_closed_type(const World *world, Type *type);

// Whether only a root that is unlikely to be used leads to it.
bool world_is_spare(const World *world, const Symbol *symbol);

// Whether compiled code and data use it for nothing but direct calls.
bool world_is_only_called(const World *world, const Symbol *function);

DynamicCalls world_dynamic_calls(const World *world);

typedef struct {
    const Symbol *const *items;
    uint32_t count;
} ReachedSymbols;

bool world_reaches(const World *world, const Symbol *symbol);
ReachedSymbols world_reached(const World *world); // Some more than once.
MethodList world_virtual_calls(const World *world);

// The symbol that first led to this one, and how. NULL for a root, and for what is not reachable.
const Symbol *world_cause(const World *world, const Symbol *symbol, const char **reason);

// The managed methods of CILC_EXPORTS, in order.
const Symbol *const *world_exports(const World *world);

bool world_has_table(const World *world, Type *type);
bool world_is_constructed(const World *world, Type *type);

// NULL unless the Marshal class may look the type up.
const Symbol *world_native_description(const World *world, Type *type);
bool world_may_write(const World *world, const Symbol *field); // Of a SYMBOL_STATIC.
bool world_runs_static_constructors_by_handle(const World *world);

enum { NO_CAST_BIT = UINT32_MAX };

// How to tell an instance of a type that the IR tests for.
typedef struct {
    TypeList classes; // Those whose objects pass.
    bool is_complete; // No class that is made at run time passes.
    uint32_t bit;     // Of their cast bits; none when they are few, and complete.
} CastTest;

CastTest world_cast_test(const World *world, Type *type);
Bytes world_cast_bits(const World *world, Type *class);

typedef struct {
    Type *class; // NULL for a delegate's function.
    const Symbol *target;
} Receiver;

typedef struct {
    const Receiver *items;
    uint32_t count;
    bool is_complete;
} Receivers;

// Each class that a virtual call to the method can meet, with what it runs.
Receivers world_receivers(const World *world, Method *method);

// Functions that the program is seen to store at that offset of a delegate of the type. Never complete.
Receivers world_bound_functions(const World *world, Type *delegate, int32_t offset);

typedef struct {
    Method *method;
    const Symbol *target;
} VirtualEntry;

typedef struct {
    const VirtualEntry *items;
    uint32_t count;
} VirtualEntries;

// For each method that is called virtually and applies to a constructed type, what it runs.
VirtualEntries world_virtual_entries(const World *world, Type *type);
