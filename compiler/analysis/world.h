// world.h: what a program can reach, why, and the facts that follow from there being nothing else.
//
// Every closed-world fact comes through this interface, so that an open world has one place to withhold them.
#pragma once
#include "compiler/import/importer.h"

typedef struct World World;

// Reaches the runtime's exports and all that follows from them.
World *world_analyze(Importer *importer, const ImporterOptions *options, Failure *failure);
void world_destroy(World *world);

// The symbol that first led to this one, and how. NULL for a root, and for what is not reachable.
const Symbol *world_cause(const World *world, const Symbol *symbol, const char **reason);

// The managed methods of CILC_EXPORTS, in order.
const Symbol *const *world_exports(const World *world);

bool world_has_table(const World *world, Type *type);
bool world_is_constructed(const World *world, Type *type);
bool world_runs_static_constructors_by_handle(const World *world);

// Every class whose objects are instances of `type`. False if more can be made at run time.
bool world_instances(const World *world, Type *type, TypeList *classes);

// The one function that every virtual call to the method runs, or NULL.
const Symbol *world_lone_target(const World *world, Method *method);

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
