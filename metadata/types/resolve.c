#include "metadata/types/resolve.h"

#include "metadata/reader/blob.h"
#include "metadata/types/signature.h"

// A MemberRef row, with its class resolved.
typedef struct {
    Assembly *assembly;
    uint32_t row;
    Type *owner;
    const char *name;
    Bytes signature;
} Reference;

// How well a member fits a reference. Modifiers decide between overloads, but do not by themselves hide a member.
typedef enum { MATCH_NONE, MATCH_WITHOUT_MODIFIERS, MATCH_EXACT } Match;

static Match match_shapes(Shape left, Shape right) {
    if (shapes_equal(left, right)) return MATCH_EXACT;
    return keys_equal(left.types, right.types) ? MATCH_WITHOUT_MODIFIERS : MATCH_NONE;
}

static void *bad_token(Assembly *assembly, const Problem **problem) {
    *problem = problem_bad_image(assembly, "an invalid token");
    return NULL;
}

static Bytes reference_signature(Assembly *assembly, Token token) {
    return table_blob(metadata_of(assembly), COLUMN_MEMBER_REF_SIGNATURE, token_row(token));
}

static const Problem *read_reference(Assembly *assembly, Token token, GenericContext context, Reference *reference) {
    const Metadata *metadata = metadata_of(assembly);
    uint32_t row = token_row(token);
    Token parent = table_token(metadata, COLUMN_MEMBER_REF_CLASS, row);
    const Problem *problem = NULL;
    Assembly *module = token_table(parent) == TABLE_MODULE_REF ? assembly_bind_scope(assembly, parent, &problem) : NULL;
    if (problem) return problem;
    Type *owner = module ? assembly_type_at(module, 0) : type_from_token(assembly, parent, context);
    *reference = (Reference){assembly, row, owner, table_string(metadata, COLUMN_MEMBER_REF_NAME, row),
                             reference_signature(assembly, token)};
    return owner->kind == TYPE_NAMED && !owner->state->defect ? definition_supertypes(owner->definition)->problem
                                                              : owner->state->defect;
}

// Signatures are compared before the owner's arguments are applied, which tells M(T) from M(int) on A<int>.
static Method *search_methods(const Reference *reference) {
    Type *definition = reference->owner->definition;
    Shape wanted = signature_shape(reference->assembly, reference->signature, definition->arguments);
    bool is_inherited = strcmp(reference->name, ".ctor") != 0;
    Method *nearest = NULL;
    for (Type *level = definition; level; level = is_inherited ? type_parent(level) : NULL) {
        for (Method *candidate = first_method_named(level, reference->name); candidate;
             candidate = next_method_named(candidate)) {
            Match match = match_shapes(method_shape(candidate, level), wanted);
            if (match == MATCH_EXACT) return candidate;
            if (match && !nearest) nearest = candidate;
        }
    }
    return nearest;
}

// As on .NET, a field must be named on the very type that declares it.
static Field *search_fields(const Reference *reference) {
    Type *definition = reference->owner->definition;
    Shape wanted = signature_shape(reference->assembly, reference->signature, definition->arguments);
    Field *nearest = NULL;
    RowRange rows = type_field_rows(definition);
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = member_row(definition, TABLE_FIELD, position);
        if (strcmp(table_string(metadata_of(definition->assembly), COLUMN_FIELD_NAME, row), reference->name) != 0)
            continue;
        Field *candidate = field_definition_at(definition->assembly, row);
        Match match = match_shapes(
            signature_shape(definition->assembly, field_signature_blob(candidate), definition->arguments), wanted);
        if (match == MATCH_EXACT) return candidate;
        if (match && !nearest) nearest = candidate;
    }
    return nearest;
}

// What Reflection.Emit has bound a MemberRef to, or NULL.
static void *bound_member(Assembly *assembly, uint32_t row) {
    if (!metadata_of(assembly)->growth) return NULL;
    LOCK(assembly->system);
    return map_get(&assembly->state->member_references, MAP_KEY(row, 0));
}

