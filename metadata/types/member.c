// Makes, interns and finds methods and fields.
#include "metadata/reader/blob.h"
#include "metadata/types/attributes.h"
#include "metadata/types/marshal.h"
#include "metadata/types/signature.h"

// A definition's methods by name, as chains of rows.
typedef struct MethodIndex {
    uint32_t first_row, count;
    Map first_of_name; // To an item of `next_of_name`.
    uint32_t *next_of_name;
} MethodIndex;

static RowRange member_rows(Type *type, Column list) {
    return type->kind == TYPE_NAMED ? table_list(metadata_of(type->assembly), list, token_row(type->token))
                                    : (RowRange){0};
}

RowRange type_method_rows(Type *type) {
    return member_rows(type, COLUMN_TYPE_DEF_METHOD_LIST);
}

RowRange type_field_rows(Type *type) {
    return member_rows(type, COLUMN_TYPE_DEF_FIELD_LIST);
}

uint32_t member_row(Type *type, Table members, uint32_t position) {
    return table_listed_row(metadata_of(type->assembly), members, position);
}

// A copy of `model` with fresh state.
static Method *new_method(Method model) {
    TypeSystem *system = model.owner->system;
    Method *method = KEEP(system, model);
    method->state = ARENA_NEW(&system->arena, struct MethodState);
    if (!method->definition) method->definition = method;
    if (!method->generic) method->generic = method;
    return method;
}

static Method *new_method_definition(Assembly *assembly, uint32_t row) {
    const Metadata *metadata = metadata_of(assembly);
    uint32_t owner = table_list_owner(metadata, COLUMN_TYPE_DEF_METHOD_LIST, row);
    if (!owner) return NULL;
    Token token = make_token(TABLE_METHOD_DEF, row);
    return new_method((Method){
        .owner = type_definition_at(assembly, owner),
        .name = table_string(metadata, COLUMN_METHOD_DEF_NAME, row),
        .token = token,
        .flags = (uint16_t)table_cell(metadata, COLUMN_METHOD_DEF_FLAGS, row),
        .impl_flags = (uint16_t)table_cell(metadata, COLUMN_METHOD_DEF_IMPL_FLAGS, row),
        .arguments = generic_variables(assembly, token),
    });
}

Method *method_definition_at(Assembly *assembly, uint32_t row) {
    if (row - 1 >= table_row_count(metadata_of(assembly), TABLE_METHOD_DEF)) return NULL;
    return LAZY(assembly->system, assembly->state->methods[row], new_method_definition(assembly, row));
}

static void *intern_member(TypeSystem *system, MapKey key, void *member) {
    map_put(&system->arena, &system->members, key, member);
    return member;
}

Method *method_on(Type *owner, Method *definition) {
    definition = definition->definition;
    if (owner == definition->owner) return definition;
    LOCK(owner->system);
    Method *method = map_get(&owner->system->members, MAP_KEY(owner, definition));
    if (method) return method;
    Method model = *definition;
    model.owner = owner;
    model.generic = NULL;
    return intern_member(owner->system, MAP_KEY(owner, definition), new_method(model));
}

Method *method_on_ancestor(Type *type, Method *definition) {
    Type *owner = type_ancestor(type, definition->owner);
    return owner ? method_on(owner, definition) : definition;
}

Token method_token_owner(const Metadata *metadata, Token definition_or_reference) {
    uint32_t row = token_row(definition_or_reference);
    if (token_table(definition_or_reference) == TABLE_MEMBER_REF)
        return table_token(metadata, COLUMN_MEMBER_REF_CLASS, row);
    return make_token(TABLE_TYPE_DEF, table_list_owner(metadata, COLUMN_TYPE_DEF_METHOD_LIST, row));
}

