#include "compiler/analysis/closed_types.h"

#include "compiler/image/embed.h"
#include "metadata/reader/image.h"

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return true;
    return false;
}

static bool can_add_types(const Metadata *metadata) {
    static const char *const makers[] = {"AssemblyBuilder", "AssemblyLoadContext", "DispatchProxy"};
    static const char *const loaders[] = {"Assembly", "AppDomain", "Activator"};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_TYPE_REF); row++)
        if (is_among(table_string(metadata, COLUMN_TYPE_REF_NAME, row), makers, COUNT_OF(makers))) return true;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_MEMBER_REF); row++) {
        Token owner = table_token(metadata, COLUMN_MEMBER_REF_CLASS, row);
        const char *name = table_string(metadata, COLUMN_MEMBER_REF_NAME, row);
        if (token_table(owner) == TABLE_TYPE_REF &&
            (strstr(name, "Load") || strstr(name, "InstanceFrom") || strstr(name, "ExecuteAssembly")) &&
            is_among(table_string(metadata, COLUMN_TYPE_REF_NAME, token_row(owner)), loaders, COUNT_OF(loaders)))
            return true;
    }
    return false;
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