// Such a reference without a class stands for exactly that member.
static void *exact_member(Assembly *assembly, Token token) {
    Token parent = table_token(metadata_of(assembly), COLUMN_MEMBER_REF_CLASS, token_row(token));
    return token_row(parent) ? NULL : bound_member(assembly, token_row(token));
}

// The Method or Field definition, which is the same for every instantiation of the owner.
static void *find_definition(const Reference *reference) {
    TypeSystem *system = reference->assembly->system;
    LOCK(system);
    Map *cache = &reference->assembly->state->member_references;
    MapKey key = MAP_KEY(reference->row, reference->owner->definition);
    void *member = map_get(cache, key) ?: bound_member(reference->assembly, reference->row);
    if (member) return member;
    member =
        signature_is_field(reference->signature) ? (void *)search_fields(reference) : (void *)search_methods(reference);
    if (member) map_put(&system->arena, cache, key, member);
    return member;
}

// As on CoreCLR, the name and the number of parameters decide.
static Method *find_array_method(const Reference *reference) {
    BlobReader reader = blob_reader_at(reference->signature, 1);
    uint32_t count = blob_compressed(&reader);
    MethodList methods = type_methods(reference->owner);
    EACH (method, methods)
        if (!strcmp((*method)->name, reference->name) && method_declared_signature(*method)->parameters.count == count)
            return *method;
    return NULL;
}

static Method *method_from_reference(Assembly *assembly, Token token, GenericContext context, const Problem **problem) {
    // A vararg call site names its method directly.
    Token parent = table_token(metadata_of(assembly), COLUMN_MEMBER_REF_CLASS, token_row(token));
    if (token_table(parent) == TABLE_METHOD_DEF) return method_from_token(assembly, parent, context, problem);

    Reference reference;
    *problem = read_reference(assembly, token, context, &reference);
    if (*problem) return NULL;
    Method *method = type_is_array(reference.owner) ? find_array_method(&reference) : NULL;
    if (method) return method;
    method = find_definition(&reference);
    if (method) return method_on_ancestor(reference.owner, method);

    const Signature *signature = signature_read_unbound(assembly, reference.signature);
    bool is_bad_array = type_is_array(reference.owner) && !type_load(reference.owner, &(Failure){0});
    *problem = is_bad_array ? reference.owner->state->load_problem : signature_defect(signature);
    if (!*problem)
        *problem = problem_new(assembly->system, FAILURE_MISSING_METHOD, "Method not found: '%s'.",
                               method_reference_name(reference.owner, reference.name, signature));
    return NULL;
}

static Method *method_from_specification(Assembly *assembly, uint32_t row, GenericContext context,
                                         const Problem **problem) {
    const Metadata *metadata = metadata_of(assembly);
    Method *generic =
        method_from_token(assembly, table_token(metadata, COLUMN_METHOD_SPEC_METHOD, row), context, problem);
    if (!generic) return NULL;
    Arena scratch = {0};
    TypeList arguments = signature_read_instantiation(
        assembly, table_blob(metadata, COLUMN_METHOD_SPEC_INSTANTIATION, row), context, &scratch);
    Method *method = arguments.count == generic->arguments.count ? method_instantiate(generic, arguments)
                                                                 : bad_token(assembly, problem);
    arena_release(&scratch);
    return method;
}

Method *method_from_token(Assembly *assembly, Token token, GenericContext context, const Problem **problem) {
    switch (token_table(token)) {
    case TABLE_METHOD_DEF: return method_definition_at(assembly, token_row(token)) ?: bad_token(assembly, problem);
    case TABLE_MEMBER_REF:
        if (signature_is_field(reference_signature(assembly, token))) return bad_token(assembly, problem);
        return exact_member(assembly, token) ?: method_from_reference(assembly, token, context, problem);
    case TABLE_METHOD_SPEC: return method_from_specification(assembly, token_row(token), context, problem);
    default: return bad_token(assembly, problem);
    }
}

static bool names_field(Assembly *assembly, Token token) {
    if (token_table(token) == TABLE_MEMBER_REF) return signature_is_field(reference_signature(assembly, token));
    return token_table(token) == TABLE_FIELD;
}