Method *method_instantiate(Method *generic, TypeList arguments) {
    generic = generic->generic;
    if (type_lists_equal(arguments, generic->arguments)) return generic;
    TypeSystem *system = generic->owner->system;
    LOCK(system);
    MapKey key = key_of_types(generic, arguments);
    Method *method = map_get(&system->members, key);
    if (method) return method;
    Method model = *generic;
    model.arguments =
        (TypeList){arena_copy(&system->arena, arguments.items, arguments.count * sizeof(Type *)), arguments.count};
    return intern_member(system, key, new_method(model));
}

// Takes `indexes` Int32 parameters, and then `value` if there is one.
static Method *new_array_method(Type *array, ArrayMethod kind, const char *name, Type *result, uint32_t indexes,
                                Type *value) {
    TypeSystem *system = array->system;
    Type **parameters = ARENA_ARRAY(&system->arena, Type *, indexes + 1);
    for (uint32_t i = 0; i < indexes; i++) parameters[i] = known_type(system, KNOWN_INT32);
    parameters[indexes] = value;
    Signature signature = {.has_this = true, .result = result, .parameters = {parameters, indexes + (value != NULL)}};
    Method *method = new_method((Method){
        .owner = array, .name = name, .flags = METHOD_PUBLIC, .impl_flags = METHOD_IMPL_RUNTIME, .array_method = kind});
    enum { RUNTIME_SPECIAL_NAME = 0x1000 };
    if (kind == ARRAY_CONSTRUCTOR) method->flags |= RUNTIME_SPECIAL_NAME;
    method->state->defect = array->state->defect;
    method->state->declared = KEEP(system, signature);
    return method;
}

// A vector has a constructor for each level of vectors in it; any other array has one that takes lower bounds too.
static MethodList array_methods(Type *array) {
    Type *element = array->element, *nothing = known_type(array->system, KNOWN_VOID);
    uint32_t rank = array->rank, count = 0;
    if (rank > MAX_RANK) return (MethodList){0};
    Method **methods = ARENA_ARRAY(&array->system->arena, Method *, ARRAY_CONSTRUCTOR + array->depth);
    methods[count++] = new_array_method(array, ARRAY_GET, "Get", element, rank, NULL);
    methods[count++] = new_array_method(array, ARRAY_SET, "Set", nothing, rank, element);
    methods[count++] = new_array_method(array, ARRAY_ADDRESS, "Address", type_byref_to(element), rank, NULL);
    methods[count++] = new_array_method(array, ARRAY_CONSTRUCTOR, ".ctor", nothing, rank, NULL);
    if (array->kind == TYPE_ARRAY)
        methods[count++] = new_array_method(array, ARRAY_CONSTRUCTOR, ".ctor", nothing, 2 * rank, NULL);
    for (; array->kind == TYPE_VECTOR && element->kind == TYPE_VECTOR; element = element->element)
        methods[count++] = new_array_method(array, ARRAY_CONSTRUCTOR, ".ctor", nothing, ++rank, NULL);
    return (MethodList){methods, count};
}

static MethodList declared_methods(Type *type) {
    RowRange rows = type_method_rows(type);
    Method **methods = ARENA_ARRAY(&type->system->arena, Method *, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++)
        methods[row - rows.first] =
            method_on(type, method_definition_at(type->assembly, member_row(type, TABLE_METHOD_DEF, row)));
    return (MethodList){methods, rows.end - rows.first};
}

static const MethodList *list_methods(Type *type) {
    MethodList methods = type_is_array(type) ? array_methods(type) : declared_methods(type);
    return KEEP(type->system, methods);
}

MethodList type_methods(Type *type) {
    return *LAZY(type->system, type->state->methods, list_methods(type));
}

static const MethodIndex *index_methods(Type *definition) {
    Arena *arena = &definition->system->arena;
    RowRange rows = type_method_rows(definition);
    MethodIndex index = {.first_row = rows.first,
                         .count = rows.end - rows.first,
                         .next_of_name = ARENA_ARRAY(arena, uint32_t, rows.end - rows.first)};
    for (uint32_t row = rows.end; row-- > rows.first;) {
        MapKey name = map_key_of_text(table_string(metadata_of(definition->assembly), COLUMN_METHOD_DEF_NAME,
                                                   member_row(definition, TABLE_METHOD_DEF, row)));
        uint32_t *later = map_get(&index.first_of_name, name), *link = &index.next_of_name[row - rows.first];
        if (later) *link = rows.first + (uint32_t)(later - index.next_of_name);
        map_put(arena, &index.first_of_name, name, link);
    }
    return KEEP(definition->system, index);
}

