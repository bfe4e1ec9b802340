#include "metadata/types/emitted.h"

#include "metadata/reader/rows.h"
#include "metadata/types/internal.h"

// The list columns of a growing image are free, so one of them tells that a type is finished.
static const Column finished_column = COLUMN_TYPE_DEF_METHOD_LIST;

bool definition_is_unfinished(Type *definition) {
    const Metadata *metadata = metadata_of(definition->assembly);
    return metadata->growth && !table_cell(metadata, finished_column, token_row(definition->token));
}

static void add_manifest(Image *image, const AssemblyIdentity *identity, uint32_t hash_algorithm) {
    const uint16_t *version = identity->version;
    growth_add_row(image, TABLE_ASSEMBLY, (Token){0},
                   (uint32_t[]){hash_algorithm, version[0], version[1], version[2], version[3], identity->flags,
                                growth_add_blob(image, identity->public_key), growth_add_string(image, identity->name),
                                growth_add_string(image, identity->culture)});
}

Assembly *emitted_assembly(TypeSystem *system, const AssemblyIdentity *identity, uint32_t hash_algorithm,
                           Bytes version_id) {
    LOCK(system);
    Image image;
    growth_start(&image, &system->arena);
    growth_add_row(&image, TABLE_MODULE, (Token){0},
                   (uint32_t[]){0, growth_add_string(&image, "RefEmit_InMemoryManifestModule"),
                                growth_add_guid(&image, version_id), 0, 0});
    add_manifest(&image, identity, hash_algorithm);
    AssemblyIdentity kept;
    image_identity(&image, &kept);
    Assembly *assembly = new_assembly(system, &image, &kept, (AssemblyLocation){.path = ""});
    uint32_t name = growth_add_string(&assembly->state->image, "<Module>");
    emitted_finish_type(assembly,
                        emitted_add_row(assembly, TABLE_TYPE_DEF, (Token){0}, (uint32_t[]){0, name, 0, 0, 0, 0}));
    return assembly;
}

uint32_t emitted_add_to_heap(Assembly *assembly, Heap heap, Bytes bytes) {
    LOCK(assembly->system);
    Image *image = &assembly->state->image;
    switch (heap) {
    case HEAP_STRINGS: return growth_add_string(image, (const char *)bytes.data);
    case HEAP_BLOBS: return growth_add_blob(image, bytes);
    case HEAP_USER_STRINGS: return growth_add_user_string(image, bytes).value;
    case HEAP_DATA: break;
    }
    return growth_add_data(image, bytes);
}

// The entities are indexed by row, and their arrays double.
static void *with_room_for(Assembly *assembly, void *entities, uint32_t row) {
    if (row & (row - 1)) return entities;
    return memcpy(ARENA_ARRAY(&assembly->system->arena, void *, 2 * row), entities, row * sizeof(void *));
}

Token emitted_add_row(Assembly *assembly, Table table, Token owner, const uint32_t *values) {
    LOCK(assembly->system);
    struct AssemblyState *state = assembly->state;
    uint32_t row = table_row_count(metadata_of(assembly), table) + 1;
    if (table == TABLE_TYPE_DEF)
        PUBLISH(state->definitions, (Type **)with_room_for(assembly, (void *)state->definitions, row));
    if (table == TABLE_TYPE_REF)
        PUBLISH(state->references, (Type **)with_room_for(assembly, (void *)state->references, row));
    if (table == TABLE_METHOD_DEF)
        PUBLISH(state->methods, (Method **)with_room_for(assembly, (void *)state->methods, row));
    if (table == TABLE_FIELD) PUBLISH(state->fields, (Field **)with_room_for(assembly, (void *)state->fields, row));
    return growth_add_row(&state->image, table, owner, values);
}

void emitted_set_cell(Assembly *assembly, Token row, uint32_t column, uint32_t value) {
    LOCK(assembly->system);
    Column first = 0;
    while (column_table(first) != token_table(row)) first++;
    growth_set_cell(&assembly->state->image, first + column, token_row(row), value);
}