Field *field_from_token(Assembly *assembly, Token token, GenericContext context, const Problem **problem) {
    if (!names_field(assembly, token)) return bad_token(assembly, problem);
    if (token_table(token) == TABLE_FIELD)
        return field_definition_at(assembly, token_row(token)) ?: bad_token(assembly, problem);
    if (exact_member(assembly, token)) return exact_member(assembly, token);
    Reference reference;
    *problem = read_reference(assembly, token, context, &reference);
    if (*problem) return NULL;
    Field *field = find_definition(&reference);
    if (field) return field_on(type_ancestor(reference.owner, field->owner) ?: field->owner, field);
    *problem = problem_new(assembly->system, FAILURE_MISSING_FIELD, "Field not found: '%s.%s'.",
                           type_definition_name(reference.owner), reference.name);
    return NULL;
}

Type *resolve_type(Method *context, Token token, Failure *failure) {
    Type *type = type_from_token(context->owner->assembly, token, method_context(context));
    return type_load(type, failure) ? type : NULL;
}

Method *resolve_method(Method *context, Token token, Failure *failure) {
    const Problem *problem = NULL;
    Method *method = method_from_token(context->owner->assembly, token, method_context(context), &problem);
    return problem_report(problem, failure) && method_load(method, failure) ? method : NULL;
}

Field *resolve_field(Method *context, Token token, Failure *failure) {
    const Problem *problem = NULL;
    Field *field = field_from_token(context->owner->assembly, token, method_context(context), &problem);
    return problem_report(problem, failure) && field_load(field, failure) ? field : NULL;
}

bool resolve_member(Method *context, Token token, Member *member, Failure *failure) {
    *member = (Member){0};
    uint32_t table = token_table(token);
    if (table == TABLE_TYPE_DEF || table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC)
        member->type = resolve_type(context, token, failure);
    else if (names_field(context->owner->assembly, token))
        member->field = resolve_field(context, token, failure);
    else
        member->method = resolve_method(context, token, failure);
    return member->type || member->field || member->method;
}

// No bytes, which read as malformed, for any other kind of token.
static Bytes stand_alone_signature(Assembly *assembly, Token token) {
    uint32_t row = token_table(token) == TABLE_STAND_ALONE_SIG ? token_row(token) : 0;
    return table_blob(metadata_of(assembly), COLUMN_STAND_ALONE_SIG_SIGNATURE, row);
}

static const Signature *call_signature(Method *context, Token token) {
    Assembly *assembly = context->owner->assembly;
    LOCK(assembly->system);
    bool is_generic = context->owner->arguments.count || context->arguments.count;
    MapKey key = MAP_KEY(token.value, is_generic ? context : NULL);
    const Signature *signature = map_get(&assembly->state->call_signatures, key);
    if (signature) return signature;
    Bytes blob = token_table(token) == TABLE_MEMBER_REF ? reference_signature(assembly, token)
                                                        : stand_alone_signature(assembly, token);
    signature = signature_read_method(assembly, blob, method_context(context));
    map_put(&assembly->system->arena, &assembly->state->call_signatures, key, signature);
    return signature;
}

const Signature *resolve_call_signature(Method *context, Token token, Failure *failure) {
    const Signature *signature = call_signature(context, token);
    return signature_load(signature, failure) ? signature : NULL;
}

bool resolve_locals(Method *context, Token token, Arena *arena, LocalList *locals, Failure *failure) {
    Assembly *assembly = context->owner->assembly;
    *locals = (LocalList){0};
    if (!token_row(token)) return true;
    const DynamicMethod *dynamic = method_as_dynamic(context);
    *locals = signature_read_locals(assembly, dynamic ? dynamic->locals : stand_alone_signature(assembly, token),
                                    method_context(context), arena);
    EACH (local, *locals)
        if (!type_load_for_storage(local->type, failure)) return false;
    return true;
}

bool resolve_string(Method *context, Token token, Bytes *utf16, Failure *failure) {
    Assembly *assembly = context->owner->assembly;
    if (token_table(token) == TABLE_USER_STRING && metadata_user_string(metadata_of(assembly), token_row(token), utf16))
        return true;
    return problem_report(problem_bad_image(assembly, "an invalid string token"), failure);
}
