// What the analysis found that each method table must hold.
#include "compiler/analysis/expand.h"
#include "compiler/image/image_builder.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/dispatch.h"

enum { OBJECT_SLOT_COUNT = 4 };

static const ImageSources *sources_of(ImageWriter *writer) {
    return &((ImageBuilder *)writer)->sources;
}

static bool is_constructed(ImageWriter *writer, Type *type) {
    return world_is_constructed(sources_of(writer)->world, type);
}

static void set_slot(ImageWriter *writer, TableContents *contents, uint32_t slot, const Symbol *code) {
    while (contents->slots.count <= slot) VEC_PUSH(writer->arena, contents->slots, NULL);
    contents->slots.items[slot] = code;
}

static void collect_dispatch(ImageWriter *writer, Type *type, TableContents *contents) {
    const World *world = sources_of(writer)->world;
    if (type_is_known(type, KNOWN_ARRAY)) set_slot(writer, contents, OBJECT_SLOT_COUNT - 1, NULL);
    VirtualEntries entries = world_virtual_entries(world, type);
    EACH (entry, entries) {
        if (!expand_keeps_dispatch(world, entry->method)) continue;
        int32_t slot = method_slot(entry->method);
        if (slot != NO_SLOT)
            set_slot(writer, contents, (uint32_t)slot, entry->target);
        else
            VEC_PUSH(writer->arena, contents->map, (MapItem){table_dispatch_key(entry->method), entry->target});
    }
    Method *invoke = type_is_delegate(type) ? type_find_method(type, "Invoke") : NULL;
    if (invoke)
        VEC_PUSH(
            writer->arena, contents->map,
            (MapItem){CILC_KEY_MULTICAST_THUNK, symbol_of_method(writer->symbols, SYMBOL_MULTICAST_THUNK, invoke)});
}

static SymbolList listed_interfaces(ImageWriter *writer, Type *type) {
    if (type_is_array(type)) type = known_type(type->system, KNOWN_ARRAY);
    SymbolList listed = {0};
    TypeList interfaces = type->kind == TYPE_NAMED ? type_interfaces(type) : (TypeList){0};
    EACH (interface, interfaces)
        if (world_has_table(sources_of(writer)->world, *interface))
            VEC_PUSH(writer->arena, listed, symbol_of_type(writer->symbols, SYMBOL_METHOD_TABLE, *interface));
    return listed;
}

static const Symbol *class_init_symbol(ImageWriter *writer, Type *type) {
    const World *world = sources_of(writer)->world;
    if (!world_runs_static_constructors_by_handle(world) || type->kind != TYPE_NAMED) return NULL;
    const Symbol *symbol = symbol_of_type(writer->symbols, SYMBOL_CLASS_INIT, type);
    return world_reaches(world, symbol) ? symbol : NULL;
}

static TableContents contents_of(ImageWriter *writer, Type *type) {
    TableContents contents = {.is_constructed = is_constructed(writer, type),
                              .interfaces = listed_interfaces(writer, type),
                              .class_init = class_init_symbol(writer, type)};
    // CoreLib can box any value type by its table, and the runtime copies System.Array's for new arrays.
    bool may_have_objects = (type_is_value_type(type) && !type->is_open) || type_is_known(type, KNOWN_ARRAY);
    if (contents.is_constructed || may_have_objects)
        contents.cast_bits = bytes_symbol(writer, world_cast_bits(sources_of(writer)->world, type));
    const Symbol *description = world_native_description(sources_of(writer)->world, type);
    if (description) VEC_PUSH(writer->arena, contents.map, (MapItem){CILC_KEY_NATIVE_TYPE, description});
    if (contents.is_constructed) {
        collect_dispatch(writer, type, &contents);
    } else if (may_have_objects) {
        // A call on an object that no analysis foresaw must at least fail by name.
        for (uint32_t slot = 0; slot < OBJECT_SLOT_COUNT; slot++)
            set_slot(writer, &contents, slot, import_helper(sources_of(writer)->importer, HELPER_THROW_NOT_COMPILED));
    }
    return contents;
}

static uint32_t index_of(ImageWriter *writer, Type *type) {
    return writer->is_open ? describe_type(&((ImageBuilder *)writer)->descriptions, type) : 0;
}

const WriterClient image_writer_client = {contents_of, is_constructed, index_of, NULL};
