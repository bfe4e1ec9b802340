#include "metadata/types/description.h"

#include "metadata/types/internal.h"

// Every description has this form. What the first two members mean depends on the third.
typedef struct {
    uint32_t first, second;
    uint16_t kind, count;
    uint32_t types[];
} Record;

// Kinds beyond TypeKind, where TYPE_NAMED is a definition.
enum { KIND_INSTANTIATION = TYPE_VARIABLE + 1, KIND_STAND_IN, KIND_MEMBER };

static uint32_t add_record(DescriptionWriter *writer, uint16_t kind, uint32_t first, uint32_t second, TypeList types) {
    EACH (type, types) describe_type(writer, *type);
    uint32_t start = writer->words.count;
    VEC_PUSH(writer->arena, writer->words, first);
    VEC_PUSH(writer->arena, writer->words, second);
    VEC_PUSH(writer->arena, writer->words, kind | types.count << 16);
    EACH (type, types) VEC_PUSH(writer->arena, writer->words, describe_type(writer, *type));
    return start;
}

static uint32_t add_type(DescriptionWriter *writer, Type *type) {
    uint32_t assembly = type->assembly->state->position;
    const Signature *signature = type->signature;
    if (type->element)
        return add_record(writer, type->kind, describe_type(writer, type->element), type->rank, (TypeList){0});
    if (signature)
        return add_record(writer, type->kind, describe_type(writer, signature->result),
                          signature->convention << 1 | signature->has_this, signature->parameters);
    if (type->definition != type)
        return add_record(writer, KIND_INSTANTIATION, describe_type(writer, type->definition), 0, type->arguments);
    return add_record(writer, token_row(type->token) ? type->kind : KIND_STAND_IN, assembly, type->token.value,
                      (TypeList){0});
}

uint32_t describe_type(DescriptionWriter *writer, Type *type) {
    const uint32_t *known = map_get(&writer->indexes, MAP_KEY(type, 0));
    if (known) return *known;
    VEC_PUSH(writer->arena, writer->types, add_type(writer, type));
    uint32_t index = writer->types.count - 1;
    map_put(writer->arena, &writer->indexes, MAP_KEY(type, 0), arena_copy(writer->arena, &index, sizeof index));
    return index;
}

// An array's methods have no rows, so they go by their position.
static uint32_t method_number(Method *method) {
    if (!method->array_method) return token_row(method->token);
    uint32_t position = 0;
    while (type_methods(method->owner).items[position] != method) position++;
    return position;
}

uint32_t describe_method(DescriptionWriter *writer, Method *method) {
    return add_record(writer, KIND_MEMBER, describe_type(writer, method->owner), method_number(method),
                      method->generic == method ? (TypeList){0} : method->arguments);
}

uint32_t describe_field(DescriptionWriter *writer, Field *field) {
    return add_record(writer, KIND_MEMBER, describe_type(writer, field->owner), token_row(field->token), (TypeList){0});
}

// `room` holds the record's count of types.
static TypeList read_types(const DescriptionReader *reader, const Record *record, Type **room) {
    for (uint32_t i = 0; i < record->count; i++) room[i] = reader->type_at(record->types[i]);
    return (TypeList){room, record->count};
}

static Type *read_variable(Assembly *assembly, uint32_t row) {
    Token declarer = table_token(metadata_of(assembly), COLUMN_GENERIC_PARAM_OWNER, row);
    TypeList variables = token_table(declarer) == TABLE_TYPE_DEF
                             ? type_definition_at(assembly, token_row(declarer))->arguments
                             : method_definition_at(assembly, token_row(declarer))->arguments;
    return variables.items[row - token_row(variables.items[0]->token)];
}

Type *described_type(const DescriptionReader *reader, const uint32_t *words) {
    const Record *record = (const Record *)words;
    uint32_t row = token_row((Token){record->second});
    Type *room[record->count + 1];
    TypeList types = read_types(reader, record, room);
    switch (record->kind) {
    case TYPE_NAMED: return type_definition_at(reader->assembly_at(record->first), row);
    case TYPE_VARIABLE: return read_variable(reader->assembly_at(record->first), row);
    case TYPE_VECTOR: return type_vector_of(reader->type_at(record->first));
    case TYPE_ARRAY: return type_array_of(reader->type_at(record->first), record->second);
    case TYPE_POINTER: return type_pointer_to(reader->type_at(record->first));
    case TYPE_BYREF: return type_byref_to(reader->type_at(record->first));
    case KIND_INSTANTIATION: return type_instantiate(reader->type_at(record->first), types);
    case TYPE_FUNCTION_POINTER: {
        Signature signature = {.has_this = record->second & 1,
                               .convention = (CallingConvention)(record->second >> 1),
                               .result = reader->type_at(record->first),
                               .parameters = types};
        return type_function_pointer(signature.result->system, &signature);
    }
    default: return type_malformed(reader->assembly_at(record->first));
    }
}

Method *described_method(const DescriptionReader *reader, const uint32_t *words) {
    const Record *record = (const Record *)words;
    Type *owner = reader->type_at(record->first), *room[record->count + 1];
    if (type_is_array(owner)) return type_methods(owner).items[record->second];
    Method *method = method_on(owner, method_definition_at(owner->assembly, record->second));
    return record->count ? method_instantiate(method, read_types(reader, record, room)) : method;
}

Field *described_field(const DescriptionReader *reader, const uint32_t *words) {
    const Record *record = (const Record *)words;
    Type *owner = reader->type_at(record->first);
    return field_on(owner, field_definition_at(owner->assembly, record->second));
}
