// The block of metadata, and the list of addresses that its directory points into: see runtime/abi/metadata.h.
#include <stddef.h>

#include "compiler/image/image_builder.h"
#include "compiler/import/table_facts.h"
#include "compiler/ir/lanes.h"
#include "metadata/types/survey.h"
#include "runtime/abi/metadata.h"

enum { FILE_ALIGNMENT = 16 };

typedef struct {
    ImageBuilder *builder;
    Arena *arena;
    VEC(CilcDirectoryEntry) entries;
    SymbolList addresses;
    Map listed;
} Directory;

// The JIT cannot link, so the image holds the address of every function that the IL in it could call directly.
static void need_externals(ImageBuilder *builder, Assembly *assembly) {
    MethodList methods = assembly_pinvokes(assembly, builder->writer.arena);
    EACH (method, methods) {
        const Symbol *symbol = symbol_of_method(builder->writer.symbols, SYMBOL_METHOD, *method);
        EACH_BLOCK (block, import_function(builder->sources.importer, symbol)) {
            EACH_INSTRUCTION (value, block) {
                const IrValue *callee = value->op == IR_CALL ? value->operands[0] : NULL;
                if (callee && callee->op == IR_SYMBOL && callee->symbol->kind == SYMBOL_EXTERNAL)
                    need_symbol(&builder->writer, callee->symbol);
            }
        }
    }
}

void need_open_world(ImageBuilder *builder) {
    const ImporterOptions *program = builder->sources.program;
    embed_open_references(program->types, builder->sources.framework);
    AssemblyList assemblies = type_system_assemblies(program->types);
    if (importer_has_jit(program))
        EACH (assembly, assemblies) need_externals(builder, *assembly);
    ReachedSymbols reached = world_reached(builder->sources.world);
    for (uint32_t i = reached.count; i-- > 0;) need_symbol(&builder->writer, reached.items[i]);
}

static void list_symbol(Directory *directory, const Symbol *symbol, const Symbol *address) {
    if (!map_add(directory->arena, &directory->listed, MAP_KEY(symbol, 0))) return;
    CilcDirectoryEntry entry = {.key = symbol_directory_key(symbol),
                                .address = directory->addresses.count,
                                .description = CILC_NO_DESCRIPTION,
                                .kind = symbol->kind,
                                .index = symbol->index};
    if (symbol_is_code(symbol) && symbol->method && !symbol->type)
        entry.description = describe_method(&directory->builder->descriptions, symbol->method);
    VEC_PUSH(directory->arena, directory->addresses, address);
    VEC_PUSH(directory->arena, directory->entries, entry);
}

// Listing a function keeps it even if every call to it is inlined. The JIT can compile a tiny one for itself.
static bool is_worth_listing(const ImageSources *sources, const IrFunction *function) {
    enum { TINY = 40 };
    if (!importer_has_jit(sources->program) || !world_is_only_called(sources->world, function->symbol)) return true;
    uint32_t size = 0;
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block)
            if (++size > TINY || ir_is_vector(value->type)) return true;
    }
    return false;
}

// A filter reads the frame of the code that it was compiled with.
static void list_functions(Directory *directory) {
    EACH (function, directory->builder->writer.image.functions)
        if ((*function)->symbol->kind != SYMBOL_FILTER && !((*function)->flags & IR_FUNCTION_DEFERRED) &&
            is_worth_listing(&directory->builder->sources, *function))
            list_symbol(directory, (*function)->symbol, (*function)->symbol);
}

// The loader makes a second copy of the rest where it needs one. It finds a type's state through its table.
static bool has_identity(const Symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_METHOD_TABLE:
    case SYMBOL_CLASS_INIT:
    case SYMBOL_SINGLETON:
    case SYMBOL_STRING:
    case SYMBOL_STATIC:
    case SYMBOL_THREAD_STATIC_OFFSET: return true;
    default: return false;
    }
}

static const Symbol *write_finished_initialization(ImageWriter *writer) {
    Data data = new_data(writer, name_part(writer, NULL, "program:initialized"), DATA_WRITABLE, sizeof(CilcClassInit));
    ((CilcClassInit *)data.bytes)->done = true;
    return data.object->symbol;
}

// A static constructor that ran at build time must not run again.
static void list_data(Directory *directory) {
    ImageWriter *writer = &directory->builder->writer;
    const Symbol *finished = write_finished_initialization(writer);
    EACH (object, writer->image.data) {
        const Symbol *symbol = (*object)->symbol;
        if (has_identity(symbol)) list_symbol(directory, symbol, symbol);
        if (symbol->kind == SYMBOL_STATIC && evaluator_contents(directory->builder->sources.evaluator, symbol))
            list_symbol(directory, symbol_of_type(writer->symbols, SYMBOL_CLASS_INIT, symbol->field->owner), finished);
    }
    EACH (written, writer->assemblies) list_symbol(directory, written->symbol, written->symbol);
    if (importer_has_jit(directory->builder->sources.program))
        EACH (external, directory->builder->externals) list_symbol(directory, *external, *external);
}