static const MethodIndex *method_index(Type *definition) {
    return LAZY(definition->system, definition->state->method_index, index_methods(definition));
}

Method *first_method_named(Type *type, const char *name) {
    const MethodIndex *index = method_index(type->definition);
    const uint32_t *link = map_get(&index->first_of_name, map_key_of_text(name));
    return link ? method_definition_at(
                      type->assembly,
                      member_row(type, TABLE_METHOD_DEF, index->first_row + (uint32_t)(link - index->next_of_name)))
                : NULL;
}

Method *next_method_named(Method *definition) {
    const MethodIndex *index = method_index(definition->owner);
    Assembly *assembly = definition->owner->assembly;
    uint32_t position = table_list_position(metadata_of(assembly), definition->token) - index->first_row;
    uint32_t next = position < index->count ? index->next_of_name[position] : 0;
    return method_definition_at(assembly, member_row(definition->owner, TABLE_METHOD_DEF, next));
}

Method *type_find_method(Type *type, const char *name) {
    MethodList generated = type_is_array(type) ? type_methods(type) : (MethodList){0};
    EACH (method, generated)
        if (!strcmp((*method)->name, name)) return *method;
    Method *definition = first_method_named(type, name);
    return definition ? method_on(type, definition) : NULL;
}

static Method *find_constructor(Type *type, const char *name, uint16_t static_flag) {
    for (Method *method = first_method_named(type, name); method; method = next_method_named(method)) {
        if ((method->flags & METHOD_STATIC) != static_flag || method->arguments.count) continue;
        if (!method_declared_signature(method)->parameters.count) return method_on(type, method);
    }
    return NULL;
}

Method *type_static_constructor(Type *type) {
    return find_constructor(type, ".cctor", METHOD_STATIC);
}

Method *type_default_constructor(Type *type) {
    return find_constructor(type, ".ctor", 0);
}

static const Signature *read_signature(Method *method) {
    Assembly *assembly = method->owner->assembly;
    GenericContext context = method_context(method);
    const Signature *signature;
    if (method == method->definition) {
        Bytes blob = table_blob(metadata_of(assembly), COLUMN_METHOD_DEF_SIGNATURE, token_row(method->token));
        signature = signature_read_method(assembly, blob, context);
    } else {
        signature = signature_substitute(method_declared_signature(method->definition), context);
    }
    method->state->defect = signature_defect(signature);
    if (signature->has_this == !!(method->flags & METHOD_STATIC) ||
        method->arguments.count != method->definition->arguments.count)
        method->state->defect = problem_bad_image(assembly, "a method whose signature contradicts its definition");
    return signature;
}

const Signature *method_declared_signature(Method *method) {
    return LAZY(method->owner->system, method->state->declared, read_signature(method));
}

const Signature *method_signature(Method *method) {
    const Signature *signature = method_declared_signature(method);
    return method->state->defect ? &method->owner->system->empty_signature : signature;
}

static uint32_t method_rva(Method *method) {
    return table_cell(metadata_of(method->owner->assembly), COLUMN_METHOD_DEF_RVA, token_row(method->token));
}

void method_make_dynamic(Method *method, DynamicMethod *dynamic) {
    PUBLISH(method->state->dynamic, dynamic);
}

DynamicMethod *method_as_dynamic(const Method *method) {
    return method ? CACHED(method->state->dynamic) : NULL;
}

bool method_has_body(Method *method) {
    return (method_as_dynamic(method) || method_rva(method)) && !(method->impl_flags & METHOD_IMPL_CODE_TYPE_MASK);
}

