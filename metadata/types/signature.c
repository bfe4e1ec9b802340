#include "metadata/types/signature.h"

#include "metadata/reader/blob.h"

enum {
    KIND_MASK = 0xF,
    KIND_DEFAULT = 0x0,
    KIND_VARARG = 0x5,
    KIND_FIELD = 0x6,
    KIND_LOCALS = 0x7,
    KIND_UNMANAGED = 0x9,
    KIND_INSTANTIATION = 0xA,
    HEADER_GENERIC = 0x10,
    HEADER_HAS_THIS = 0x20,
    HEADER_EXPLICIT_THIS = 0x40,
};

// It runs under the lock.
typedef struct {
    Assembly *assembly;
    BlobReader blob;
    GenericContext context;
    bool type_placeholders, method_placeholders;
    uint32_t nesting;
    uint64_t position; // A digest of the path to the next type, which is the same whatever a variable stands for.
    MapKey modifiers;
    bool suppresses_gc_transition;
} Parser;

static Type *read_type(Parser *parser);

static Parser new_parser(Assembly *assembly, Bytes blob, GenericContext context) {
    return (Parser){.assembly = assembly, .blob = blob_reader(blob), .context = context};
}

static Type *malformed(Parser *parser) {
    blob_fail(&parser->blob);
    return type_malformed(parser->assembly);
}

static bool accept(BlobReader *blob, uint8_t code) {
    return blob_peek(blob) == code && blob_u8(blob);
}

static bool at_modifier(const BlobReader *blob) {
    return blob_peek(blob) == ELEMENT_CMOD_REQD || blob_peek(blob) == ELEMENT_CMOD_OPT;
}

static void note_modifier(Parser *parser, uint64_t what) {
    parser->modifiers = key_extend(key_extend(parser->modifiers, parser->position), what);
}

// Modifiers are known by name, so that their assemblies need not be loaded.
static void read_modifiers(Parser *parser) {
    while (at_modifier(&parser->blob)) {
        uint8_t kind = blob_u8(&parser->blob);
        const char *name_space, *name;
        token_type_name(parser->assembly, blob_type_token(&parser->blob), &name_space, &name);
        note_modifier(parser, map_key_of_text(name_space).second + map_key_of_text(name).first + kind);
        if (parser->nesting == 0 && !strcmp(name, "CallConvSuppressGCTransition"))
            parser->suppresses_gc_transition = true;
    }
}

static TypeList read_types(Parser *parser, Type **types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) types[i] = read_type(parser);
    return (TypeList){types, count};
}

static Type *read_variable(Parser *parser, ElementType kind) {
    uint32_t position = blob_compressed(&parser->blob);
    if (kind == ELEMENT_VAR ? parser->type_placeholders : parser->method_placeholders)
        return type_placeholder(parser->assembly->system, kind, position);
    TypeList arguments = kind == ELEMENT_VAR ? parser->context.type : parser->context.method;
    return position < arguments.count ? arguments.items[position] : malformed(parser);
}

static Type *read_named(Parser *parser) {
    return assembly_named_type(parser->assembly, blob_type_token(&parser->blob));
}

static Type *read_address(Parser *parser) {
    Type *type = (Type *)(uintptr_t)blob_integer(&parser->blob, sizeof(uintptr_t));
    return type && metadata_of(parser->assembly)->growth ? type : malformed(parser);
}

static Type *read_instantiation(Parser *parser) {
    uint8_t code = blob_u8(&parser->blob);
    if (code != ELEMENT_CLASS && code != ELEMENT_VALUETYPE && code != ELEMENT_INTERNAL) return malformed(parser);
    Type *definition = code == ELEMENT_INTERNAL ? read_address(parser) : read_named(parser);
    uint32_t count = blob_count(&parser->blob);
    SCRATCH_TYPES(arguments, definition->system, count);
    return type_instantiate(definition, read_types(parser, arguments, count));
}

// Sizes and lower bounds are no part of the type.
static Type *read_array(Parser *parser) {
    Type *element = read_type(parser);
    uint32_t rank = blob_compressed(&parser->blob);
    for (int list = 0; list < 2; list++)
        for (uint32_t count = blob_count(&parser->blob); count > 0; count--) blob_compressed(&parser->blob);
    return rank ? type_array_of(element, rank) : malformed(parser);
}