static void list_closed_types(Directory *directory, Assembly *assembly) {
    for (uint32_t i = 0; !assembly->is_framework && i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        if (!(type->flags & TYPE_SEALED) && world_is_closed_type(directory->builder->sources.world, type))
            VEC_PUSH(directory->arena, directory->entries,
                     (CilcDirectoryEntry){.key = closed_type_key(directory->builder->writer.symbols, type),
                                          .address = CILC_NO_ADDRESS,
                                          .description = CILC_NO_DESCRIPTION});
    }
}

static void list_virtual_calls(Directory *directory) {
    MethodList methods = world_virtual_calls(directory->builder->sources.world);
    EACH (method, methods)
        VEC_PUSH(directory->arena, directory->entries,
                 (CilcDirectoryEntry){.key = table_dispatch_key(*method),
                                      .address = CILC_NO_ADDRESS,
                                      .description = describe_method(&directory->builder->descriptions, *method)});
}

// It is laid out twice: first with no bytes, to learn its size.
typedef struct {
    uint8_t *bytes;
    uint64_t size;
} Block;

static CilcExtent append(Block *block, const void *items, uint32_t count, size_t item_size, uint32_t alignment) {
    uint64_t start = align_up(block->size, alignment);
    if (block->bytes && items && count) memcpy(block->bytes + start, items, count * item_size);
    block->size = start + count * item_size;
    return (CilcExtent){(uint32_t)start, count};
}

static CilcExtent append_directory(Block *block, const Directory *directory) {
    CilcExtent extent =
        append(block, NULL, directory->entries.count * 4 / 3 + 1, sizeof(CilcDirectoryEntry), sizeof(uint64_t));
    if (!block->bytes) return extent;
    CilcDirectoryEntry *places = (CilcDirectoryEntry *)(block->bytes + extent.start);
    EACH (entry, directory->entries) {
        uint64_t place = entry->key % extent.count;
        while (places[place].key) place = (place + 1) % extent.count;
        places[place] = *entry;
    }
    return extent;
}

static CilcExtent append_files(Block *block, EmbeddedFiles files) {
    CilcExtent extent = append(block, NULL, files.count, sizeof(CilcEmbeddedFile), sizeof(uint32_t));
    CilcEmbeddedFile *records = block->bytes ? (CilcEmbeddedFile *)(block->bytes + extent.start) : NULL;
    for (uint32_t i = 0; i < files.count; i++) {
        uint32_t name = append(block, files.items[i].name, (uint32_t)strlen(files.items[i].name) + 1, 1, 1).start;
        if (records) records[i] = (CilcEmbeddedFile){.name = name, .flags = files.items[i].flags};
    }
    for (uint32_t i = 0; i < files.count; i++) {
        CilcExtent contents =
            append(block, files.items[i].contents.data, files.items[i].contents.size, 1, FILE_ALIGNMENT);
        if (records) records[i].contents = contents;
    }
    return extent;
}

static void lay_out(Block *block, CilcMetadata header, const Directory *directory, EmbeddedFiles files) {
    const DescriptionWriter *descriptions = &directory->builder->descriptions;
    block->size = sizeof header;
    header.directory = append_directory(block, directory);
    header.words =
        append(block, descriptions->words.items, descriptions->words.count, sizeof(uint32_t), sizeof(uint32_t));
    header.types =
        append(block, descriptions->types.items, descriptions->types.count, sizeof(uint32_t), sizeof(uint32_t));
    header.files = append_files(block, files);
    if (block->bytes) memcpy(block->bytes, &header, sizeof header);
}

void write_metadata(ImageBuilder *builder) {
    ImageWriter *writer = &builder->writer;
    const ImporterOptions *program = builder->sources.program;
    Directory directory = {.builder = builder, .arena = writer->arena};
    list_functions(&directory);
    list_data(&directory);
    list_virtual_calls(&directory);
    AssemblyList assemblies = type_system_assemblies(program->types);
    EACH (assembly, assemblies) list_closed_types(&directory, *assembly);
    write_list(writer, name_part(writer, NULL, "cilc_addresses"), directory.addresses, false);
    writer->image.data.items[writer->image.data.count - 1]->is_directory = true;

    CilcMetadata header = {.overlay = assembly_position(program->overlay),
                           .entry_point = describe_method(&builder->descriptions, program->entry_point),
                           .vector_size = type_system_vector_size(program->types),
                           .thread_statics_used = (uint32_t)writer->thread_statics_size};
    EmbeddedFiles files = embed_files(program->types, builder->sources.framework, writer->arena);
    Block block = {0};
    lay_out(&block, header, &directory, files);
    block.bytes = arena_allocate(writer->arena, block.size);
    lay_out(&block, header, &directory, files);
    writer->image.metadata = (Bytes){block.bytes, (uint32_t)block.size};
}