// The tokens that were given out are kept among the bound members, under keys that are no rows.
static Token known_token(Assembly *assembly, const void *entity, Token parent) {
    return (Token){(uint32_t)(uintptr_t)map_get(&assembly->state->member_references, MAP_KEY(entity, parent.value))};
}

static Token remember(Assembly *assembly, const void *entity, Token parent, Token token) {
    map_put(&assembly->system->arena, &assembly->state->member_references, MAP_KEY(entity, parent.value),
            (void *)(uintptr_t)token.value);
    return token;
}

static Token refer_to_assembly(Assembly *assembly, Assembly *target) {
    if (target == assembly) return make_token(TABLE_MODULE, 1);
    Token token = known_token(assembly, target, (Token){0});
    if (token.value) return token;
    enum { HAS_WHOLE_KEY = 0x1 };
    Image *image = &assembly->state->image;
    const uint16_t *version = target->version;
    token = growth_add_row(
        image, TABLE_ASSEMBLY_REF, (Token){0},
        (uint32_t[]){version[0], version[1], version[2], version[3], target->public_key.size ? HAS_WHOLE_KEY : 0,
                     growth_add_blob(image, target->public_key), growth_add_string(image, target->name),
                     growth_add_string(image, target->culture), 0});
    return remember(assembly, target, (Token){0}, token);
}

Token emitted_refer_to_type(Assembly *assembly, Type *type) {
    LOCK(assembly->system);
    Token token = known_token(assembly, type, (Token){0});
    if (token.value) return token;
    Image *image = &assembly->state->image;
    token =
        emitted_add_row(assembly, TABLE_TYPE_REF, (Token){0},
                        (uint32_t[]){refer_to_assembly(assembly, type->assembly).value,
                                     growth_add_string(image, type->name), growth_add_string(image, type->name_space)});
    assembly->state->references[token_row(token)] = type;
    return remember(assembly, type, (Token){0}, token);
}

// The signature is the definition's own. Its tokens mean nothing here, but nothing reads past its header.
static Token refer_to_member(Assembly *assembly, Token parent, void *member, const char *name, Bytes signature) {
    LOCK(assembly->system);
    Token token = known_token(assembly, member, parent);
    if (token.value) return token;
    Image *image = &assembly->state->image;
    token =
        growth_add_row(image, TABLE_MEMBER_REF, (Token){0},
                       (uint32_t[]){parent.value, growth_add_string(image, name), growth_add_blob(image, signature)});
    map_put(&assembly->system->arena, &assembly->state->member_references, MAP_KEY(token_row(token), 0), member);
    return remember(assembly, member, parent, token);
}

Token emitted_refer_to_method(Assembly *assembly, Token parent, Method *method) {
    return refer_to_member(assembly, parent, parent.value ? method->definition : method, method->name,
                           row_signature(metadata_of(method->owner->assembly), method->token));
}

Token emitted_refer_to_field(Assembly *assembly, Token parent, Field *field) {
    return refer_to_member(assembly, parent, parent.value ? field->definition : field, field->name,
                           field_signature_blob(field));
}

void *emitted_entity(Assembly *assembly, Token token) {
    switch (token_table(token)) {
    case TABLE_TYPE_DEF: return type_definition_at(assembly, token_row(token));
    case TABLE_METHOD_DEF: return method_definition_at(assembly, token_row(token));
    default: return field_definition_at(assembly, token_row(token));
    }
}

Type *emitted_finish_type(Assembly *assembly, Token token) {
    LOCK(assembly->system);
    const Metadata *metadata = metadata_of(assembly);
    Type *type = type_definition_at(assembly, token_row(token));
    growth_set_cell(&assembly->state->image, finished_column, token_row(token), make_token(TABLE_METHOD_DEF, 1).value);
    type->flags = row_flags(metadata, token);
    EACH (variable, type->arguments)
        (*variable)->state->variance =
            row_flags(metadata, (*variable)->token) & (VARIANCE_COVARIANT | VARIANCE_CONTRAVARIANT);
    const struct TypeState *old = type->state;
    struct TypeState fresh = {.defect = old->defect, .nodes = old->nodes, .enclosing_row = old->enclosing_row};
    PUBLISH(type->state, KEEP(assembly->system, fresh));
    return type;
}
