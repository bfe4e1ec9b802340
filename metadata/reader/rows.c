#include "metadata/reader/rows.h"

// No table has its first column, which is 0, in any of these roles.
typedef struct {
    Column name, flags, signature, parent;
} Roles;

// clang-format off
static const Roles roles[TABLE_COUNT] = {
    [TABLE_MODULE]            = {COLUMN_MODULE_NAME, 0, 0, 0},
    [TABLE_TYPE_REF]          = {COLUMN_TYPE_REF_NAME, 0, 0, 0},
    [TABLE_TYPE_DEF]          = {COLUMN_TYPE_DEF_NAME, COLUMN_TYPE_DEF_FLAGS, 0, 0},
    [TABLE_FIELD]             = {COLUMN_FIELD_NAME, COLUMN_FIELD_FLAGS, COLUMN_FIELD_SIGNATURE, 0},
    [TABLE_METHOD_DEF]        = {COLUMN_METHOD_DEF_NAME, COLUMN_METHOD_DEF_FLAGS, COLUMN_METHOD_DEF_SIGNATURE, 0},
    [TABLE_PARAM]             = {COLUMN_PARAM_NAME, COLUMN_PARAM_FLAGS, 0, 0},
    [TABLE_MEMBER_REF]        = {COLUMN_MEMBER_REF_NAME, 0, COLUMN_MEMBER_REF_SIGNATURE, COLUMN_MEMBER_REF_CLASS},
    [TABLE_CUSTOM_ATTRIBUTE]  = {.signature = COLUMN_CUSTOM_ATTRIBUTE_VALUE, .parent = COLUMN_CUSTOM_ATTRIBUTE_PARENT},
    [TABLE_STAND_ALONE_SIG]   = {.signature = COLUMN_STAND_ALONE_SIG_SIGNATURE},
    [TABLE_EVENT]             = {COLUMN_EVENT_NAME, COLUMN_EVENT_FLAGS, 0, 0},
    [TABLE_PROPERTY]          = {COLUMN_PROPERTY_NAME, COLUMN_PROPERTY_FLAGS, COLUMN_PROPERTY_TYPE, 0},
    [TABLE_METHOD_SEMANTICS]  = {.flags = COLUMN_METHOD_SEMANTICS_SEMANTICS, .parent = COLUMN_METHOD_SEMANTICS_METHOD},
    [TABLE_MODULE_REF]        = {COLUMN_MODULE_REF_NAME, 0, 0, 0},
    [TABLE_TYPE_SPEC]         = {.signature = COLUMN_TYPE_SPEC_SIGNATURE},
    [TABLE_ASSEMBLY_REF]      = {COLUMN_ASSEMBLY_REF_NAME, COLUMN_ASSEMBLY_REF_FLAGS, 0, 0},
    [TABLE_FILE]              = {COLUMN_FILE_NAME, COLUMN_FILE_FLAGS, 0, 0},
    [TABLE_EXPORTED_TYPE]     = {COLUMN_EXPORTED_TYPE_NAME, COLUMN_EXPORTED_TYPE_FLAGS, 0, COLUMN_EXPORTED_TYPE_IMPLEMENTATION},
    [TABLE_MANIFEST_RESOURCE] = {COLUMN_MANIFEST_RESOURCE_NAME, COLUMN_MANIFEST_RESOURCE_FLAGS, 0, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION},
    [TABLE_GENERIC_PARAM]     = {COLUMN_GENERIC_PARAM_NAME, COLUMN_GENERIC_PARAM_FLAGS, 0, COLUMN_GENERIC_PARAM_OWNER},
    [TABLE_METHOD_SPEC]       = {.signature = COLUMN_METHOD_SPEC_INSTANTIATION, .parent = COLUMN_METHOD_SPEC_METHOD},
};
// clang-format on

static Roles roles_of(Token token) {
    return token_table(token) < TABLE_COUNT ? roles[token_table(token)] : (Roles){0};
}

const char *row_name(const Metadata *metadata, Token token) {
    Column column = roles_of(token).name;
    return column ? table_string(metadata, column, token_row(token)) : "";
}

