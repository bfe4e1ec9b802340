// Method tables, with their vtables, dispatch maps and reference maps.
#include <stddef.h>

#include "compiler/data/writer.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/attributes.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

enum { BITMAP_WORDS = 63 };

bool type_can_have_objects(Type *type) {
    return !type->is_open &&
           (type_is_array(type) || (type->kind == TYPE_NAMED && !(type->flags & (TYPE_ABSTRACT | TYPE_INTERFACE))));
}

static uint8_t table_traits(Type *type, bool is_constructed) {
    if (type->kind != TYPE_NAMED) return 0;
    return (type_can_cast(type, known_type(type->system, KNOWN_CRITICAL_FINALIZER_OBJECT))
                ? CILC_TRAIT_CRITICAL_FINALIZER
                : 0) |
           (is_constructed ? 0 : CILC_TRAIT_UNFORESEEN) | (type_is_delegate(type) ? CILC_TRAIT_DELEGATE : 0) |
           (type_is_array_interface(type) ? CILC_TRAIT_ARRAY_INTERFACE : 0) |
           (table_is_exact(type) ? CILC_TRAIT_SEALED : 0) |
           (type_is_enum(type) && type_has_attribute(type, "System.FlagsAttribute") ? CILC_TRAIT_FLAGS_ENUM : 0);
}

// Gives the number of entries that are not in the first place where they are looked for.
static uint32_t place_entries(const TableContents *contents, MapItem *places, uint32_t size) {
    uint32_t displaced = 0;
    memset(places, 0, size * sizeof *places);
    // Those that can have their own place take it first.
    for (int pass = 0; pass < 2; pass++) {
        EACH (item, contents->map) {
            uint32_t index = (uint32_t)(item->key / sizeof(CilcDispatchEntry)) & (size - 1);
            if (places[index].key == item->key || (pass == 0 && places[index].key)) continue;
            for (displaced += pass; places[index].key;) index = (index + 1) & (size - 1);
            places[index] = *item;
        }
    }
    return displaced;
}

// A displaced entry costs a call on every dispatch, so a small map grows until it has none.
static const Symbol *write_dispatch_map(ImageWriter *writer, Type *type, const TableContents *contents,
                                        uint32_t *mask) {
    bool is_new;
    const Symbol *symbol = name_part(writer, &is_new, "dispatch:%s", contents->map.count ? type_unique_name(type) : "");
    uint32_t size = 1;
    while (size < contents->map.count) size *= 2;
    uint32_t limit = size <= 16 ? size * 8 : size * 2;
    MapItem *places = ARENA_ARRAY(writer->arena, MapItem, limit);
    while (place_entries(contents, places, size) && size < limit) size *= 2;
    *mask = (size - 1) * sizeof(CilcDispatchEntry);
    if (!is_new) return symbol;
    Data data = new_data(writer, symbol, DATA_CONSTANT, size * sizeof(CilcDispatchEntry));
    for (uint32_t i = 0; i < size; i++) {
        ((CilcDispatchEntry *)data.bytes)[i].key = places[i].key;
        put_address(data, i * sizeof(CilcDispatchEntry) + offsetof(CilcDispatchEntry, code), places[i].code, 0);
    }
    return symbol;
}

static const Symbol *write_reference_runs(ImageWriter *writer, Type *type, OffsetList offsets) {
    uint32_t count = 1;
    for (uint32_t i = 1; i < offsets.count; i++) count += offsets.items[i] != offsets.items[i - 1] + sizeof(void *);
    const Symbol *symbol = name_part(writer, NULL, "references:%s", type_unique_name(type));
    CilcReferenceRuns *map =
        (CilcReferenceRuns *)new_data(writer, symbol, DATA_CONSTANT, sizeof *map + count * sizeof *map->runs).bytes;
    for (uint32_t i = 0; i < offsets.count; i++) {
        if (i == 0 || offsets.items[i] != offsets.items[i - 1] + sizeof(void *))
            map->runs[map->count++].first_word = offsets.items[i] / sizeof(void *);
        map->runs[map->count - 1].words++;
    }
    return symbol;
}

static void put_references(Data data, Type *type) {
    OffsetList offsets = table_references(type);
    if (offsets.count && offsets.items[offsets.count - 1] >= BITMAP_WORDS * sizeof(void *)) {
        put_address(data, offsetof(CilcMethodTable, references), write_reference_runs(data.writer, type, offsets), 0);
        return;
    }
    CilcReferenceMap bitmap = 1;
    EACH (offset, offsets) bitmap |= (CilcReferenceMap)2 << (*offset / sizeof(void *));
    ((CilcMethodTable *)data.bytes)->references = bitmap;
}

static void put_interfaces(Data data, Type *type, SymbolList listed) {
    ImageWriter *writer = data.writer;
    if (type_is_array(type)) type = known_type(type->system, KNOWN_ARRAY);
    ((CilcMethodTable *)data.bytes)->interface_count = (uint16_t)listed.count;
    if (!listed.count) return;
    bool is_new;
    const Symbol *symbol = name_part(writer, &is_new, "interfaces:%s", type_unique_name(type));
    if (is_new) write_list(writer, symbol, listed, false);
    put_address(data, offsetof(CilcMethodTable, interfaces), symbol, 0);
}

