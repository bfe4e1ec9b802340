// Makes and interns types. Making a type never looks at its parent or members, so it cannot recurse through them.
#include "metadata/types/internal.h"

// Generic code can double a type at each step. A closed type is shared, never walked; an open one is walked by every
// substitution, so its whole size is bounded too.
enum { MAX_OPEN_NODES = 4096 };
enum { GENERIC_PARAM_VARIANCE_MASK = 0x3 };

static Type *new_type(Assembly *assembly, TypeKind kind) {
    Arena *arena = &assembly->system->arena;
    Type *type = ARENA_NEW(arena, Type);
    *type = (Type){.system = assembly->system,
                   .kind = kind,
                   .assembly = assembly,
                   .name_space = "",
                   .name = "",
                   .definition = type,
                   .state = ARENA_NEW(arena, struct TypeState)};
    type->state->nodes = 1;
    return type;
}

static Type *intern(MapKey key, Type *type) {
    map_put(&type->system->arena, &type->system->types, key, type);
    return type;
}

// Such a type has a defect, and stands in for any that would be made from it.
static bool is_too_deep(const Type *type) {
    return type->depth > MAX_TYPE_DEPTH;
}

static void add_component(Type *type, const Type *component) {
    struct TypeState *state = type->state;
    if (type->depth <= component->depth) type->depth = component->depth + 1;
    if (component->is_open) {
        type->is_open = true;
        state->nodes += component->state->nodes;
    }
    if (!state->defect) state->defect = component->state->defect;
    if (!state->defect && (is_too_deep(type) || state->nodes > MAX_OPEN_NODES))
        state->defect = problem_new(type->system, FAILURE_TYPE_LOAD, "A type made from '%s' is nested too deeply.",
                                    component->name);
}

static TypeList keep_types(TypeSystem *system, TypeList types) {
    return (TypeList){arena_copy(&system->arena, types.items, types.count * sizeof(Type *)), types.count};
}

static Type *new_variable(Assembly *assembly, ElementType code, uint32_t position, const char *name) {
    Type *variable = new_type(assembly, TYPE_VARIABLE);
    variable->name = name;
    variable->rank = position;
    variable->is_open = true;
    variable->state->code = code;
    return variable;
}

TypeList generic_variables(Assembly *assembly, Token declarer) {
    LOCK(assembly->system);
    const Metadata *metadata = metadata_of(assembly);
    RowRange rows = table_find_all(metadata, COLUMN_GENERIC_PARAM_OWNER, declarer);
    if (rows.first == rows.end) return (TypeList){0};
    ElementType code = token_table(declarer) == TABLE_TYPE_DEF ? ELEMENT_VAR : ELEMENT_MVAR;
    Type **variables = ARENA_ARRAY(&assembly->system->arena, Type *, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Type *variable =
            new_variable(assembly, code, row - rows.first, table_string(metadata, COLUMN_GENERIC_PARAM_NAME, row));
        variable->token = make_token(TABLE_GENERIC_PARAM, row);
        variable->state->declarer = declarer;
        variable->state->variance = table_cell(metadata, COLUMN_GENERIC_PARAM_FLAGS, row) & GENERIC_PARAM_VARIANCE_MASK;
        variables[variable->rank] = variable;
    }
    return (TypeList){variables, rows.end - rows.first};
}

Type *type_placeholder(TypeSystem *system, ElementType variable_kind, uint32_t position) {
    LOCK(system);
    MapKey key = MAP_KEY(variable_kind, (uint64_t)position << 8 | TYPE_VARIABLE);
    Type *type = map_get(&system->types, key);
    if (type) return type;
    const char *name = arena_printf(&system->arena, "%s%u", variable_kind == ELEMENT_VAR ? "!" : "!!", position);
    return intern(key, new_variable(system->core_library, variable_kind, position, name));
}

uint32_t enclosing_row_of(const Metadata *metadata, uint32_t row) {
    uint32_t nesting = table_find(metadata, COLUMN_NESTED_CLASS_NESTED, make_token(TABLE_TYPE_DEF, row));
    return table_cell(metadata, COLUMN_NESTED_CLASS_ENCLOSING, nesting);
}

static bool reaches_top_level(const Metadata *metadata, uint32_t row) {
    for (int nesting = 0; nesting < MAX_ENCLOSING_TYPES && row <= table_row_count(metadata, TABLE_TYPE_DEF);
         nesting++) {
        row = enclosing_row_of(metadata, row);
        if (!row) return true;
    }
    return false;
}

static Type *new_definition(Assembly *assembly, uint32_t row) {
    const Metadata *metadata = metadata_of(assembly);
    Type *type = new_type(assembly, TYPE_NAMED);
    type->token = make_token(TABLE_TYPE_DEF, row);
    type->flags = table_cell(metadata, COLUMN_TYPE_DEF_FLAGS, row);
    token_type_name(assembly, type->token, &type->name_space, &type->name);
    type->arguments = generic_variables(assembly, type->token);
    type->is_open = type->arguments.count > 0;
    type->state->nodes += type->arguments.count;
    if (reaches_top_level(metadata, row))
        type->state->enclosing_row = enclosing_row_of(metadata, row);
    else
        type->state->defect = problem_bad_image(assembly, "a type that is nested in itself or in nothing");
    return type;
}

Type *type_definition_at(Assembly *assembly, uint32_t row) {
    if (row - 1 >= assembly_type_count(assembly)) return type_malformed(assembly);
    return LAZY(assembly->system, assembly->state->definitions[row], new_definition(assembly, row));
}

