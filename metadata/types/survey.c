#include "metadata/types/survey.h"

#include "metadata/reader/blob.h"
#include "metadata/support/utf16.h"
#include "metadata/types/attributes.h"
#include "metadata/types/internal.h"

void assembly_bind_types(Assembly *assembly) {
    for (uint32_t row = 1; row <= table_row_count(metadata_of(assembly), TABLE_TYPE_REF); row++)
        assembly_named_type(assembly, make_token(TABLE_TYPE_REF, row));
}

void assembly_bind_type_literals(Assembly *assembly) {
    Arena scratch = {0};
    for (BlobReader heap = blob_reader(metadata_of(assembly)->user_strings); heap.left && !heap.failed;) {
        Bytes literal = blob_counted_bytes(&heap);
        literal.size &= ~1U; // A byte of flags follows the text.
        if (!literal.size || !memchr(literal.data, ',', literal.size)) continue;
        const char *text = (const char *)utf8_from_utf16(&scratch, literal).data;
        size_t length = strcspn(text, ", ");
        if (text[length] == ',' && memchr(text, '.', length)) type_parse_name(assembly, text, &(Failure){0});
    }
    arena_release(&scratch);
}

bool assembly_refers_to(Assembly *assembly, const char *name_space, const char *name) {
    for (uint32_t row = 1; row <= table_row_count(metadata_of(assembly), TABLE_TYPE_REF); row++) {
        const char *its_space, *its_name;
        token_type_name(assembly, make_token(TABLE_TYPE_REF, row), &its_space, &its_name);
        if (strcmp(its_name, name) == 0 && strcmp(its_space, name_space) == 0) return true;
    }
    return false;
}

MethodList assembly_pinvokes(Assembly *assembly, Arena *arena) {
    const Metadata *metadata = metadata_of(assembly);
    VEC(Method *) methods = {0};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_IMPL_MAP); row++) {
        Token member = table_token(metadata, COLUMN_IMPL_MAP_MEMBER, row);
        Method *method =
            token_table(member) == TABLE_METHOD_DEF ? method_definition_at(assembly, token_row(member)) : NULL;
        if (method) VEC_PUSH(arena, methods, method);
    }
    return (MethodList){methods.items, methods.count};
}

TypeList assembly_attribute_types(Assembly *assembly, Arena *arena) {
    const Metadata *metadata = metadata_of(assembly);
    VEC(Type *) types = {0};
    Map seen = {0};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_CUSTOM_ATTRIBUTE); row++) {
        Token token = table_token(metadata, COLUMN_CUSTOM_ATTRIBUTE_TYPE, row);
        if (!map_add(arena, &seen, MAP_KEY(token.value, 0))) continue;
        const Problem *problem = NULL;
        Method *constructor = method_from_token(assembly, token, (GenericContext){0}, &problem);
        if (constructor && map_add(arena, &seen, MAP_KEY(constructor->owner, 1)))
            VEC_PUSH(arena, types, constructor->owner);
    }
    return (TypeList){types.items, types.count};
}

static bool is_in_name_space(Type *type, const char *name_space) {
    while (type && type_enclosing(type)) type = type_enclosing(type);
    return type && strcmp(type->name_space, name_space) == 0;
}

// Binding it would open its assembly. The scopes of a damaged image may form a cycle.
static bool refers_into_name_space(Assembly *assembly, Token type, const char *name_space) {
    const Metadata *metadata = metadata_of(assembly);
    const char *its_space = "", *its_name;
    for (uint32_t left = MAX_ENCLOSING_TYPES; left && token_table(type) == TABLE_TYPE_REF; left--) {
        token_type_name(assembly, type, &its_space, &its_name);
        type = table_token(metadata, COLUMN_TYPE_REF_SCOPE, token_row(type));
    }
    return strcmp(its_space, name_space) == 0;
}

static void find_referenced_callees(Assembly *assembly, const char *name_space, Arena *arena, Map *callees) {
    const Metadata *metadata = metadata_of(assembly);
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_MEMBER_REF); row++) {
        if (!refers_into_name_space(assembly, table_token(metadata, COLUMN_MEMBER_REF_CLASS, row), name_space))
            continue;
        const Problem *problem = NULL;
        Method *method = method_from_token(assembly, make_token(TABLE_MEMBER_REF, row), (GenericContext){0}, &problem);
        if (method) map_add(arena, callees, MAP_KEY(method, 0));
    }
}

// By MethodDef row.
static bool *find_called_rows(Assembly *assembly, Arena *scratch) {
    const Metadata *metadata = metadata_of(assembly);
    uint32_t count = table_row_count(metadata, TABLE_METHOD_DEF);
    bool *is_called = ARENA_ARRAY(scratch, bool, count + 1);
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    for (uint32_t row = 1; row <= count; row++) {
        uint32_t rva = table_cell(metadata, COLUMN_METHOD_DEF_RVA, row);
        IlBody body;
        if (!rva || !il_read_body(image_at(assembly->image, rva), rva, scratch, &body, &ignored)) continue;
        for (IlInstruction il = {0}; il.next < body.code.size && il_decode(body.code, il.next, &il, &ignored);) {
            uint32_t callee =
                il.opcode == OP_CALL && token_table(il.token) == TABLE_METHOD_DEF ? token_row(il.token) : 0;
            if (callee != row && callee <= count) is_called[callee] = true;
        }
    }
    return is_called;
}

void assembly_find_callees(Assembly *assembly, const char *name_space, Arena *arena, Map *callees) {
    if (assembly != type_system_core_library(assembly->system)) {
        find_referenced_callees(assembly, name_space, arena, callees);
        return;
    }
    Arena scratch = {0};
    const bool *is_called = find_called_rows(assembly, &scratch);
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        MethodList methods = is_in_name_space(type, name_space) ? type_methods(type) : (MethodList){0};
        EACH (method, methods)
            if (is_called[token_row((*method)->token)]) map_add(arena, callees, MAP_KEY(*method, 0));
    }
    arena_release(&scratch);
}