uint32_t row_flags(const Metadata *metadata, Token token) {
    Column column = roles_of(token).flags;
    return column ? table_cell(metadata, column, token_row(token)) : 0;
}

Bytes row_signature(const Metadata *metadata, Token token) {
    Column column = roles_of(token).signature;
    return column ? table_blob(metadata, column, token_row(token)) : (Bytes){0};
}

static Token list_owner(const Metadata *metadata, Table owners, Column list, Token member) {
    return make_token(owners, table_list_owner(metadata, list, token_row(member)));
}

static Token mapped_owner(const Metadata *metadata, Column parent, Column list, Token member) {
    return table_token(metadata, parent, table_list_owner(metadata, list, token_row(member)));
}

Token row_parent(const Metadata *metadata, Token token) {
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        return table_token(metadata, COLUMN_NESTED_CLASS_ENCLOSING,
                           table_find(metadata, COLUMN_NESTED_CLASS_NESTED, token));
    case TABLE_FIELD: return list_owner(metadata, TABLE_TYPE_DEF, COLUMN_TYPE_DEF_FIELD_LIST, token);
    case TABLE_METHOD_DEF: return list_owner(metadata, TABLE_TYPE_DEF, COLUMN_TYPE_DEF_METHOD_LIST, token);
    case TABLE_PARAM: return list_owner(metadata, TABLE_METHOD_DEF, COLUMN_METHOD_DEF_PARAM_LIST, token);
    case TABLE_EVENT: return mapped_owner(metadata, COLUMN_EVENT_MAP_PARENT, COLUMN_EVENT_MAP_EVENT_LIST, token);
    case TABLE_PROPERTY:
        return mapped_owner(metadata, COLUMN_PROPERTY_MAP_PARENT, COLUMN_PROPERTY_MAP_PROPERTY_LIST, token);
    default:
        return roles_of(token).parent ? table_token(metadata, roles_of(token).parent, token_row(token)) : (Token){0};
    }
}

// The maps need not be sorted (ECMA-335 II.22), though compilers write them so.
static RowRange mapped_list(const Metadata *metadata, Table map, Column parent, Column list, Token type) {
    uint32_t row = table_find(metadata, parent, type);
    for (uint32_t candidate = table_row_count(metadata, map); !row && candidate; candidate--)
        if (table_cell(metadata, parent, candidate) == token_row(type)) row = candidate;
    return table_list(metadata, list, row);
}

Token row_child(const Metadata *metadata, Table children, uint32_t position) {
    bool is_listed =
        children == TABLE_FIELD || children == TABLE_PARAM || children == TABLE_EVENT || children == TABLE_PROPERTY;
    return make_token(children, is_listed ? table_listed_row(metadata, children, position) : position);
}

RowRange row_children(const Metadata *metadata, Token parent, Table children) {
    switch (children) {
    case TABLE_FIELD: return table_list(metadata, COLUMN_TYPE_DEF_FIELD_LIST, token_row(parent));
    case TABLE_PARAM: return table_list(metadata, COLUMN_METHOD_DEF_PARAM_LIST, token_row(parent));
    case TABLE_EVENT:
        return mapped_list(metadata, TABLE_EVENT_MAP, COLUMN_EVENT_MAP_PARENT, COLUMN_EVENT_MAP_EVENT_LIST, parent);
    case TABLE_PROPERTY:
        return mapped_list(metadata, TABLE_PROPERTY_MAP, COLUMN_PROPERTY_MAP_PARENT, COLUMN_PROPERTY_MAP_PROPERTY_LIST,
                           parent);
    case TABLE_CUSTOM_ATTRIBUTE: return table_find_all(metadata, COLUMN_CUSTOM_ATTRIBUTE_PARENT, parent);
    case TABLE_METHOD_SEMANTICS: return table_find_all(metadata, COLUMN_METHOD_SEMANTICS_ASSOCIATION, parent);
    case TABLE_GENERIC_PARAM: return table_find_all(metadata, COLUMN_GENERIC_PARAM_OWNER, parent);
    default: return (RowRange){0};
    }
}