Type *type_stand_in(Assembly *assembly, const char *name_space, const char *name, const Problem *defect) {
    TypeSystem *system = assembly->system;
    LOCK(system);
    MapKey key = key_extend(key_extend(map_key_of_text(defect->message), map_key_of_text(name_space).first),
                            map_key_of_text(name).first);
    Type *type = map_get(&system->types, key);
    if (type) return type;
    type = new_type(assembly, TYPE_NAMED);
    type->name_space = arena_printf(&system->arena, "%s", name_space);
    type->name = arena_printf(&system->arena, "%s", name);
    type->state->defect = defect;
    return intern(key, type);
}

Type *type_malformed(Assembly *assembly) {
    return LAZY(assembly->system, assembly->state->malformed,
                type_stand_in(assembly, "", "?", problem_bad_image(assembly, "a malformed signature or type token")));
}

Type *type_instantiate(Type *definition, TypeList arguments) {
    definition = definition->definition;
    if (type_lists_equal(arguments, definition->arguments)) return definition;
    EACH (argument, arguments)
        if (is_too_deep(*argument)) return *argument;
    TypeSystem *system = definition->system;
    LOCK(system);
    MapKey key = key_of_types(definition, arguments);
    Type *type = map_get(&system->types, key);
    if (type) return type;
    if (arguments.count != definition->arguments.count) {
        const Problem *defect = definition->state->defect;
        if (!defect)
            defect = problem_loading(definition, " because it was given the wrong number of generic arguments.");
        return intern(key, type_stand_in(definition->assembly, definition->name_space, definition->name, defect));
    }

    type = new_type(definition->assembly, TYPE_NAMED);
    type->flags = definition->flags;
    type->token = definition->token;
    type->name_space = definition->name_space;
    type->name = definition->name;
    type->definition = definition;
    type->arguments = keep_types(system, arguments);
    type->state->defect = definition->state->defect;
    EACH (argument, arguments) add_component(type, *argument);
    return intern(key, type);
}

static Type *with_element(TypeKind kind, ElementType code, Type *element, uint32_t rank) {
    if (is_too_deep(element)) return element;
    LOCK(element->system);
    MapKey key = MAP_KEY(element, (uint64_t)rank << 8 | kind);
    Type *type = map_get(&element->system->types, key);
    if (type) return type;
    type = new_type(element->assembly, kind);
    type->element = element;
    type->rank = rank;
    type->state->code = code;
    if (type_is_array(type)) type->flags = TYPE_PUBLIC | TYPE_SEALED;
    add_component(type, element);
    return intern(key, type);
}

Type *type_vector_of(Type *element) {
    return with_element(TYPE_VECTOR, ELEMENT_SZARRAY, element, 1);
}

Type *type_array_of(Type *element, uint32_t rank) {
    return with_element(TYPE_ARRAY, ELEMENT_ARRAY, element, rank);
}

Type *type_pointer_to(Type *element) {
    return with_element(TYPE_POINTER, ELEMENT_PTR, element, 0);
}

Type *type_byref_to(Type *element) {
    return with_element(TYPE_BYREF, ELEMENT_BYREF, element, 0);
}

// As on .NET, modifiers and the kind of unmanaged convention are no part of a function pointer's identity.
Type *type_function_pointer(TypeSystem *system, const Signature *signature) {
    LOCK(system);
    MapKey key = key_extend(key_of_types(signature->result, signature->parameters),
                            signature->convention << 1 | signature->has_this);
    Type *type = map_get(&system->types, key);
    if (type) return type;
    Signature kept = *signature;
    kept.suppresses_gc_transition = false;
    kept.parameters = keep_types(system, kept.parameters);
    type = new_type(system->core_library, TYPE_FUNCTION_POINTER);
    type->signature = KEEP(system, kept);
    type->state->code = ELEMENT_FNPTR;
    add_component(type, kept.result);
    EACH (parameter, kept.parameters) add_component(type, *parameter);
    return intern(key, type);
}

static TypeList substitute_all(TypeList types, GenericContext context, Type **results) {
    for (uint32_t i = 0; i < types.count; i++) results[i] = type_substitute(types.items[i], context);
    return (TypeList){results, types.count};
}

static Type *substitute_arguments(Type *type, GenericContext context) {
    LOCK(type->system);
    SCRATCH_TYPES(arguments, type->system, type->arguments.count);
    return type_instantiate(type, substitute_all(type->arguments, context, arguments));
}

Type *type_substitute(Type *type, GenericContext context) {
    if (!type->is_open || type->state->defect) return type;
    switch (type->kind) {
    case TYPE_NAMED: return substitute_arguments(type, context);
    case TYPE_FUNCTION_POINTER:
        return type_function_pointer(type->system, signature_substitute(type->signature, context));
    case TYPE_VARIABLE: {
        TypeList arguments = type->state->code == ELEMENT_VAR ? context.type : context.method;
        return type->rank < arguments.count ? arguments.items[type->rank] : type;
    }
    case TYPE_VECTOR:
    case TYPE_ARRAY:
    case TYPE_POINTER:
    case TYPE_BYREF: break;
    }
    return with_element(type->kind, type->state->code, type_substitute(type->element, context), type->rank);
}

const Signature *signature_substitute(const Signature *signature, GenericContext context) {
    bool is_open = signature->result->is_open;
    EACH (parameter, signature->parameters) is_open |= (*parameter)->is_open;
    if (!is_open) return signature;

    TypeSystem *system = signature->result->system;
    LOCK(system);
    Signature result = *signature;
    result.result = type_substitute(signature->result, context);
    result.parameters = substitute_all(signature->parameters, context,
                                       ARENA_ARRAY(&system->arena, Type *, signature->parameters.count));
    return KEEP(system, result);
}

const Problem *signature_defect(const Signature *signature) {
    EACH (parameter, signature->parameters)
        if ((*parameter)->state->defect) return (*parameter)->state->defect;
    return signature->result->state->defect;
}