bool method_body(Method *method, Arena *arena, IlBody *body, Failure *failure) {
    if (!method_has_body(method)) return fail(failure, FAILURE_BAD_IMAGE, "Bad IL format.");
    if (method_as_dynamic(method)) return il_read_body(method_as_dynamic(method)->body, 0, arena, body, failure);
    uint32_t rva = method_rva(method);
    return il_read_body(image_at(method->owner->assembly->image, rva), rva, arena, body, failure);
}

bool method_pinvoke(Method *method, PInvoke *pinvoke) {
    const Metadata *metadata = metadata_of(method->owner->assembly);
    uint32_t row = method->flags & METHOD_PINVOKE ? table_find(metadata, COLUMN_IMPL_MAP_MEMBER, method->token) : 0;
    if (!row || !assembly_pinvoke_at(method->owner->assembly, row - 1, pinvoke)) return false;
    if (!*pinvoke->entry_point) pinvoke->entry_point = method->name;
    return true;
}

static Field *new_field(Field model) {
    TypeSystem *system = model.owner->system;
    Field *field = KEEP(system, model);
    field->state = ARENA_NEW(&system->arena, struct FieldState);
    if (!field->definition) field->definition = field;
    return field;
}

static Field *new_field_definition(Assembly *assembly, uint32_t row) {
    const Metadata *metadata = metadata_of(assembly);
    uint32_t owner = table_list_owner(metadata, COLUMN_TYPE_DEF_FIELD_LIST, row);
    if (!owner) return NULL;
    return new_field((Field){
        .owner = type_definition_at(assembly, owner),
        .name = table_string(metadata, COLUMN_FIELD_NAME, row),
        .token = make_token(TABLE_FIELD, row),
        .flags = (uint16_t)table_cell(metadata, COLUMN_FIELD_FLAGS, row),
    });
}

Field *field_definition_at(Assembly *assembly, uint32_t row) {
    if (row - 1 >= table_row_count(metadata_of(assembly), TABLE_FIELD)) return NULL;
    return LAZY(assembly->system, assembly->state->fields[row], new_field_definition(assembly, row));
}

Field *field_on(Type *owner, Field *definition) {
    definition = definition->definition;
    if (owner == definition->owner) return definition;
    LOCK(owner->system);
    Field *field = map_get(&owner->system->members, MAP_KEY(owner, definition));
    if (field) return field;
    Field model = *definition;
    model.owner = owner;
    return intern_member(owner->system, MAP_KEY(owner, definition), new_field(model));
}

static const FieldList *list_fields(Type *type) {
    RowRange rows = type_field_rows(type);
    Field **fields = ARENA_ARRAY(&type->system->arena, Field *, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++)
        fields[row - rows.first] =
            field_on(type, field_definition_at(type->assembly, member_row(type, TABLE_FIELD, row)));
    FieldList list = {fields, rows.end - rows.first};
    return KEEP(type->system, list);
}

FieldList type_fields(Type *type) {
    return *LAZY(type->system, type->state->fields, list_fields(type));
}

Field *type_find_field(Type *type, const char *name) {
    RowRange rows = type_field_rows(type);
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = member_row(type, TABLE_FIELD, position);
        if (!strcmp(table_string(metadata_of(type->assembly), COLUMN_FIELD_NAME, row), name))
            return field_on(type, field_definition_at(type->assembly, row));
    }
    return NULL;
}

Bytes field_signature_blob(Field *field) {
    return table_blob(metadata_of(field->owner->assembly), COLUMN_FIELD_SIGNATURE, token_row(field->token));
}

Type *field_declared_type(Field *field) {
    Type *owner = field->owner;
    return LAZY(
        owner->system, field->state->declared,
        signature_read_field(owner->assembly, field_signature_blob(field), (GenericContext){.type = owner->arguments}));
}

Type *field_type(Field *field) {
    Type *type = field_declared_type(field);
    return type->state->defect ? known_type(type->system, KNOWN_OBJECT) : type;
}

