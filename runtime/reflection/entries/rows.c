// The rows of an assembly's metadata, for System.Reflection.MetadataImport.
#include "metadata/reader/rows.h"

#include "runtime/reflection/entries/entries.h"

const char *cilc_reflect_row_name(Assembly *assembly, Token token) {
    return row_name(cilc_metadata_of(assembly), token);
}

// Of a TypeDef or an ExportedType.
const char *cilc_reflect_row_namespace(Assembly *assembly, Token token) {
    Column column = token_table(token) == TABLE_TYPE_DEF ? COLUMN_TYPE_DEF_NAMESPACE : COLUMN_EXPORTED_TYPE_NAMESPACE;
    return table_string(cilc_metadata_of(assembly), column, token_row(token));
}

uint32_t cilc_reflect_row_flags(Assembly *assembly, Token token) {
    return row_flags(cilc_metadata_of(assembly), token);
}

Bytes cilc_reflect_row_signature(Assembly *assembly, Token token) {
    return row_signature(cilc_metadata_of(assembly), token);
}

Token cilc_reflect_row_parent(Assembly *assembly, Token token) {
    return row_parent(cilc_metadata_of(assembly), token);
}

uint32_t cilc_reflect_row_count(Assembly *assembly, Table table) {
    return table < TABLE_COUNT ? table_row_count(cilc_metadata_of(assembly), table) : 0;
}

static uint32_t append(Token token, Token *tokens, uint32_t capacity, uint32_t count) {
    if (count < capacity) tokens[count] = token;
    return count + 1;
}

static uint32_t list_nested_types(const Metadata *metadata, Token enclosing, Token *tokens, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_NESTED_CLASS); row++)
        if (table_cell(metadata, COLUMN_NESTED_CLASS_ENCLOSING, row) == token_row(enclosing))
            count = append(table_token(metadata, COLUMN_NESTED_CLASS_NESTED, row), tokens, capacity, count);
    return count;
}

// Each accessor is followed by its semantics.
static uint32_t list_accessors(const Metadata *metadata, Token member, Token *tokens, uint32_t capacity) {
    RowRange rows = row_children(metadata, member, TABLE_METHOD_SEMANTICS);
    uint32_t count = 0;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        count = append(table_token(metadata, COLUMN_METHOD_SEMANTICS_METHOD, row), tokens, capacity, count);
        count = append((Token){table_cell(metadata, COLUMN_METHOD_SEMANTICS_SEMANTICS, row)}, tokens, capacity, count);
    }
    return count;
}

// As MetadataImport.Enum. Stores as many as fit, and tells how many there are.
uint32_t cilc_reflect_list_rows(Assembly *assembly, Table table, Token parent, Token *tokens, uint32_t capacity) {
    const Metadata *metadata = cilc_metadata_of(assembly);
    if (table == TABLE_TYPE_DEF) return list_nested_types(metadata, parent, tokens, capacity);
    if (table == TABLE_METHOD_DEF) return list_accessors(metadata, parent, tokens, capacity);
    RowRange rows =
        parent.value ? row_children(metadata, parent, table) : (RowRange){1, table_row_count(metadata, table) + 1};
    uint32_t count = 0;
    for (uint32_t row = rows.first; row < rows.end; row++)
        count = append(row_child(metadata, table, row), tokens, capacity, count);
    return count;
}

Token cilc_reflect_attribute_constructor(Assembly *assembly, Token attribute) {
    return table_token(cilc_metadata_of(assembly), COLUMN_CUSTOM_ATTRIBUTE_TYPE, token_row(attribute));
}

uint32_t cilc_reflect_parameter_sequence(Assembly *assembly, Token parameter) {
    return table_cell(cilc_metadata_of(assembly), COLUMN_PARAM_SEQUENCE, token_row(parameter));
}

// ELEMENT_VOID when there is none.
ElementType cilc_reflect_constant(Assembly *assembly, Token parent, Bytes *value) {
    const Metadata *metadata = cilc_metadata_of(assembly);
    uint32_t row = table_find(metadata, COLUMN_CONSTANT_PARENT, parent);
    *value = table_blob(metadata, COLUMN_CONSTANT_VALUE, row);
    return row ? (uint8_t)table_cell(metadata, COLUMN_CONSTANT_TYPE, row) : ELEMENT_VOID;
}

bool cilc_reflect_user_string(Assembly *assembly, Token token, Bytes *utf16) {
    return token_row(token) && metadata_user_string(cilc_metadata_of(assembly), token_row(token), utf16);
}

Bytes cilc_reflect_module_version(Assembly *assembly) {
    return table_guid(cilc_metadata_of(assembly), COLUMN_MODULE_MVID, 1);
}

void cilc_reflect_class_layout(Assembly *assembly, Token type, uint32_t *packing, uint32_t *size) {
    const Metadata *metadata = cilc_metadata_of(assembly);
    uint32_t row = table_find(metadata, COLUMN_CLASS_LAYOUT_PARENT, type);
    *packing = table_cell(metadata, COLUMN_CLASS_LAYOUT_PACKING_SIZE, row);
    *size = table_cell(metadata, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row);
}

bool cilc_reflect_explicit_offset(Assembly *assembly, Token field, uint32_t *offset) {
    const Metadata *metadata = cilc_metadata_of(assembly);
    uint32_t row = table_find(metadata, COLUMN_FIELD_LAYOUT_FIELD, field);
    *offset = table_cell(metadata, COLUMN_FIELD_LAYOUT_OFFSET, row);
    return row;
}

Bytes cilc_reflect_native_type(Assembly *assembly, Token parent) {
    const Metadata *metadata = cilc_metadata_of(assembly);
    return table_blob(metadata, COLUMN_FIELD_MARSHAL_NATIVE_TYPE,
                      table_find(metadata, COLUMN_FIELD_MARSHAL_PARENT, parent));
}

// Gives the flags.
uint32_t cilc_reflect_import(Assembly *assembly, Token token, const char **entry_point, const char **library) {
    Method *method = declared_method(&(TokenScope){.assembly = assembly}, token, cilc_reflect_new_failure());
    PInvoke pinvoke = {"", "", 0};
    if (method) method_pinvoke(method, &pinvoke);
    *entry_point = pinvoke.entry_point;
    *library = pinvoke.library;
    return pinvoke.flags;
}
