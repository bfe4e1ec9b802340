// Assemblies and modules: finding them, and what their tokens and names stand for.
#include "runtime/reflection/entries/entries.h"

Assembly *cilc_reflect_assembly(const CilcAssembly *record) {
    return cilc_assembly_of_record(record);
}

// NULL when the program has no such assembly.
const CilcAssembly *cilc_reflect_find_assembly(const char *name) {
    Assembly *assembly = assembly_load(cilc_loader_types(), name, cilc_reflect_new_failure());
    return assembly ? cilc_record_of_assembly(assembly) : NULL;
}

// Of an AssemblyRef.
const CilcAssembly *cilc_reflect_bind_reference(Assembly *assembly, Token token) {
    Assembly *bound = declared_scope(assembly, token, cilc_reflect_new_failure());
    return bound ? cilc_record_of_assembly(bound) : NULL;
}

void cilc_reflect_reference(Assembly *assembly, uint32_t index, AssemblyIdentity *identity) {
    *identity = image_reference(assembly->image, index);
}

Method *cilc_reflect_entry_point(Assembly *assembly) {
    return assembly_entry_point(assembly, cilc_reflect_new_failure());
}

// No bytes unless the resource is embedded in this assembly.
Bytes cilc_reflect_resource(Assembly *assembly, Token resource) {
    Bytes contents;
    return image_resource_at(assembly->image, token_row(resource), &contents) ? contents : (Bytes){0};
}

Bytes cilc_reflect_raw_metadata(Assembly *assembly) {
    return cilc_metadata_of(assembly)->bytes;
}

void cilc_reflect_image_kind(Assembly *assembly, uint32_t *cli_flags, uint32_t *machine) {
    *cli_flags = assembly->image->cli_flags;
    *machine = assembly->image->machine;
}

bool cilc_reflect_is_friend(Assembly *user, Assembly *owner) {
    return declared_as_friend(user, owner);
}

// These two give NULL, with no failure, when there is no such type.
Type *cilc_reflect_find_type(Assembly *assembly, const char *name_space, const char *name) {
    return declared_top_level_type(assembly, name_space, name, cilc_reflect_new_failure());
}

Type *cilc_reflect_find_nested(TableRef enclosing, const char *name_space, const char *name) {
    return declared_nested_type(cilc_type_of_table(enclosing), name_space, name);
}

typedef struct {
    Assembly *assembly;
    const TableRef *type_arguments, *method_arguments;
    uint32_t type_count, method_count;
} TableScope;

typedef enum { WANT_TYPE, WANT_METHOD, WANT_FIELD } Wanted;

// A table, a Method or a Field.
const void *cilc_reflect_resolve(const TableScope *tables, Token token, Wanted wanted) {
    TYPES_OF_TABLES(type_arguments, tables->type_arguments, tables->type_count);
    TYPES_OF_TABLES(method_arguments, tables->method_arguments, tables->method_count);
    TokenScope scope = {tables->assembly, type_arguments, method_arguments};
    switch (wanted) {
    case WANT_TYPE: return cilc_reflect_load_type(declared_type(&scope, token));
    case WANT_METHOD: return declared_method(&scope, token, cilc_reflect_new_failure());
    case WANT_FIELD: break;
    }
    return declared_field(&scope, token, cilc_reflect_new_failure());
}
