// Objects, their fields, and statics.
#include <string.h>

#include "compiler/import/import.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/cast.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

IrValue *table_of(Import *import, Type *type) {
    return ir_symbol(&import->builder, IR_PTR, symbol_of_type(import->symbols, SYMBOL_METHOD_TABLE, type), 0);
}

IrValue *header_of(Import *import, Type *type) {
    return ir_symbol(&import->builder, IR_HEADER, symbol_of_type(import->symbols, SYMBOL_METHOD_TABLE, type), 0);
}

Field *core_field(Import *import, Type *type, const char *name) {
    Field *field = type_find_field(type, name);
    if (field) return field;
    fail(&import->failure, FAILURE_MISSING_FIELD, "Field not found: '%s.%s'.", type->name, name);
    import_abandon(import);
}

Item allocate_object(Import *import, Type *type) {
    IrValue *table = table_of(import, type);
    IrValue *object = ir_emit(&import->builder, IR_ALLOCATE, IR_REF, IR_LIST(table));
    object->integer = (int64_t)cilc_object_size(table_base_size(type));
    object->flags = IR_NON_NULL;
    Item item = item_of(import, object);
    item.known.type = type;
    item.known.exact = true;
    return item;
}

// String's constructors stand for the static Ctor with the same parameters.
static Item construct_string(Import *import, Method *constructor, Item *arguments) {
    TypeList wanted = method_signature(constructor)->parameters;
    MethodList methods = type_methods(constructor->owner);
    EACH (method, methods) {
        if (strcmp((*method)->name, "Ctor") != 0) continue;
        TypeList parameters = method_signature(*method)->parameters;
        if (parameters.count == wanted.count &&
            memcmp(parameters.items, wanted.items, wanted.count * sizeof *wanted.items) == 0)
            return call_method(import, *method, arguments);
    }
    import_invalid(import);
}

// arguments[0] is free for `this`.
Item construct_object(Import *import, Method *constructor, Item *arguments) {
    Type *type = constructor->owner;
    if (constructor->array_method) return construct_array(import, constructor, arguments + 1);
    if (type_is_known(type, KNOWN_STRING)) return construct_string(import, constructor, arguments + 1);
    if (type_is_delegate(type) && method_signature(constructor)->parameters.count == 2)
        return construct_delegate(import, type, arguments[1], arguments[2]);
    if (!method_signature(constructor)->has_this) import_invalid(import);
    if (type->flags & TYPE_ABSTRACT) {
        fail(&import->failure, FAILURE_INVALID_OPERATION, "Instances of abstract classes cannot be created.");
        import_abandon(import);
    }
    if (type->flags & TYPE_COM_IMPORT)
        throw_unsupported(import, "%s is a COM class, and only Windows has COM.", type_display_name(type));
    if (!type_is_value_type(type)) {
        Item object = arguments[0] = allocate_object(import, type);
        call_method(import, constructor, arguments);
        return object;
    }
    IrAddress temporary = new_temporary(import, type);
    store_zero(import, type, temporary);
    arguments[0] = item_address(temporary);
    call_method(import, constructor, arguments);
    if (shape_in_pieces(shape(import, type))) return load_value(import, type, temporary);
    return (Item){.kind = ITEM_MEMORY, .known.type = type, .address = temporary};
}

static IrAlias class_field_alias(Import *import, Field *field) {
    Type *owner = field->owner;
    if (owner->assembly == type_system_core_library(import->types)) {
        // CoreLib reaches arrays and boxes through classes named Raw...Data.
        bool is_raw = strncmp(owner->name, "Raw", 3) == 0;
        if (strcmp(field->name, is_raw ? "Length" : "_stringLength") == 0) return ALIAS_LENGTH;
        if (is_raw || strcmp(field->name, "_firstChar") == 0) return ALIAS_UNKNOWN;
    }
    return ALIAS_OBJECT_FIELD;
}

IrAddress instance_field_address(Import *import, Field *field, Item owner) {
    if (field->flags & FIELD_STATIC) return static_field_address(import, field);
    uint32_t offset = field_offset(field);
    owner = item_settle(import, owner);
    bool is_object = owner.kind == ITEM_SCALAR && owner.value->type == IR_REF;
    if (type_is_value_type(field->owner) && !is_object) {
        if (owner.kind == ITEM_PIECES || owner.kind == ITEM_MEMORY)
            return ir_address_plus(item_spill(import, owner, owner.known.type), offset);
        return ir_address_plus(item_dereference(import, owner), offset);
    }
    IrAddress address =
        ir_at(check_not_null(import, owner), sizeof(CilcObject) + offset, class_field_alias(import, field));
    if (type_is_value_type(field->owner)) address.alias = ALIAS_UNKNOWN;
    address.flags = import->prefixes.access_flags;
    return address;
}

// Picks a field out of a struct that is held in pieces, if it is made of whole ones.
static bool select_pieces(Import *import, Field *field, Item owner, Item *result) {
    const Shape *whole = shape(import, owner.known.type), *part = shape(import, field_type(field));
    if (!shape_in_pieces(part)) return false;
    IrValue *pieces[MAX_VALUE_PIECES];
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t j = 0, offset = field_offset(field) + part->pieces[i].offset;
        while (j < whole->count && (whole->pieces[j].offset != offset || whole->pieces[j].type != part->pieces[i].type))
            j++;
        if (j == whole->count) return false;
        pieces[i] = owner.pieces[j];
    }
    *result = item_typed(import, part, pieces);
    return true;
}

