#include "metadata/types/virtuals.h"

#include "metadata/types/attributes.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/names.h"

static void note(const Problem **first, const Problem *problem) {
    if (!*first) *first = problem;
}

static const Problem *bad_override(Type *definition, const char *reason) {
    return problem_new(definition->system, FAILURE_TYPE_LOAD, "%s  Type: '%s'.  Assembly: '%s'.", reason,
                       type_definition_name(definition), assembly_display_name(definition->assembly));
}

static const Problem *overrides_final(Type *definition) {
    return bad_override(definition, "Declaration referenced in a method implementation cannot be a final method.");
}

static const Problem *check_constraints(Method *body, Method *declaration, Type *declarer, const char *manner) {
    Type *definition = body->owner;
    if (definition->assembly->is_framework || method_keeps_constraints(body, declaration, declarer)) return NULL;
    return problem_new(definition->system, FAILURE_TYPE_LOAD,
                       "Method '%s' on type '%s' from assembly '%s' tried to %s method with weaker type parameter "
                       "constraints.",
                       body->name, type_definition_name(definition), assembly_display_name(definition->assembly),
                       manner);
}

// A class's override may narrow the result type.
static bool has_covariant_result(Method *body, Method *declaration) {
    if (type_is_interface(declaration->owner)) return false;
    const Signature *given = method_declared_signature(body);
    const Signature *wanted = method_declared_signature(method_instantiate(declaration, body->arguments));
    return type_lists_equal(given->parameters, wanted->parameters) && !type_is_value_type(given->result) &&
           (given->result->is_open || type_can_cast(given->result, wanted->result));
}

static const Problem *check_override(Type *definition, Method *body, Method *declaration) {
    Type *declarer = declaration->owner;
    bool is_inherited = type_is_interface(declarer)
                            ? declarer == definition || type_list_contains(type_interfaces(definition), declarer)
                            : type_ancestor(definition, declarer->definition) == declarer;
    if (body->owner != definition || !is_inherited)
        return problem_new(
            definition->system, FAILURE_TYPE_LOAD,
            "Type '%s' from assembly '%s' tried to override method '%s' but does not implement or inherit that method.",
            type_definition_name(definition), assembly_display_name(definition->assembly), body->name);
    if (!(declaration->flags & METHOD_VIRTUAL) || !(body->flags & (METHOD_VIRTUAL | METHOD_STATIC)))
        return bad_override(definition, "A method implementation must be virtual, and override a virtual method.");
    if (declaration->flags & METHOD_FINAL) return overrides_final(definition);
    bool is_same_kind = !((body->flags ^ declaration->flags) & METHOD_STATIC) &&
                        body->arguments.count == declaration->arguments.count &&
                        (!(body->flags & METHOD_STATIC) || type_is_interface(declarer));
    if (is_same_kind &&
        (definition->assembly->is_framework ||
         keys_equal(method_shape(body, definition).types, method_shape(declaration->definition, declarer).types) ||
         has_covariant_result(body, declaration)))
        return check_constraints(body, declaration, declarer,
                                 type_is_interface(declarer) ? "explicitly implement an interface"
                                                             : "explicitly implement a parent");
    return bad_override(definition, "Signature of the body and declaration in a method implementation do not match.");
}

static const Problem *read_override(Type *definition, uint32_t row, Override *override) {
    Assembly *assembly = definition->assembly;
    GenericContext context = {.type = definition->arguments};
    const Problem *problem = NULL;
    override->body = method_from_token(assembly, table_token(metadata_of(assembly), COLUMN_METHOD_IMPL_BODY, row),
                                       context, &problem);
    if (!override->body) return problem;
    Token declared = table_token(metadata_of(assembly), COLUMN_METHOD_IMPL_DECLARATION, row);
    override->declaration = method_from_token(assembly, declared, context, &problem);
    if (override->declaration) return check_override(definition, override->body, override->declaration);
    bool is_own = type_from_token(assembly, method_token_owner(metadata_of(assembly), declared), context) == definition;
    return is_own ? problem_loading(definition, ".") : problem;
}

static const Overrides *read_overrides(Type *definition) {
    Arena *arena = &definition->system->arena;
    RowRange rows = table_find_all(metadata_of(definition->assembly), COLUMN_METHOD_IMPL_CLASS, definition->token);
    Overrides overrides = {.items = ARENA_ARRAY(arena, Override, rows.end - rows.first)};
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const Problem *problem = read_override(definition, row, &overrides.items[overrides.count]);
        note(&overrides.problem, problem);
        if (!problem) overrides.count++;
    }
    for (Override *override = overrides.items + overrides.count; override != overrides.items;) {
        MapKey key = MAP_KEY((--override)->declaration->definition, 0);
        override->next = map_get(&overrides.first_by_definition, key);
        map_put(arena, &overrides.first_by_definition, key, override);
    }
    return KEEP(definition->system, overrides);
}

