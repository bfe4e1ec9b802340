// What follows from a finished analysis.
#include "compiler/analysis/closed_types.h"
#include "compiler/analysis/stable_order.h"
#include "compiler/analysis/world_state.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/cast.h"

bool world_is_closed_type(const World *world, Type *type) {
    return map_get(&world->closed_types, MAP_KEY(type, 0));
}

static bool takes_new_classes(const World *world, Type *type) {
    if (world->is_open) return !table_is_exact(type) && !world_is_closed_type(world, type);
    return world->features[FEATURE_NEW_ARRAY_TYPES] && !table_is_exact(type) &&
           (type_is_array(type) || type_is_array_interface(type) ||
            type_can_cast(known_type(world->types, KNOWN_ARRAY), type));
}

static void assign_cast_bits(World *world) {
    enum { MAX_COMPARED_CLASSES = 3 };
    VEC(Type *) numbered = {0};
    EACH (target, world->cast_targets) {
        (*target)->cast_bit = NO_CAST_BIT;
        if ((*target)->instances.count > MAX_COMPARED_CLASSES || takes_new_classes(world, (*target)->type))
            VEC_PUSH(&world->arena, numbered, (*target)->type);
        else
            sort_types((*target)->instances.items, (*target)->instances.count);
    }
    uint32_t *bits = ARENA_ARRAY(&world->arena, uint32_t, numbered.count);
    uint32_t size = number_types(numbered.items, numbered.count, bits) / 8;
    for (uint32_t i = 0; i < numbered.count; i++) use_of(world, numbered.items[i])->cast_bit = bits[i];
    world->no_cast_bits = (Bytes){arena_allocate(&world->arena, size), size};
    EACH (target, world->cast_targets) {
        uint32_t bit = (*target)->cast_bit;
        if (bit == NO_CAST_BIT) continue;
        EACH (class, (*target)->instances) {
            TypeUse *use = use_of(world, *class);
            if (!use->cast_bits) use->cast_bits = arena_allocate(&world->arena, size);
            use->cast_bits[bit / 8] |= 1U << (bit % 8);
        }
    }
}

void world_settle_facts(World *world) {
    if (world->is_open) world->closed_types = find_closed_types(world, world->types, &world->arena);
    assign_cast_bits(world);
    EACH (list, world->receiver_lists) sort_receivers((*list)->items, (*list)->count);
}

bool world_reaches(const World *world, const Symbol *symbol) {
    return map_get(&world->edges, MAP_KEY(symbol, 0)) != NULL;
}

const Symbol *world_cause(const World *world, const Symbol *symbol, const char **reason) {
    const Edge *edge = map_get(&world->edges, MAP_KEY(symbol, 0));
    *reason = edge ? edge->reason : NULL;
    return edge ? edge->cause : NULL;
}

const Symbol *world_need_for_metadata(const World *world) {
    return world->need_for_metadata;
}

bool world_is_open(const World *world) {
    return world->is_open;
}

bool world_is_spare(const World *world, const Symbol *symbol) {
    const Edge *edge = map_get(&world->edges, MAP_KEY(symbol, 0));
    return edge && edge->is_spare;
}

bool world_is_only_called(const World *world, const Symbol *function) {
    return !assumptions_saw_exposure(world->assumptions, function);
}

DynamicCalls world_dynamic_calls(const World *world) {
    return world->is_open ? roots_dynamic_calls(world->roots) : (DynamicCalls){0};
}

ReachedSymbols world_reached(const World *world) {
    return (ReachedSymbols){world->queue.items, world->queue.count};
}

MethodList world_virtual_calls(const World *world) {
    return (MethodList){world->virtual_calls.items, world->virtual_calls.count};
}

const Symbol *const *world_exports(const World *world) {
    return world->exports.items;
}

static const TypeUse *find_use(const World *world, Type *type) {
    static const TypeUse unused;
    const TypeUse *use = map_get(&world->uses, MAP_KEY(type, 0));
    return use ? use : &unused;
}

bool world_has_table(const World *world, Type *type) {
    return find_use(world, type)->has_table;
}

const Symbol *world_native_description(const World *world, Type *type) {
    return find_use(world, type)->native_description;
}

bool world_is_constructed(const World *world, Type *type) {
    return find_use(world, type)->is_constructed;
}

bool world_may_write(const World *world, const Symbol *field) {
    return assumptions_is_exposed(world->assumptions, field);
}

bool world_runs_static_constructors_by_handle(const World *world) {
    return world->features[FEATURE_INITIALIZE_BY_HANDLE];
}

CastTest world_cast_test(const World *world, Type *type) {
    const TypeUse *use = find_use(world, type);
    // CoreLib can box a value type that nothing constructs.
    TypeList classes = table_is_exact(type) && (use->is_constructed || world->is_open || type_is_value_type(type) ||
                                                type_is_array(type))
                           ? (TypeList){&use->type, 1}
                           : (TypeList){use->instances.items, use->instances.count};
    return (CastTest){classes, !takes_new_classes(world, type), use->is_cast_target ? use->cast_bit : NO_CAST_BIT};
}

Bytes world_cast_bits(const World *world, Type *class) {
    const uint8_t *bits = find_use(world, class)->cast_bits;
    return bits ? (Bytes){bits, world->no_cast_bits.size} : world->no_cast_bits;
}

Receivers world_receivers(const World *world, Method *method) {
    const VirtualCall *call = map_get(&world->calls, MAP_KEY(method, 0));
    if (!call) return (Receivers){0};
    bool is_closed =
        world->is_open ? world_is_closed_type(world, method->owner) : !takes_new_classes(world, method->owner);
    return (Receivers){call->receivers.items, call->receivers.count, is_closed && !call->has_unlisted_receivers};
}

Receivers world_bound_functions(const World *world, Type *delegate, int32_t offset) {
    const ReceiverList *list = map_get(&world->bound_functions, MAP_KEY(delegate, offset));
    return list ? (Receivers){list->items, list->count, false} : (Receivers){0};
}

VirtualEntries world_virtual_entries(const World *world, Type *type) {
    const TypeUse *use = find_use(world, type);
    return (VirtualEntries){use->entries.items, use->entries.count};
}