Item load_instance_field(Import *import, Field *field, Item owner) {
    if (field->flags & FIELD_STATIC) return load_static_field(import, field);
    Item result;
    if (owner.kind == ITEM_PIECES && select_pieces(import, field, owner, &result)) return result;
    // A primitive or an enum is its own one field. A 64-bit integer here is taken for an address.
    bool is_own_value = owner.kind == ITEM_SCALAR && (owner.value->type == IR_I32 || ir_is_float(owner.value->type));
    if (is_own_value && type_is_value_type(field->owner) && !shape(import, field->owner)->is_struct) return owner;
    return load_value(import, field_type(field), instance_field_address(import, field, owner));
}

static bool is_initialized(const Initialized *list, Type *type) {
    while (list && list->type != type) list = list->rest;
    return list;
}

static void remember_initialized(Import *import, Type *type) {
    enum { MAX_REMEMBERED = 64 }; // Every edge compares two such lists.
    uint32_t count = 0;
    for (const Initialized *list = import->initialized; list; list = list->rest) count++;
    if (count == MAX_REMEMBERED) return;
    Initialized entry = {type, import->initialized};
    import->initialized = arena_copy(&import->scratch, &entry, sizeof entry);
}

void initialize_type(Import *import, Type *type) {
    if (is_initialized(import->initialized, type) || !import_static_constructor(import->importer, type)) return;
    ir_emit(&import->builder, IR_INITIALIZE, IR_VOID, 0, NULL)->class_type = type;
    remember_initialized(import, type);
}

// The entry assembly's module initialiser runs before Main. A library has no Main.
static void initialize_module(Import *import, Assembly *assembly) {
    Method *entry_point = import->importer->options.exports.count ? NULL : import->importer->options.entry_point;
    if (!assembly->is_framework && !(entry_point && entry_point->owner->assembly == assembly))
        initialize_type(import, assembly_type_at(assembly, 0));
}

// ECMA-335 I.8.9.5, as CoreCLR has it.
void initialize_for_method(Import *import, Method *method) {
    Type *owner = method->owner;
    if (strcmp(method->name, ".cctor") == 0) {
        if (import->symbol->method == method) remember_initialized(import, owner);
        return;
    }
    bool is_trigger = (method->flags & METHOD_STATIC) || type_is_value_type(owner) || type_is_interface(owner) ||
                      strcmp(method->name, ".ctor") == 0;
    if (!is_trigger) return;
    initialize_module(import, owner->assembly);
    if (!(owner->flags & TYPE_BEFORE_FIELD_INIT)) initialize_type(import, owner);
}

// Replaces a field that lies in its assembly's writable data with the field that holds it all, and gives the offset.
static uint32_t place_in_writable_data(Import *import, Field **field, Bytes data) {
    if ((*field)->flags & FIELD_INIT_ONLY) return 0;
    Importer *importer = import->importer;
    Assembly *assembly = (*field)->owner->assembly;
    const WritableData *all = map_get(&importer->writable_data, MAP_KEY(assembly, 0));
    if (!all) {
        WritableData found = assembly_writable_data(assembly);
        all = arena_copy(&importer->arena, &found, sizeof found);
        map_put(&importer->arena, &importer->writable_data, MAP_KEY(assembly, 0), all);
    }
    uintptr_t offset = (uintptr_t)data.data - (uintptr_t)all->bytes.data;
    if (offset >= all->bytes.size || offset + data.size > all->bytes.size) return 0;
    *field = all->first;
    return (uint32_t)offset;
}

IrAddress static_field_address(Import *import, Field *field) {
    if (!(field->flags & FIELD_STATIC)) import_invalid(import);
    if (field->flags & FIELD_LITERAL) {
        fail(&import->failure, FAILURE_MISSING_FIELD, "Field not found: '%s.%s'.", field->owner->name, field->name);
        import_abandon(import);
    }
    Bytes data = {0};
    if ((field->flags & FIELD_HAS_RVA) && !field_data(field, &data, &import->failure)) import_abandon(import);
    if (import->context && import->context->owner->assembly != field->owner->assembly)
        initialize_module(import, field->owner->assembly);
    initialize_type(import, field->owner);
    uint32_t offset = field->flags & FIELD_HAS_RVA ? place_in_writable_data(import, &field, data) : 0;
    IrValue *base = ir_emit(&import->builder, IR_STATIC_ADDRESS, IR_PTR, 0, NULL);
    base->field = field;
    base->flags = IR_NON_NULL;
    IrAddress address = ir_at(base, offset, ALIAS_STATIC);
    address.flags = import->prefixes.access_flags;
    return address;
}

static bool is_core_field(Import *import, Field *field, const char *owner, const char *name) {
    return strcmp(field->name, name) == 0 && strcmp(field->owner->name, owner) == 0 &&
           field->owner->assembly == type_system_core_library(import->types);
}

Item load_static_field(Import *import, Field *field) {
    if (is_core_field(import, field, "String", "Empty")) return item_string(import, (Bytes){0});
    if (is_core_field(import, field, "BitConverter", "IsLittleEndian")) return item_integer(import, IR_I32, 1);
    if (is_core_field(import, field, "IntPtr", "Zero") || is_core_field(import, field, "UIntPtr", "Zero"))
        return item_integer(import, IR_I64, 0);
    IrAddress address = static_field_address(import, field);
    Item constant;
    return fold_static_field(import, field, &constant) ? constant : load_value(import, field_type(field), address);
}