// Reads up to the result type, and gives the number of parameters.
static uint32_t read_method_header(Parser *parser, uint8_t *header, uint32_t *arity) {
    *header = blob_u8(&parser->blob);
    uint8_t kind = *header & KIND_MASK;
    if (kind > KIND_VARARG && kind != KIND_UNMANAGED) blob_fail(&parser->blob);
    *arity = *header & HEADER_GENERIC ? blob_compressed(&parser->blob) : 0;
    return blob_count(&parser->blob);
}

static Signature read_signature(Parser *parser) {
    uint8_t header;
    uint32_t arity, count = read_method_header(parser, &header, &arity);
    uint8_t kind = header & KIND_MASK;
    note_modifier(parser, kind);
    Signature signature = {
        .has_this = header & HEADER_HAS_THIS,
        .convention = kind == KIND_DEFAULT  ? CONVENTION_MANAGED
                      : kind == KIND_VARARG ? CONVENTION_VARARG
                                            : CONVENTION_UNMANAGED,
        .result = read_type(parser),
    };
    signature.suppresses_gc_transition =
        signature.convention == CONVENTION_UNMANAGED && parser->suppresses_gc_transition;
    Type **parameters = ARENA_ARRAY(&parser->assembly->system->arena, Type *, count);
    for (uint32_t i = 0; i < count; i++) {
        accept(&parser->blob, ELEMENT_SENTINEL);
        parameters[i] = read_type(parser);
    }
    uint32_t hidden = header & HEADER_EXPLICIT_THIS && count > 0;
    signature.parameters = (TypeList){parameters + hidden, count - hidden};
    if (parser->blob.failed) signature.result = malformed(parser);
    return signature;
}

static Type *read_unmodified_type(Parser *parser) {
    TypeSystem *system = parser->assembly->system;
    uint8_t code = blob_u8(&parser->blob);
    switch (code) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUETYPE: return type_instantiate(read_named(parser), (TypeList){0});
    case ELEMENT_INTERNAL: return read_address(parser);
    case ELEMENT_GENERICINST: return read_instantiation(parser);
    case ELEMENT_VAR:
    case ELEMENT_MVAR: return read_variable(parser, code);
    case ELEMENT_PTR: return type_pointer_to(read_type(parser));
    case ELEMENT_BYREF: return type_byref_to(read_type(parser));
    case ELEMENT_SZARRAY: return type_vector_of(read_type(parser));
    case ELEMENT_ARRAY: return read_array(parser);
    case ELEMENT_FNPTR: {
        Signature signature = read_signature(parser);
        return type_function_pointer(system, &signature);
    }
    default: return code < COUNT_OF(system->coded) && system->coded[code] ? system->coded[code] : malformed(parser);
    }
}

static Type *read_type(Parser *parser) {
    if (parser->nesting == MAX_NESTING) return malformed(parser);
    read_modifiers(parser);
    uint64_t position = parser->position;
    parser->position = key_extend(MAP_KEY(position, 0), 0).first;
    parser->nesting++;
    Type *type = read_unmodified_type(parser);
    parser->nesting--;
    parser->position = position + 1;
    return parser->blob.failed ? malformed(parser) : type;
}

// A signature cannot name a TypeSpec, as on CoreCLR, so TypeSpecs cannot form a cycle.
Type *type_from_token(Assembly *assembly, Token token, GenericContext context) {
    if (token_table(token) != TABLE_TYPE_SPEC) return assembly_named_type(assembly, token);
    LOCK(assembly->system);
    Parser parser =
        new_parser(assembly, table_blob(metadata_of(assembly), COLUMN_TYPE_SPEC_SIGNATURE, token_row(token)), context);
    accept(&parser.blob, ELEMENT_PINNED); // It means nothing here, and .NET lets it pass.
    return read_type(&parser);
}

Type *signature_read_type(Assembly *assembly, BlobReader *blob, const GenericContext *context) {
    LOCK(assembly->system);
    Parser parser = {.assembly = assembly, .blob = *blob, .context = context ? *context : (GenericContext){0}};
    parser.type_placeholders = parser.method_placeholders = !context;
    Type *type = read_type(&parser);
    *blob = parser.blob;
    return type;
}