const Overrides *definition_overrides(Type *definition) {
    return LAZY(definition->system, definition->state->overrides, read_overrides(definition));
}

const Override *first_override(Type *definition, Method *declared_definition) {
    return map_get(&definition_overrides(definition)->first_by_definition, MAP_KEY(declared_definition, 0));
}

bool virtual_matches(Method *candidate, Type *owner, Shape shape, uint16_t least_access) {
    return method_is_instance_virtual(candidate) && (candidate->flags & METHOD_ACCESS_MASK) >= least_access &&
           shapes_equal(method_shape(candidate, owner), shape);
}

// Of several that match, CoreCLR takes the one in the latest entry.
Method *find_inherited_virtual(Type *definition, const char *name, Shape shape, uint16_t least_access) {
    Method *found = NULL;
    for (Type *level = type_parent(definition); level; level = type_parent(level)) {
        definition_virtuals(level->definition); // Numbers its methods.
        for (Method *candidate = first_method_named(level, name); candidate; candidate = next_method_named(candidate)) {
            bool is_later = !found || candidate->state->virtual_index > found->state->virtual_index;
            if (is_later && virtual_matches(candidate, level, shape, least_access)) found = candidate;
        }
    }
    return found;
}

// II.10.3.3: a strict method can be overridden only from where it can be called.
static bool can_override(Type *definition, Method *inherited) {
    uint16_t access = inherited->flags & METHOD_ACCESS_MASK;
    if (!(inherited->flags & METHOD_STRICT) || access > METHOD_ASSEMBLY) return true;
    if (access > METHOD_PRIVATE) return assembly_sees_internals(definition->assembly, inherited->owner->assembly);
    Type *enclosing = type_enclosing(definition);
    while (enclosing && enclosing != inherited->owner) enclosing = type_enclosing(enclosing);
    return enclosing;
}

static void introduce(VirtualTable *table, Method *method) {
    bool can_be_overridden = !(method->flags & METHOD_FINAL) && !(method->owner->flags & TYPE_SEALED);
    int32_t slot = can_be_overridden && !method->arguments.count ? (int32_t)table->slot_count++ : NO_SLOT;
    method->state->virtual_index = table->count;
    table->items[table->count++] = (Virtual){method, method, slot};
}

// Whether an ancestor has closed that entry with a final method of its own.
static bool is_closed(const VirtualTable *table, uint32_t index, Type *definition) {
    Method *current = table->items[index].implementation;
    return current->flags & METHOD_FINAL && current->state->virtual_index == index && current->owner != definition;
}

static void place_by_name(VirtualTable *table, Method *method) {
    Type *definition = method->owner;
    Method *inherited = method->flags & METHOD_NEW_SLOT
                            ? NULL
                            : find_inherited_virtual(definition, method->name, method_shape(method, definition), 0);
    if (inherited && !can_override(definition, inherited)) {
        note(&table->problem,
             problem_new(definition->system, FAILURE_TYPE_LOAD,
                         "Method '%s' on type '%s' from assembly '%s' is overriding a method that is not visible from "
                         "that assembly.",
                         method->name, type_definition_name(definition), assembly_display_name(definition->assembly)));
    } else if (inherited && is_closed(table, inherited->state->virtual_index, definition)) {
        note(&table->problem, overrides_final(definition));
    } else if (inherited) {
        note(&table->problem, check_constraints(method, inherited, type_ancestor(definition, inherited->owner),
                                                "implicitly override a"));
        method->state->virtual_index = inherited->state->virtual_index;
        table->items[method->state->virtual_index].implementation = method;
        return;
    }
    introduce(table, method);
}

static bool preserves_base_overrides(Method *method) {
    return method_has_attribute(method, "System.Runtime.CompilerServices.PreserveBaseOverridesAttribute");
}

static void place_override(VirtualTable *table, const VirtualTable *inherited, const Override *override) {
    uint32_t index = override->declaration->definition->state->virtual_index;
    table->items[index].implementation = override->body;
    if (index >= inherited->count) return;
    if (is_closed(inherited, index, override->body->owner))
        note(&table->problem, overrides_final(override->body->owner));

    // A covariant override takes over every entry that the method it replaces had.
    Method *replaced = inherited->items[index].implementation;
    if (!preserves_base_overrides(override->body) && !preserves_base_overrides(replaced)) return;
    for (uint32_t i = 0; i < inherited->count; i++)
        if (table->items[i].implementation == replaced) table->items[i].implementation = override->body;
}