static void put_handle(Data data, size_t offset, Type *type) {
    const Symbol *state = symbol_of_type(data.writer->symbols, SYMBOL_TYPE_STATE, type);
    if (table_has_own_handle(type))
        put_address(data, offset, state, offsetof(CilcTypeRecord, state.table) + CILC_HANDLE_TAG);
    else
        put_table(data, offset, type);
}

static void put_nullable(Data data, Type *type, const Symbol *info) {
    ImageWriter *writer = data.writer;
    CilcMethodTable *table = (CilcMethodTable *)data.bytes;
    Data link =
        new_data(writer, name_part(writer, NULL, "argument:%s", type_unique_name(type)), DATA_CONSTANT, sizeof(void *));
    put_address(link, 0, info, offsetof(CilcTypeInfo, arguments));
    put_address(data, offsetof(CilcMethodTable, nullable_argument), link.object->symbol, 0);
    table->nullable_value_offset = field_offset(type_find_field(type, "value"));
    table->nullable_value_size = type_size(type_nullable_argument(type));
}

void write_method_table(ImageWriter *writer, const Symbol *symbol) {
    Type *type = symbol->type;
    TableContents contents = writer->client->contents_of(writer, type);
    bool is_unfinished = writer->is_open && !contents.is_constructed && type_can_have_objects(type);
    uint32_t slot_count = is_unfinished ? type_slots(type).count : contents.slots.count;
    Data data = new_data(writer, symbol, DATA_METHOD_TABLE, sizeof(CilcMethodTable) + slot_count * sizeof(void *));
    data.object->is_unfinished = is_unfinished;
    CilcMethodTable *table = (CilcMethodTable *)data.bytes;
    table->flags = table_flags(type);
    table->base_size = table_base_size(type);
    table->element_type = table_element_type(type);
    table->traits = table_traits(type, contents.is_constructed) | (is_unfinished ? CILC_TRAIT_MADE_AT_RUN_TIME : 0);

    const Symbol *info = write_type_info(writer, type, &contents);
    put_table(data, offsetof(CilcMethodTable, parent), table_parent(type));
    put_address(data, offsetof(CilcMethodTable, dispatch),
                write_dispatch_map(writer, type, &contents, &table->dispatch_mask), 0);
    put_address(data, offsetof(CilcMethodTable, state), symbol_of_type(writer->symbols, SYMBOL_TYPE_STATE, type),
                offsetof(CilcTypeRecord, state));
    put_address(data, offsetof(CilcMethodTable, info), info, 0);
    if (type_is_array(type)) put_handle(data, offsetof(CilcMethodTable, element), type->element);
    if (table_category(type) == CILC_TABLE_NULLABLE)
        put_nullable(data, type, info);
    else
        put_interfaces(data, type, contents.interfaces);
    put_references(data, type);
    put_address(data, offsetof(CilcMethodTable, cast_bits), contents.cast_bits, 0);
    for (uint32_t i = 0; i < contents.slots.count && i < slot_count; i++)
        put_address(data, offsetof(CilcMethodTable, slots) + i * sizeof(void *), contents.slots.items[i], 0);

    if (type->element && !writer->is_open) VEC_PUSH(writer->arena, writer->composite_types, symbol);
}

static bool overrides_stream_method(Type *type, const char *name) {
    Type *stream = known_type(type->system, KNOWN_STREAM);
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    Method *target = dispatch_resolve(type, type_find_method(stream, name), &ignored);
    return !target || target->owner != stream;
}

static uint32_t stream_flags(ImageWriter *writer, Type *type) {
    bool has_objects = writer->is_open ? type_can_have_objects(type) : writer->client->is_constructed(writer, type);
    if (!has_objects || !type_can_cast(type, known_type(type->system, KNOWN_STREAM))) return 0;
    bool reads = overrides_stream_method(type, "BeginRead") || overrides_stream_method(type, "EndRead");
    bool writes = overrides_stream_method(type, "BeginWrite") || overrides_stream_method(type, "EndWrite");
    return CILC_STREAM_CHECKED | (reads ? CILC_STREAM_OVERRIDES_READ : 0) | (writes ? CILC_STREAM_OVERRIDES_WRITE : 0);
}

void write_type_state(ImageWriter *writer, const Symbol *symbol) {
    Type *type = symbol->type;
    Data data = new_data(writer, symbol, DATA_OBJECT, sizeof(CilcTypeRecord));
    ((CilcTypeRecord *)data.bytes)->state.flags = stream_flags(writer, type);
    ((CilcTypeRecord *)data.bytes)->state.index = writer->client->index_of(writer, type);
    put_header(data, 0, known_type(type->system, KNOWN_RUNTIME_TYPE));
    put_handle(data, offsetof(CilcTypeRecord, object.handle), type);
    put_table(data, offsetof(CilcTypeRecord, state.table), type);
    put_address(data, offsetof(CilcTypeRecord, state.exposed), symbol, 0);
}
