// What a program knows of its types and assemblies without metadata: names, arguments and enum members.
#include <stddef.h>

#include "compiler/data/enum_order.h"
#include "compiler/data/writer.h"
#include "compiler/import/table_facts.h"
#include "metadata/reader/image.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

const Symbol *write_assembly(ImageWriter *writer, Assembly *assembly) {
    assembly = assembly->manifest;
    bool is_new;
    const Symbol *symbol = name_part(writer, &is_new, "assembly:%s", assembly_unique_name(assembly));
    if (!is_new) return symbol;
    Data data = new_data(writer, symbol, DATA_CONSTANT, sizeof(CilcAssembly));
    CilcAssembly *record = (CilcAssembly *)data.bytes;
    *record = (CilcAssembly){.public_key_size = assembly->public_key.size,
                             .flags = assembly->flags,
                             .hash_algorithm = assembly->hash_algorithm,
                             .index = writer->first_assembly_index + writer->assemblies.count};
    memcpy(record->version, assembly->version, sizeof record->version);
    put_text(data, offsetof(CilcAssembly, name), assembly->name);
    put_text(data, offsetof(CilcAssembly, full_name), assembly_display_name(assembly));
    put_text(data, offsetof(CilcAssembly, culture), assembly->culture ? assembly->culture : "");
    put_text(data, offsetof(CilcAssembly, module_name), assembly->module_name);
    put_address(data, offsetof(CilcAssembly, runtime_version), bytes_symbol(writer, assembly->image->metadata.version),
                0);
    put_address(data, offsetof(CilcAssembly, public_key), bytes_symbol(writer, assembly->public_key), 0);
    VEC_PUSH(writer->arena, writer->assemblies, (WrittenAssembly){assembly, symbol});
    return symbol;
}

static const Symbol *write_enum_members(ImageWriter *writer, Type *type, uint32_t *count) {
    uint64_t mask = UINT64_MAX >> (64 - 8 * type_size(type_underlying(type))), value;
    VEC(CilcEnumMember) members = {0};
    FieldList fields = type_fields(type);
    EACH (field, fields)
        if (((*field)->flags & FIELD_LITERAL) && field_integer_constant(*field, &value))
            VEC_PUSH(writer->arena, members, (CilcEnumMember){value & mask, (*field)->name});
    *count = members.count;
    if (!members.count) return NULL;
    enum_members_sort(members.items, members.count);
    Data data = new_data(writer, name_part(writer, NULL, "members:%s", type_unique_name(type)), DATA_CONSTANT,
                         members.count * sizeof(CilcEnumMember));
    for (uint32_t i = 0; i < members.count; i++) {
        ((CilcEnumMember *)data.bytes)[i].value = members.items[i].value;
        put_text(data, i * sizeof(CilcEnumMember) + offsetof(CilcEnumMember, name), members.items[i].name);
    }
    return data.object->symbol;
}

static const Symbol *variance_symbol(ImageWriter *writer, Type *definition) {
    if (!type_has_variance(definition)) return NULL;
    uint8_t *bytes = arena_allocate(writer->arena, definition->arguments.count);
    for (uint32_t i = 0; i < definition->arguments.count; i++) bytes[i] = (uint8_t)type_variance(definition, i);
    return bytes_symbol(writer, (Bytes){bytes, definition->arguments.count});
}

static const Symbol *write_definition(ImageWriter *writer, Type *type) {
    if (type->kind != TYPE_NAMED && type->kind != TYPE_VARIABLE) return NULL;
    bool is_new, is_named = type->kind == TYPE_NAMED;
    if (is_named) type = type->definition;
    const Symbol *symbol = name_part(writer, &is_new, "definition:%s", type_unique_name(type));
    if (!is_new) return symbol;
    Data data = new_data(writer, symbol, DATA_CONSTANT, sizeof(CilcTypeDefinition));
    CilcTypeDefinition *record = (CilcTypeDefinition *)data.bytes;
    *record = (CilcTypeDefinition){
        .attributes = type->flags, .token = type->token.value, .arity = is_named ? type->arguments.count : type->rank};
    put_text(data, offsetof(CilcTypeDefinition, name_space), type->name_space);
    put_text(data, offsetof(CilcTypeDefinition, name), type->name);
    put_address(data, offsetof(CilcTypeDefinition, assembly), write_assembly(writer, type->assembly), 0);
    put_table(data, offsetof(CilcTypeDefinition, enclosing), type_enclosing(type));
    if (!is_named) return symbol;
    put_address(data, offsetof(CilcTypeDefinition, variance), variance_symbol(writer, type), 0);
    if (type_is_enum(type))
        put_address(data, offsetof(CilcTypeDefinition, enum_members),
                    write_enum_members(writer, type, &record->enum_member_count), 0);
    return symbol;
}

const Symbol *write_type_info(ImageWriter *writer, Type *type, const TableContents *contents) {
    TypeList arguments = table_arguments(type, writer->arena);
    const Symbol *symbol = name_part(writer, NULL, "info:%s", type_unique_name(type));
    Data data = new_data(writer, symbol, DATA_CONSTANT, sizeof(CilcTypeInfo) + arguments.count * sizeof(void *));
    CilcTypeInfo *info = (CilcTypeInfo *)data.bytes;
    info->value_size = type->is_open || type_is_known(type, KNOWN_VOID) ? sizeof(void *) : type_size(type);
    info->argument_count = arguments.count;
    put_address(data, offsetof(CilcTypeInfo, definition), write_definition(writer, type), 0);
    if (type->kind == TYPE_NAMED && type->definition != type)
        put_table(data, offsetof(CilcTypeInfo, generic_definition), type->definition);
    Method *finalizer = contents->is_constructed ? type_finalizer(type) : NULL;
    if (finalizer)
        put_address(data, offsetof(CilcTypeInfo, finalizer),
                    symbol_of_method(writer->symbols, SYMBOL_METHOD, finalizer), 0);
    put_address(data, offsetof(CilcTypeInfo, class_init), contents->class_init, 0);
    for (uint32_t i = 0; i < arguments.count; i++)
        put_table(data, offsetof(CilcTypeInfo, arguments) + i * sizeof(void *), arguments.items[i]);
    return symbol;
}
