// Finds generic definitions whose supertypes lead to ever larger instantiations of themselves (ECMA-335 II.9.2).
//
// A parameter flows to the parameters that it is an argument for, or part of one, in its definition's supertypes. The
// definition is expansive if a parameter flows back to itself and has been made part of something on the way.
#include "metadata/types/internal.h"

typedef struct {
    Type *definition;
    uint32_t position;
    bool has_grown;
} Flow;

typedef struct {
    Arena scratch;
    VEC(Flow) pending;
    Map seen;
} Search;

static void flow_to(Search *search, Flow flow) {
    // Nothing flows out of the framework again.
    if (flow.definition->assembly->is_framework) return;
    if (map_add(&search->scratch, &search->seen, MAP_KEY(flow.definition, flow.position * 2 + flow.has_grown)))
        VEC_PUSH(&search->scratch, search->pending, flow);
}

// True if the type mentions the parameter.
static bool follow(Search *search, Flow from, Type *type) {
    Type *parameter = from.definition->arguments.items[from.position];
    if (!type->is_open || type->kind == TYPE_VARIABLE) return type == parameter;
    if (type->element) return follow(search, from, type->element);
    bool is_mentioned = false;
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        Type *argument = type->arguments.items[i];
        if (!follow(search, from, argument)) continue;
        flow_to(search, (Flow){type->definition, i, from.has_grown || argument != parameter});
        is_mentioned = true;
    }
    return is_mentioned;
}

static bool returns_grown(Type *definition, uint32_t position) {
    Search search = {0};
    flow_to(&search, (Flow){definition, position, false});
    for (uint32_t i = 0; i < search.pending.count; i++) {
        Flow from = search.pending.items[i];
        if (from.position >= from.definition->arguments.count) continue;
        const Supertypes *supertypes = definition_supertypes(from.definition);
        if (supertypes->parent) follow(&search, from, supertypes->parent);
        EACH (interface, supertypes->interfaces) follow(&search, from, *interface);
    }
    bool has_returned = map_get(&search.seen, MAP_KEY(definition, position * 2 + 1));
    arena_release(&search.scratch);
    return has_returned;
}

bool definition_is_expansive(Type *definition) {
    for (uint32_t i = 0; i < definition->arguments.count; i++)
        if (returns_grown(definition, i)) return true;
    return false;
}