// One class may give an entry only one body, and may not replace a body that it gives to another.
static const Problem *check_conflicts(Type *definition, const Overrides *overrides) {
    Arena scratch = {0};
    Map bodies = {0}; // By entry, and by themselves.
    Method *conflict = NULL;
    EACH (override, *overrides) map_add(&scratch, &bodies, MAP_KEY(override->body, 1));
    EACH (override, *overrides) {
        Method *declaration = override->declaration->definition;
        if (type_is_interface(declaration->owner) || declaration == override->body) continue;
        MapKey entry = MAP_KEY(declaration->state->virtual_index, 0);
        Method *earlier = map_get(&bodies, entry);
        if (earlier && earlier != override->body) conflict = override->body;
        if (map_get(&bodies, MAP_KEY(declaration, 1))) conflict = declaration;
        map_put(&scratch, &bodies, entry, override->body);
    }
    arena_release(&scratch);
    return conflict
               ? problem_new(
                     definition->system, FAILURE_TYPE_LOAD,
                     "Method '%s' on type '%s' from assembly '%s' is overriding a method that has been overridden.",
                     conflict->name, type_definition_name(definition), assembly_display_name(definition->assembly))
               : NULL;
}

// II.10.3.4: what overrides the body of a MethodImpl also overrides its declaration.
static void follow_overrides(VirtualTable *table) {
    EACH (entry, *table) {
        for (uint32_t steps = 0; steps < table->count; steps++) {
            Method *current = table->items[entry->implementation->state->virtual_index].implementation;
            if (current == entry->implementation) break;
            entry->implementation = current;
        }
    }
}

// Most MethodImpl rows are for interfaces, and resolving those can wait until one is called.
static bool may_override_classes(Type *definition) {
    Assembly *assembly = definition->assembly;
    const Metadata *metadata = metadata_of(assembly);
    RowRange rows = table_find_all(metadata, COLUMN_METHOD_IMPL_CLASS, definition->token);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Token owner = method_token_owner(metadata, table_token(metadata, COLUMN_METHOD_IMPL_DECLARATION, row));
        if (!type_is_interface(type_from_token(assembly, owner, (GenericContext){.type = definition->arguments})))
            return true;
    }
    return false;
}

static const VirtualTable *build_virtuals(Type *definition) {
    Type *parent = type_parent(definition);
    VirtualTable inherited = parent ? *definition_virtuals(parent->definition) : (VirtualTable){0}, table = inherited;
    RowRange rows = type_is_interface(definition) ? (RowRange){0} : type_method_rows(definition);
    const Metadata *metadata = metadata_of(definition->assembly);
    uint32_t declared = 0;
    for (uint32_t row = rows.first; row < rows.end; row++)
        declared += !!(table_cell(metadata, COLUMN_METHOD_DEF_FLAGS, member_row(definition, TABLE_METHOD_DEF, row)) &
                       METHOD_VIRTUAL);
    if (!declared) return KEEP(definition->system, table);

    table.items = ARENA_ARRAY(&definition->system->arena, Virtual, inherited.count + declared);
    if (inherited.count) memcpy(table.items, inherited.items, inherited.count * sizeof(Virtual));
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = member_row(definition, TABLE_METHOD_DEF, position);
        if ((table_cell(metadata, COLUMN_METHOD_DEF_FLAGS, row) & (METHOD_VIRTUAL | METHOD_STATIC)) == METHOD_VIRTUAL)
            place_by_name(&table, method_definition_at(definition->assembly, row));
    }
    if (may_override_classes(definition)) {
        const Overrides *overrides = definition_overrides(definition);
        EACH (override, *overrides)
            if (!type_is_interface(override->declaration->owner)) place_override(&table, &inherited, override);
        note(&table.problem, check_conflicts(definition, overrides));
    }
    follow_overrides(&table);
    return KEEP(definition->system, table);
}

const VirtualTable *definition_virtuals(Type *definition) {
    return LAZY(definition->system, definition->state->virtuals, build_virtuals(definition));
}

int32_t method_slot(Method *method) {
    if (!method_is_instance_virtual(method) || type_is_interface(method->owner)) return NO_SLOT;
    const VirtualTable *table = definition_virtuals(method->definition->owner);
    return table->items[method->definition->state->virtual_index].slot;
}

static const MethodList *list_slots(Type *type) {
    const VirtualTable *table = definition_virtuals(type->definition);
    Method **introducers = ARENA_ARRAY(&type->system->arena, Method *, table->slot_count);
    EACH (entry, *table)
        if (entry->slot != NO_SLOT) introducers[entry->slot] = method_on_ancestor(type, entry->introducer);
    MethodList slots = {introducers, table->slot_count};
    return KEEP(type->system, slots);
}

MethodList type_slots(Type *type) {
    return *LAZY(type->system, type->state->slots, list_slots(type));
}
