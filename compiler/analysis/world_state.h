// world_state.h: what world.c finds out, and world_facts.c answers from.
#pragma once
#include "compiler/analysis/assumptions.h"
#include "compiler/analysis/deferral.h"
#include "compiler/analysis/world.h"
#include "metadata/support/map.h"

typedef struct {
    const Symbol *symbol, *cause;
    const char *reason;
    bool is_spare;
} Edge;

typedef VEC(Receiver) ReceiverList;

typedef struct {
    Method *method;
    const Symbol *caller;
    ReceiverList receivers;
    bool has_unlisted_receivers;
} VirtualCall;

typedef struct TypeUse {
    Type *type;
    bool has_table, is_constructed;
    bool is_named; // By a typeof outside the framework.
    VEC(VirtualEntry) entries;
    uint8_t *cast_bits;
    const Symbol *native_description;

    // As the owner of a virtual call, or the target of a type test.
    bool is_tested, is_cast_target;
    uint32_t cast_bit;
    VEC(Type *) instances;
    VEC(VirtualCall *) calls;

    // As a family: see family_of in world.c.
    VEC(Type *) constructed_members;
    VEC(struct TypeUse *) tested_members;
    VEC(Type *) unlisted_members; // Variant interfaces that get a table once any of the family has one.
    bool has_member_table;
} TypeUse;

typedef enum {
    FEATURE_NEW_ARRAY_TYPES,
    FEATURE_CREATE_BY_TYPE,
    FEATURE_INITIALIZE_BY_HANDLE,
    FEATURE_MARSHAL_BY_TYPE,
    FEATURE_COUNT
} Feature;

struct World {
    Arena arena;
    Importer *importer;
    Evaluator *evaluator;
    Assumptions *assumptions;
    TypeSystem *types;
    SymbolTable *symbols;
    Map edges, uses, calls, bound_functions, generic_virtual_counts;
    VEC(const Symbol *) queue;
    VEC(Type *) to_construct;
    VEC(TypeUse *) reflected, array_interfaces, cast_targets;
    Bytes no_cast_bits;
    VEC(ReceiverList *) receiver_lists;
    VEC(const Symbol *) exports;
    bool features[FEATURE_COUNT];
    const Symbol *current;

    Roots *roots; // Only an open world has them.
    Deferral deferral;
    VEC(Method *) virtual_calls;
    Map closed_types;
    const Symbol *need_for_metadata;
    bool is_open, allows_jit, reaches_spares;
};

static inline TypeUse *use_of(World *world, Type *type) {
    TypeUse *use = map_get(&world->uses, MAP_KEY(type, 0));
    if (!use) {
        use = ARENA_NEW(&world->arena, TypeUse);
        use->type = type;
        map_put(&world->arena, &world->uses, MAP_KEY(type, 0), use);
    }
    return use;
}

// Once nothing more is reached: numbers the cast bits, and sorts what ends up in the code.
void world_settle_facts(World *world);