bool signature_is_field(Bytes blob) {
    return blob.size && blob.data[0] == KIND_FIELD;
}

Type *signature_read_field(Assembly *assembly, Bytes blob, GenericContext context) {
    LOCK(assembly->system);
    Parser parser = new_parser(assembly, blob, context);
    return accept(&parser.blob, KIND_FIELD) ? read_type(&parser) : malformed(&parser);
}

ElementType signature_field_indirection(Bytes blob) {
    BlobReader reader = blob_reader_at(blob, 1);
    while (at_modifier(&reader)) {
        blob_u8(&reader);
        blob_compressed(&reader);
    }
    accept(&reader, ELEMENT_GENERICINST);
    uint8_t code = blob_u8(&reader);
    if (code == ELEMENT_CLASS || code == ELEMENT_SZARRAY || code == ELEMENT_ARRAY) return ELEMENT_OBJECT;
    return code == ELEMENT_PTR || code == ELEMENT_FNPTR ? ELEMENT_I : ELEMENT_END;
}

static const Signature *keep_signature(Parser *parser) {
    LOCK(parser->assembly->system);
    Signature signature = read_signature(parser);
    return KEEP(parser->assembly->system, signature);
}

const Signature *signature_read_method(Assembly *assembly, Bytes blob, GenericContext context) {
    Parser parser = new_parser(assembly, blob, context);
    return keep_signature(&parser);
}

const Signature *signature_read_unbound(Assembly *assembly, Bytes blob) {
    Parser parser = new_parser(assembly, blob, (GenericContext){0});
    parser.type_placeholders = parser.method_placeholders = true;
    return keep_signature(&parser);
}

// A list with a bad header has one item, which then reads as malformed.
static uint32_t read_list_header(Parser *parser, uint8_t kind) {
    if (!accept(&parser->blob, kind)) blob_fail(&parser->blob);
    uint32_t count = blob_count(&parser->blob);
    return parser->blob.failed ? 1 : count;
}

TypeList signature_read_instantiation(Assembly *assembly, Bytes blob, GenericContext context, Arena *arena) {
    LOCK(assembly->system);
    Parser parser = new_parser(assembly, blob, context);
    uint32_t count = read_list_header(&parser, KIND_INSTANTIATION);
    return read_types(&parser, ARENA_ARRAY(arena, Type *, count), count);
}

LocalList signature_read_locals(Assembly *assembly, Bytes blob, GenericContext context, Arena *arena) {
    LOCK(assembly->system);
    Parser parser = new_parser(assembly, blob, context);
    uint32_t count = read_list_header(&parser, KIND_LOCALS);
    LocalVariable *locals = ARENA_ARRAY(arena, LocalVariable, count);
    for (uint32_t i = 0; i < count; i++) {
        read_modifiers(&parser);
        locals[i].pinned = accept(&parser.blob, ELEMENT_PINNED);
        locals[i].type = read_type(&parser);
    }
    return (LocalList){locals, count};
}

Shape signature_shape(Assembly *assembly, Bytes blob, TypeList type_arguments) {
    LOCK(assembly->system);
    Parser parser = new_parser(assembly, blob, (GenericContext){.type = type_arguments});
    parser.method_placeholders = true;
    uint8_t header = KIND_FIELD;
    uint32_t arity = 0, count = accept(&parser.blob, KIND_FIELD) ? 0 : read_method_header(&parser, &header, &arity);
    MapKey types = MAP_KEY(header, arity);
    for (uint32_t i = 0; i <= count && blob_peek(&parser.blob) != ELEMENT_SENTINEL; i++)
        types = key_extend(types, (uintptr_t)read_type(&parser));
    return (Shape){types, parser.modifiers.first};
}

Shape method_shape(Method *definition, Type *owner) {
    Assembly *assembly = definition->owner->assembly;
    LOCK(assembly->system);
    bool is_typical = owner == definition->owner;
    if (is_typical && definition->state->shape) return *definition->state->shape;
    Bytes blob = table_blob(metadata_of(assembly), COLUMN_METHOD_DEF_SIGNATURE, token_row(definition->token));
    Shape shape = signature_shape(assembly, blob, owner->arguments);
    if (is_typical) definition->state->shape = KEEP(assembly->system, shape);
    return shape;
}
