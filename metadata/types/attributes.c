#include "metadata/types/attributes.h"

#include <strings.h>

#include "metadata/reader/blob.h"
#include "metadata/types/internal.h"

enum { PROLOG = 0x0001, NULL_STRING = 0xFF, SEMANTICS_GETTER = 0x2 };

static bool has_class(Assembly *assembly, uint32_t row, const char *full_name) {
    const Metadata *metadata = metadata_of(assembly);
    const char *name_space, *name;
    Token owner = method_token_owner(metadata, table_token(metadata, COLUMN_CUSTOM_ATTRIBUTE_TYPE, row));
    if (!token_type_name(assembly, owner, &name_space, &name)) return false;
    size_t length = strlen(name_space);
    if (length && (strncmp(full_name, name_space, length) != 0 || full_name[length] != '.')) return false;
    return !strcmp(length ? full_name + length + 1 : full_name, name);
}

// Takes the next attribute of that class out of `rows`.
static bool next_attribute(Assembly *assembly, RowRange *rows, const char *full_name, AttributeArguments *arguments) {
    while (rows->first < rows->end) {
        uint32_t row = rows->first++;
        if (!has_class(assembly, row, full_name)) continue;
        BlobReader reader = blob_reader(table_blob(metadata_of(assembly), COLUMN_CUSTOM_ATTRIBUTE_VALUE, row));
        bool has_prolog = blob_u16(&reader) == PROLOG;
        if (arguments)
            *arguments =
                has_prolog ? (AttributeArguments){reader.next, reader.next + reader.left} : (AttributeArguments){0};
        return true;
    }
    return false;
}

static RowRange attribute_rows(Assembly *assembly, Token parent) {
    return table_find_all(metadata_of(assembly), COLUMN_CUSTOM_ATTRIBUTE_PARENT, parent);
}

bool attribute_find(Assembly *assembly, Token parent, const char *full_name, AttributeArguments *arguments) {
    RowRange rows = attribute_rows(assembly, parent);
    return next_attribute(assembly, &rows, full_name, arguments);
}

AttributeUses attribute_uses(Assembly *assembly, Token parent, const char *full_name, Arena *arena) {
    VEC(AttributeUse) uses = {0};
    RowRange rows = attribute_rows(assembly, parent);
    for (AttributeUse use; next_attribute(assembly, &rows, full_name, &use.arguments);) {
        const Problem *problem = NULL;
        Token constructor = table_token(metadata_of(assembly), COLUMN_CUSTOM_ATTRIBUTE_TYPE, rows.first - 1);
        use.constructor = method_from_token(assembly, constructor, (GenericContext){0}, &problem);
        if (use.constructor) VEC_PUSH(arena, uses, use);
    }
    return (AttributeUses){uses.items, uses.count};
}

bool assembly_find_attribute(Assembly *assembly, const char *full_name, AttributeArguments *arguments) {
    return attribute_find(assembly, make_token(TABLE_ASSEMBLY, 1), full_name, arguments);
}

// MethodSemantics is sorted by property, not by method.
static const Map *index_getters(Assembly *assembly) {
    const Metadata *metadata = metadata_of(assembly);
    TypeSystem *system = assembly->system;
    Map properties = {0};
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_METHOD_SEMANTICS); row++) {
        if (!(table_cell(metadata, COLUMN_METHOD_SEMANTICS_SEMANTICS, row) & SEMANTICS_GETTER)) continue;
        Token property = table_token(metadata, COLUMN_METHOD_SEMANTICS_ASSOCIATION, row);
        if (table_find(metadata, COLUMN_CUSTOM_ATTRIBUTE_PARENT, property))
            map_put(&system->arena, &properties, MAP_KEY(table_cell(metadata, COLUMN_METHOD_SEMANTICS_METHOD, row), 0),
                    KEEP(system, property));
    }
    return KEEP(system, properties);
}

bool getter_find_property_attribute(Method *getter, const char *full_name, AttributeArguments *arguments) {
    Assembly *assembly = getter->owner->assembly;
    const Map *properties = LAZY(assembly->system, assembly->state->attributed_properties, index_getters(assembly));
    const Token *property = map_get(properties, MAP_KEY(token_row(getter->token), 0));
    return property && attribute_find(assembly, *property, full_name, arguments);
}

static BlobReader unread(const AttributeArguments *arguments) {
    return blob_reader((Bytes){arguments->next, (uint32_t)(arguments->end - arguments->next)});
}

static bool advance(AttributeArguments *arguments, const BlobReader *reader) {
    if (!reader->failed) arguments->next = reader->next;
    return !reader->failed;
}

bool attribute_read_int32(AttributeArguments *arguments, int32_t *value) {
    BlobReader reader = unread(arguments);
    *value = (int32_t)blob_u32(&reader);
    return advance(arguments, &reader);
}

bool attribute_read_string(AttributeArguments *arguments, Arena *arena, const char **value) {
    BlobReader reader = unread(arguments);
    *value = NULL;
    if (blob_peek(&reader) == NULL_STRING) {
        blob_u8(&reader);
    } else {
        Bytes text = blob_counted_bytes(&reader);
        if (text.data) *value = arena_printf(arena, "%.*s", (int)text.size, (const char *)text.data);
    }
    return advance(arguments, &reader);
}

// Whether one of the assembly's attributes of that class has `named`'s simple name as its argument.
static bool names_assembly(Assembly *assembly, const char *full_name, Assembly *named) {
    RowRange rows = attribute_rows(assembly, make_token(TABLE_ASSEMBLY, 1));
    Arena scratch = {0};
    bool found = false;
    for (AttributeArguments arguments; !found && next_attribute(assembly, &rows, full_name, &arguments);) {
        const char *name;
        if (!attribute_read_string(&arguments, &scratch, &name) || !name) continue;
        size_t length = strlen(named->name);
        found = !strncasecmp(name, named->name, length) && strchr(", ", name[length]);
    }
    arena_release(&scratch);
    return found;
}

bool assembly_sees_internals(Assembly *user, Assembly *owner) {
    return user == owner || user->is_framework ||
           names_assembly(owner, "System.Runtime.CompilerServices.InternalsVisibleToAttribute", user) ||
           names_assembly(user, "System.Runtime.CompilerServices.IgnoresAccessChecksToAttribute", owner);
}
