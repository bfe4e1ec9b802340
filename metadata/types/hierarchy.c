// What kind of thing a type is, and what it extends and implements.
#include "metadata/types/attributes.h"
#include "metadata/types/signature.h"

static const KnownType array_interfaces[] = {KNOWN_ILIST, KNOWN_ICOLLECTION, KNOWN_IENUMERABLE, KNOWN_IREADONLY_LIST,
                                             KNOWN_IREADONLY_COLLECTION};

bool type_is_known(Type *type, KnownType which) {
    return type->definition == type->system->known[which];
}

bool type_is_array_interface(Type *type) {
    for (size_t i = 0; i < COUNT_OF(array_interfaces); i++)
        if (type_is_known(type, array_interfaces[i])) return true;
    return false;
}

static Token extends_token(Type *type) {
    return table_token(metadata_of(type->assembly), COLUMN_TYPE_DEF_EXTENDS, token_row(type->token));
}

static Category find_category(Type *type) {
    if (type->kind != TYPE_NAMED) return type_is_array(type) ? CATEGORY_REFERENCE : CATEGORY_OTHER;
    Token extends = extends_token(type);
    if (!token_row(extends) || token_table(extends) == TABLE_TYPE_SPEC || type_is_interface(type) ||
        type_is_known(type, KNOWN_ENUM))
        return CATEGORY_REFERENCE;
    Type *parent = assembly_named_type(type->assembly, extends);
    if (type_is_known(parent, KNOWN_ENUM)) return CATEGORY_ENUM;
    return type_is_known(parent, KNOWN_VALUE_TYPE) ? CATEGORY_STRUCT : CATEGORY_REFERENCE;
}

static Category category_of(Type *type) {
    return LAZY(type->system, type->definition->state->category, find_category(type->definition));
}

bool type_is_value_type(Type *type) {
    return category_of(type) >= CATEGORY_STRUCT;
}

bool type_is_reference(Type *type) {
    return category_of(type) == CATEGORY_REFERENCE;
}

bool type_is_enum(Type *type) {
    return category_of(type) == CATEGORY_ENUM;
}

bool type_is_interface(Type *type) {
    return type->flags & TYPE_INTERFACE;
}

bool type_is_primitive(Type *type) {
    ElementType code = type->state->code;
    return (code >= ELEMENT_BOOLEAN && code <= ELEMENT_R8) || code == ELEMENT_I || code == ELEMENT_U;
}

bool type_is_delegate(Type *type) {
    Type *parent = type_parent(type->definition);
    return parent && type_is_known(parent, KNOWN_MULTICAST_DELEGATE);
}

bool type_is_byref_like(Type *type) {
    return type_is_value_type(type) &&
           LAZY(type->system, type->definition->state->is_byref_like,
                answer(type_has_attribute(type, "System.Runtime.CompilerServices.IsByRefLikeAttribute"))) == ANSWER_YES;
}

ElementType type_element_type(Type *type) {
    if (type->state->code) return type->state->code;
    return type_is_value_type(type) ? ELEMENT_VALUETYPE : ELEMENT_CLASS;
}

Type *enum_value_type(Type *type) {
    FieldList fields = type_fields(type->definition);
    EACH (field, fields)
        if (!((*field)->flags & FIELD_STATIC)) return type_is_primitive(field_type(*field)) ? field_type(*field) : NULL;
    return NULL;
}

Type *type_underlying(Type *type) {
    if (!type_is_enum(type)) return type;
    return LAZY(type->system, type->definition->state->underlying,
                enum_value_type(type) ?: known_type(type->system, KNOWN_BYTE));
}

Type *type_nullable_argument(Type *type) {
    return type_is_known(type, KNOWN_NULLABLE) && type->arguments.count ? type->arguments.items[0] : NULL;
}

int type_variance(Type *type, uint32_t index) {
    TypeList variables = type->definition->arguments;
    return index < variables.count ? variables.items[index]->state->variance : VARIANCE_NONE;
}

