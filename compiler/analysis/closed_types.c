#include "compiler/analysis/closed_types.h"

#include "compiler/analysis/signs.h"
#include "compiler/image/embed.h"

static bool can_add_types(const Metadata *metadata) {
    static const Sign signs[] = {
        {"Microsoft.AspNetCore.SignalR", "Hub`1", NULL, .features = true}, // It implements the clients' interface.
        {"System", "Activator", "InstanceFrom", .features = true},
        {"System", "AppDomain", "ExecuteAssembly", .features = true},
        {"System", "AppDomain", "InstanceFrom", .features = true},
        {"System", "AppDomain", "Load", .features = true},
        {"System.Reflection", "Assembly", "Load", .features = true},
        {"System.Reflection", "DispatchProxy", NULL, .features = true},
        {"System.Reflection.Emit", "AssemblyBuilder", NULL, .features = true},
        {"System.Runtime.Loader", "AssemblyLoadContext", NULL, .features = true},
    };
    return features_of_signs(metadata, signs, COUNT_OF(signs));
}

static void note_supertypes(Map *open, Type *type, Arena *arena) {
    for (Type *level = type; level; level = type_parent(level)) map_add(arena, open, MAP_KEY(level, 0));
    TypeList interfaces = type_interfaces(type);
    EACH (interface, interfaces) map_add(arena, open, MAP_KEY(*interface, 0));
}

Map find_closed_types(const World *world, TypeSystem *types, Arena *arena) {
    embed_open_references(types, (NameList){0});
    VEC(Type *) definitions = {0};
    AssemblyList assemblies = type_system_assemblies(types);
    EACH (assembly, assemblies) {
        if ((*assembly)->is_framework) continue;
        if (can_add_types(&(*assembly)->image->metadata)) return (Map){0};
        for (uint32_t i = 0; i < assembly_type_count(*assembly); i++)
            VEC_PUSH(arena, definitions, assembly_type_at(*assembly, i));
    }
    Map open = {0}, closed = {0};
    EACH (type, definitions)
        if (!((*type)->flags & (TYPE_ABSTRACT | TYPE_INTERFACE)) && !world_is_constructed(world, *type))
            note_supertypes(&open, *type, arena);
    EACH (type, definitions)
        if (!(*type)->is_open && !map_get(&open, MAP_KEY(*type, 0))) map_add(arena, &closed, MAP_KEY(*type, 0));
    return closed;
}
