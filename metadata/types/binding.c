// Finds types by name: in an assembly, through its forwarders, and for its TypeRef rows (ECMA-335 II.22.38, II.22.14).
//
// A nested type is looked for in its enclosing type, wherever that went, so nested ExportedType rows are never needed.
#include "metadata/types/internal.h"
#include "metadata/types/names.h"

enum { MAX_FORWARDS = 32 };

static MapKey name_key(uint32_t enclosing_row, const char *name_space, const char *name) {
    MapKey key = map_key_of_text(name);
    return key_extend(key, map_key_of_text(name_space).first + enclosing_row);
}

// The first row of a name wins.
static void add_name(Assembly *assembly, Map *names, MapKey key, uint32_t row) {
    Arena *arena = &assembly->system->arena;
    if (!map_get(names, key)) map_put(arena, names, key, arena_copy(arena, &row, sizeof row));
}

static uint32_t find_name(const Map *names, MapKey key) {
    const uint32_t *row = map_get(names, key);
    return row ? *row : 0;
}

static const Map *defined_names(Assembly *assembly) {
    const Metadata *metadata = metadata_of(assembly);
    Map *names = &assembly->state->defined_names;
    while (assembly->state->named_rows < table_row_count(metadata, TABLE_TYPE_DEF)) {
        uint32_t row = ++assembly->state->named_rows;
        const char *name_space = table_string(metadata, COLUMN_TYPE_DEF_NAMESPACE, row);
        const char *name = table_string(metadata, COLUMN_TYPE_DEF_NAME, row);
        add_name(assembly, names, name_key(enclosing_row_of(metadata, row), name_space, name), row);
    }
    return names;
}

static const Map *exported_names(Assembly *assembly) {
    const Metadata *metadata = metadata_of(assembly);
    Map *names = &assembly->state->exported_names;
    if (names->count) return names;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_EXPORTED_TYPE); row++) {
        if (token_table(table_token(metadata, COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row)) == TABLE_EXPORTED_TYPE)
            continue;
        const char *name_space = table_string(metadata, COLUMN_EXPORTED_TYPE_NAMESPACE, row);
        add_name(assembly, names, name_key(0, name_space, table_string(metadata, COLUMN_EXPORTED_TYPE_NAME, row)), row);
    }
    return names;
}

Type *assembly_own_type(Assembly *assembly, uint32_t enclosing_row, const char *name_space, const char *name) {
    LOCK(assembly->system);
    uint32_t row = find_name(defined_names(assembly), name_key(enclosing_row, name_space, name));
    return row ? type_definition_at(assembly, row) : NULL;
}

Assembly *assembly_bind_scope(Assembly *assembly, Token scope, const Problem **problem) {
    const Metadata *metadata = metadata_of(assembly);
    uint32_t row = token_row(scope);
    switch (token_table(scope)) {
    case TABLE_ASSEMBLY_REF: return assembly_bind_reference(assembly, row, problem);
    case TABLE_FILE: return assembly_bind_module(assembly, table_string(metadata, COLUMN_FILE_NAME, row), problem);
    case TABLE_MODULE_REF:
        return assembly_bind_module(assembly, table_string(metadata, COLUMN_MODULE_REF_NAME, row), problem);
    default: return row ? assembly : assembly->manifest;
    }
}

Type *follow_forwarders(Assembly **assembly, const char *name_space, const char *name, const Problem **problem) {
    LOCK((*assembly)->system);
    for (int forwards = 0; forwards < MAX_FORWARDS; forwards++) {
        Type *type = assembly_own_type(*assembly, 0, name_space, name);
        if (type) return type;
        uint32_t row = find_name(exported_names(*assembly), name_key(0, name_space, name));
        if (!row) return NULL;
        Token target = table_token(metadata_of(*assembly), COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row);
        Assembly *next = assembly_bind_scope(*assembly, target, problem);
        if (!next) return NULL;
        *assembly = next;
    }
    return NULL;
}

Type *assembly_find_type(Assembly *assembly, const char *name_space, const char *name) {
    const Problem *problem;
    return follow_forwarders(&assembly, name_space, name, &problem);
}

static Type *missing_type(Assembly *assembly, const char *name_space, const char *name, const Problem *problem) {
    if (!problem)
        problem = problem_new(assembly->system, FAILURE_TYPE_LOAD, "Could not load type '%s%s%s' from assembly '%s'.",
                              name_space, *name_space ? "." : "", name, assembly_display_name(assembly));
    return type_stand_in(assembly, name_space, name, problem);
}

Type *assembly_require_type(Assembly *assembly, const char *name_space, const char *name) {
    const Problem *problem = NULL;
    Type *type = follow_forwarders(&assembly, name_space, name, &problem);
    return type ? type : missing_type(assembly, name_space, name, problem);
}

static Type *find_nested(Type *type, const char *name_space, const char *name) {
    if (type->kind != TYPE_NAMED || !token_row(type->token)) return NULL;
    return assembly_own_type(type->assembly, token_row(type->token), name_space, name);
}

Type *type_find_nested(Type *type, const char *name) {
    return find_nested(type, "", name);
}

Type *type_require_nested(Type *type, const char *name_space, const char *name) {
    Type *nested = find_nested(type, name_space, name);
    return nested ? nested : missing_type(type->assembly, name_space, name, type->state->defect);
}

static Type *named_type(Assembly *assembly, Token token, uint32_t nesting);

static Type *bind_type_reference(Assembly *assembly, uint32_t row, uint32_t nesting) {
    const char *name_space, *name;
    token_type_name(assembly, make_token(TABLE_TYPE_REF, row), &name_space, &name);
    Token scope = table_token(metadata_of(assembly), COLUMN_TYPE_REF_SCOPE, row);
    if (token_table(scope) == TABLE_TYPE_REF)
        return type_require_nested(named_type(assembly, scope, nesting + 1), name_space, name);

    const Problem *problem = NULL;
    Assembly *target = assembly_bind_scope(assembly, scope, &problem);
    return problem ? missing_type(assembly, name_space, name, problem)
                   : assembly_require_type(target, name_space, name);
}

static Type *named_type(Assembly *assembly, Token token, uint32_t nesting) {
    uint32_t row = token_row(token);
    if (table_has_row(metadata_of(assembly), token) && nesting < MAX_ENCLOSING_TYPES) {
        if (token_table(token) == TABLE_TYPE_DEF) return type_definition_at(assembly, row);
        if (token_table(token) == TABLE_TYPE_REF)
            return LAZY(assembly->system, assembly->state->references[row],
                        bind_type_reference(assembly, row, nesting));
    }
    return type_malformed(assembly);
}

Type *assembly_named_type(Assembly *assembly, Token definition_or_reference) {
    return named_type(assembly, definition_or_reference, 0);
}

bool token_type_name(Assembly *assembly, Token token, const char **name_space, const char **name) {
    bool is_definition = token_table(token) == TABLE_TYPE_DEF,
         is_named = is_definition || token_table(token) == TABLE_TYPE_REF;
    uint32_t row = is_named ? token_row(token) : 0;
    *name_space =
        table_string(metadata_of(assembly), is_definition ? COLUMN_TYPE_DEF_NAMESPACE : COLUMN_TYPE_REF_NAMESPACE, row);
    *name = table_string(metadata_of(assembly), is_definition ? COLUMN_TYPE_DEF_NAME : COLUMN_TYPE_REF_NAME, row);
    return is_named;
}