bool type_has_variance(Type *type) {
    for (uint32_t i = 0; i < type->arguments.count; i++)
        if (type_variance(type, i) != VARIANCE_NONE) return true;
    return false;
}

Type *type_enclosing(Type *type) {
    uint32_t row = type->definition->state->enclosing_row;
    if (type->kind == TYPE_VARIABLE) {
        row = token_row(type->state->declarer);
        if (type->state->code == ELEMENT_MVAR)
            row = table_list_owner(metadata_of(type->assembly), COLUMN_TYPE_DEF_METHOD_LIST, row);
    }
    return row ? type_definition_at(type->assembly, row) : NULL;
}

bool type_is_visible(Type *type) {
    while (type->element) type = type->element;
    if (type->kind != TYPE_NAMED) return true;
    for (; type_enclosing(type); type = type_enclosing(type))
        if ((type->flags & TYPE_VISIBILITY_MASK) != TYPE_NESTED_PUBLIC) return false;
    return (type->flags & TYPE_VISIBILITY_MASK) == TYPE_PUBLIC;
}

static const Supertypes *supertypes_at(Type *definition, uint32_t nesting);

// Only a supertype's definition is followed, never its arguments: `class A : B<A>` is no cycle.
static const Problem *check_supertype(Type *definition, Type *supertype, Supertypes *supertypes, uint32_t nesting) {
    if (supertype->state->defect) return supertype->state->defect;
    if (supertype->kind != TYPE_NAMED || supertype->definition->state->is_finding_supertypes ||
        nesting >= MAX_HIERARCHY_DEPTH)
        return problem_loading(definition, " because the format is invalid.");
    const Supertypes *above = supertypes_at(supertype->definition, nesting + 1);
    if (supertypes->depth <= above->depth) supertypes->depth = above->depth + 1;
    return supertypes->depth > MAX_HIERARCHY_DEPTH ? problem_loading(definition, " because its hierarchy is too deep.")
                                                   : above->problem;
}

// A generic definition cannot be a supertype without its arguments.
static Type *read_supertype(Type *definition, Token token) {
    Type *type = type_from_token(definition->assembly, token, (GenericContext){.type = definition->arguments});
    return token_table(token) == TABLE_TYPE_SPEC ? type : type_instantiate(type, (TypeList){0});
}

static const Problem *read_parent(Type *definition, Supertypes *supertypes, uint32_t nesting) {
    enum { MODULE_TYPE_ROW = 1 };
    Token extends = extends_token(definition);
    if (type_is_interface(definition) || type_is_known(definition, KNOWN_OBJECT)) return NULL;
    supertypes->parent = known_type(definition->system, KNOWN_OBJECT);
    if (!token_row(extends))
        return token_row(definition->token) == MODULE_TYPE_ROW
                   ? NULL
                   : problem_loading(definition, " because the parent does not exist.");

    Type *parent = supertypes->parent = read_supertype(definition, extends);
    const Problem *problem = check_supertype(definition, parent, supertypes, nesting);
    if (problem) return problem;
    if (type_is_interface(parent)) return problem_loading(definition, " because the parent type is an interface.");
    if (parent->flags & TYPE_SEALED || type_is_value_type(parent))
        return problem_loading(definition, " because the parent type is sealed.");
    return NULL;
}

static const Problem *read_interfaces(Type *definition, Supertypes *supertypes, uint32_t nesting) {
    const Metadata *metadata = metadata_of(definition->assembly);
    RowRange rows = table_find_all(metadata, COLUMN_INTERFACE_IMPL_CLASS, definition->token);
    Type **interfaces = ARENA_ARRAY(&definition->system->arena, Type *, rows.end - rows.first);
    supertypes->interfaces = (TypeList){interfaces, rows.end - rows.first};
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Type *interface = *interfaces++ =
            read_supertype(definition, table_token(metadata, COLUMN_INTERFACE_IMPL_INTERFACE, row));
        const Problem *problem = check_supertype(definition, interface, supertypes, nesting);
        if (problem) return problem;
        if (!type_is_interface(interface))
            return problem_loading(definition, " because it attempts to implement a class as an interface.");
    }
    return NULL;
}