bool field_is_thread_static(Field *field) {
    Assembly *assembly = field->owner->assembly;
    return (field->flags & (FIELD_STATIC | FIELD_LITERAL)) == FIELD_STATIC &&
           LAZY(assembly->system, field->definition->state->is_thread_static,
                answer(attribute_find(assembly, field->token, "System.ThreadStaticAttribute", NULL))) == ANSWER_YES;
}

bool field_data(Field *field, Bytes *data, Failure *failure) {
    if (!field_load(field, failure)) return false;
    Assembly *assembly = field->owner->assembly;
    uint32_t row = table_find(metadata_of(assembly), COLUMN_FIELD_RVA_FIELD, field->token);
    BlobReader reader =
        blob_reader(image_at(assembly->image, table_cell(metadata_of(assembly), COLUMN_FIELD_RVA_RVA, row)));
    *data = blob_bytes(&reader, type_size(field_type(field)));
    if (row && !reader.failed && !type_has_references(field_type(field))) return true;
    return fail(failure, FAILURE_BAD_IMAGE, "Field '%s' has no valid data in assembly '%s'.", field->name,
                assembly->name);
}

WritableData assembly_writable_data(Assembly *assembly) {
    const Metadata *metadata = metadata_of(assembly);
    WritableData all = {0};
    if (metadata->growth) return all; // Its fields were given their data one by one.
    const uint8_t *end = NULL;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_FIELD_RVA); row++) {
        Field *field = field_definition_at(assembly, token_row(table_token(metadata, COLUMN_FIELD_RVA_FIELD, row)));
        Bytes data;
        if (!field || (field->flags & (FIELD_HAS_RVA | FIELD_INIT_ONLY)) != FIELD_HAS_RVA || field->owner->is_open ||
            field_is_thread_static(field) || !field_data(field, &data, &(Failure){.kind = FAILURE_BAD_IMAGE}))
            continue;
        if (!all.first || data.data + data.size > end) end = data.data + data.size;
        if (!all.first || data.data < all.bytes.data) all = (WritableData){field, data};
    }
    if (all.first) all.bytes.size = (uint32_t)(end - all.bytes.data);
    return all;
}

bool field_integer_constant(Field *field, uint64_t *value) {
    const Metadata *metadata = metadata_of(field->owner->assembly);
    uint32_t row = table_find(metadata, COLUMN_CONSTANT_PARENT, field->token);
    BlobReader reader = blob_reader(table_blob(metadata, COLUMN_CONSTANT_VALUE, row));
    switch ((uint8_t)table_cell(metadata, COLUMN_CONSTANT_TYPE, row)) {
    case ELEMENT_BOOLEAN:
    case ELEMENT_U1: *value = blob_u8(&reader); break;
    case ELEMENT_CHAR:
    case ELEMENT_U2: *value = blob_u16(&reader); break;
    case ELEMENT_U4: *value = blob_u32(&reader); break;
    case ELEMENT_I1: *value = (uint64_t)(int8_t)blob_u8(&reader); break;
    case ELEMENT_I2: *value = (uint64_t)(int16_t)blob_u16(&reader); break;
    case ELEMENT_I4: *value = (uint64_t)(int32_t)blob_u32(&reader); break;
    case ELEMENT_I8:
    case ELEMENT_U8: *value = blob_integer(&reader, sizeof *value); break;
    default: return false;
    }
    return !reader.failed;
}

Token method_parameter_token(Method *method, uint32_t position) {
    const Metadata *metadata = metadata_of(method->owner->assembly);
    RowRange rows = table_list(metadata, COLUMN_METHOD_DEF_PARAM_LIST, token_row(method->token));
    for (uint32_t listed = rows.first; listed < rows.end; listed++) {
        uint32_t row = table_listed_row(metadata, TABLE_PARAM, listed);
        if (table_cell(metadata, COLUMN_PARAM_SEQUENCE, row) == position) return make_token(TABLE_PARAM, row);
    }
    return (Token){0};
}