static const Supertypes *find_supertypes(Type *definition, uint32_t nesting) {
    Supertypes supertypes = {0};
    definition->state->is_finding_supertypes = true;
    const Problem *problem = definition->state->defect;
    if (!problem) problem = read_parent(definition, &supertypes, nesting);
    if (!problem) problem = read_interfaces(definition, &supertypes, nesting);
    definition->state->is_finding_supertypes = false;
    if (problem) {
        bool is_root = type_is_interface(definition) || type_is_known(definition, KNOWN_OBJECT);
        supertypes =
            (Supertypes){.parent = is_root ? NULL : known_type(definition->system, KNOWN_OBJECT), .problem = problem};
    }
    return KEEP(definition->system, supertypes);
}

static const Supertypes *supertypes_at(Type *definition, uint32_t nesting) {
    return LAZY(definition->system, definition->state->supertypes, find_supertypes(definition, nesting));
}

const Supertypes *definition_supertypes(Type *definition) {
    return supertypes_at(definition, 0);
}

Type *type_parent(Type *type) {
    if (type->kind != TYPE_NAMED) return type_is_array(type) ? known_type(type->system, KNOWN_ARRAY) : NULL;
    Type *parent = definition_supertypes(type->definition)->parent;
    if (!parent || !parent->is_open) return parent;
    return LAZY(type->system, type->state->parent, type_within(parent, type));
}

Type *type_ancestor(Type *type, Type *definition) {
    while (type && type->definition != definition) type = type_parent(type);
    return type;
}

typedef struct {
    Arena scratch;
    VEC(Type *) types;
    Map seen;
} TypeSet;

static bool add_interface(TypeSet *list, Type *interface) {
    if (list->types.count == MAX_INTERFACES || !map_add(&list->scratch, &list->seen, MAP_KEY(interface, 0)))
        return false;
    VEC_PUSH(&interface->system->arena, list->types, interface);
    return true;
}

// The interfaces of `source`'s definition, as `source` sees them.
static void add_interfaces_of(TypeSet *list, Type *source) {
    TypeList interfaces = type_interfaces(source->definition);
    EACH (interface, interfaces) add_interface(list, type_within(*interface, source));
}

static void add_array_interfaces(TypeSet *list, Type *array) {
    add_interfaces_of(list, type_parent(array));
    TypeKind element = array->element->kind;
    if (array->kind != TYPE_VECTOR || element == TYPE_POINTER || element == TYPE_FUNCTION_POINTER) return;
    for (size_t i = 0; i < COUNT_OF(array_interfaces); i++)
        add_interface(list,
                      type_instantiate(known_type(array->system, array_interfaces[i]), (TypeList){&array->element, 1}));
}

static void add_declared_interfaces(TypeSet *list, Type *definition) {
    const Supertypes *supertypes = definition_supertypes(definition);
    if (supertypes->parent) add_interfaces_of(list, supertypes->parent);
    EACH (interface, supertypes->interfaces) {
        // One that is there already has brought the rest of its own.
        if (add_interface(list, *interface)) add_interfaces_of(list, *interface);
    }
}

static const TypeList *find_interfaces(Type *type) {
    TypeSet list = {0};
    if (type_is_array(type))
        add_array_interfaces(&list, type);
    else if (type != type->definition)
        add_interfaces_of(&list, type);
    else if (type->kind == TYPE_NAMED)
        add_declared_interfaces(&list, type);
    arena_release(&list.scratch);
    TypeList interfaces = {list.types.items, list.types.count};
    return KEEP(type->system, interfaces);
}

TypeList type_interfaces(Type *type) {
    return *LAZY(type->system, type->state->interfaces, find_interfaces(type));
}
