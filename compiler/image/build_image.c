#include <stddef.h>

#include "compiler/image/image_builder.h"

// The room in each thread's block for the thread statics that the loader makes.
enum { SPARE_THREAD_STATICS = 32 << 10 };

static void add_function(ImageBuilder *builder, const Symbol *symbol) {
    ImageWriter *writer = &builder->writer;
    IrFunction *function = builder->sources.function_of(builder->sources.context, symbol);
    VEC_PUSH(writer->arena, writer->image.functions, function);
    EACH (region, function->regions)
        if ((*region)->selector) need_symbol(writer, (*region)->selector);
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) {
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (value->operands[i]->op == IR_SYMBOL) need_symbol(writer, value->operands[i]->symbol);
        }
    }
}

static bool write_evaluated(ImageBuilder *builder, const Symbol *symbol) {
    ImageWriter *writer = &builder->writer;
    const DataObject *contents = evaluator_contents(builder->sources.evaluator, symbol);
    if (!contents) return false;
    DataObject *object = new_data(writer, symbol, contents->kind, 0).object;
    *object = *contents;
    if (symbol->kind == SYMBOL_STATIC && !world_may_write(builder->sources.world, symbol)) object->kind = DATA_CONSTANT;
    EACH (relocation, contents->relocations) need_symbol(writer, relocation->target);
    return true;
}

static void write_member(ImageBuilder *builder, const Symbol *symbol) {
    CilcMember *member = (CilcMember *)new_data(&builder->writer, symbol, DATA_WRITABLE, sizeof *member).bytes;
    member->is_field = symbol->field != NULL;
    member->description = symbol->field ? describe_field(&builder->descriptions, symbol->field)
                                        : describe_method(&builder->descriptions, symbol->method);
}

static void define(ImageBuilder *builder, const Symbol *symbol) {
    if (symbol_is_code(symbol))
        add_function(builder, symbol);
    else if (symbol->kind == SYMBOL_EXTERNAL)
        VEC_PUSH(builder->writer.arena, builder->externals, symbol);
    else if (symbol->kind == SYMBOL_MEMBER)
        write_member(builder, symbol);
    else if (!write_evaluated(builder, symbol))
        write_symbol_data(&builder->writer, symbol);
}

// Depth first, so that a function lands near the first one that needs it.
static void define_pending(ImageBuilder *builder) {
    ImageWriter *writer = &builder->writer;
    while (writer->pending.count) define(builder, writer->pending.items[--writer->pending.count]);
}

static const Symbol *write_settings(ImageWriter *writer, Settings settings) {
    Data data = new_data(writer, name_part(writer, NULL, "program:settings"), DATA_CONSTANT,
                         settings.count * sizeof(CilcSetting));
    for (uint32_t i = 0; i < settings.count; i++) {
        put_text(data, i * sizeof(CilcSetting) + offsetof(CilcSetting, key), settings.items[i].key);
        put_text(data, i * sizeof(CilcSetting) + offsetof(CilcSetting, value), settings.items[i].value);
    }
    return data.object->symbol;
}

static const Symbol *external(ImageWriter *writer, const char *name) {
    return symbol_of_text(writer->symbols, SYMBOL_EXTERNAL, name);
}

// The lists are complete only once everything else is defined.
static void finish_program(ImageBuilder *builder, Data data) {
    ImageWriter *writer = data.writer;
    const ImporterOptions *options = builder->sources.program;
    CilcProgram *program = (CilcProgram *)data.bytes;
    program->thread_statics_size = writer->thread_statics_size + (writer->is_open ? SPARE_THREAD_STATICS : 0);
    program->composite_type_count = writer->composite_types.count;
    program->assembly_count = writer->assemblies.count;
    program->setting_count = options->settings.count;
    program->cpu_level = writer->image.cpu_level = options->cpu_level;
    SymbolList assemblies = {0};
    EACH (written, writer->assemblies) VEC_PUSH(writer->arena, assemblies, written->symbol);
    put_address(data, offsetof(CilcProgram, composite_types),
                write_list(writer, name_part(writer, NULL, "program:types"), writer->composite_types, false), 0);
    put_address(data, offsetof(CilcProgram, assemblies),
                write_list(writer, name_part(writer, NULL, "program:assemblies"), assemblies, false), 0);
    put_address(data, offsetof(CilcProgram, settings), write_settings(writer, options->settings), 0);
    if (writer->is_open) put_address(data, offsetof(CilcProgram, loader), external(writer, "cilc_loader_hooks"), 0);
    if (importer_has_jit(options)) put_address(data, offsetof(CilcProgram, jit), external(writer, "cilc_jit"), 0);
    if (map_get(&writer->needed, MAP_KEY(external(writer, "cilc_string_literal"), 0)))
        write_list(writer, name_part(writer, NULL, "cilc_string_literals"), writer->strings, true);
}

static Data begin_program(ImageBuilder *builder) {
    ImageWriter *writer = &builder->writer;
    static const size_t export_offsets[] = {
#define X(member, method, result, parameters) offsetof(CilcProgram, member),
        CILC_EXPORTS(X)
#undef X
    };
    TypeSystem *types = builder->sources.program->types;
    write_assembly(writer, builder->sources.program->entry_point->owner->assembly);
    Data data = new_data(writer, name_part(writer, NULL, "cilc_program"), DATA_CONSTANT, sizeof(CilcProgram));
    for (size_t i = 0; i < COUNT_OF(export_offsets); i++)
        put_address(data, export_offsets[i], world_exports(builder->sources.world)[i], 0);
    put_address(data, offsetof(CilcProgram, static_roots), external(writer, "cilc_static_roots"), 0);
    put_address(data, offsetof(CilcProgram, static_roots_end), external(writer, "cilc_static_roots_end"), 0);
    put_table(data, offsetof(CilcProgram, string_table), known_type(types, KNOWN_STRING));
    put_table(data, offsetof(CilcProgram, runtime_type_table), known_type(types, KNOWN_RUNTIME_TYPE));
    put_table(data, offsetof(CilcProgram, array_table), known_type(types, KNOWN_ARRAY));
    return data;
}

// A library's stubs jump through this list.
static void write_exports(ImageWriter *writer, MethodList exports) {
    SymbolList entries = {0};
    EACH (method, exports)
        VEC_PUSH(writer->arena, entries, symbol_of_method(writer->symbols, SYMBOL_NATIVE_ENTRY, *method));
    write_list(writer, name_part(writer, NULL, "cilc_exported_entries"), entries, false);
    writer->image.is_library = true;
}

ProgramImage build_image(const ImageSources *sources) {
    ImageBuilder builder = {.writer = {.client = &image_writer_client,
                                       .arena = sources->arena,
                                       .types = sources->program->types,
                                       .symbols = sources->program->symbols,
                                       .is_open = world_is_open(sources->world)},
                            .sources = *sources,
                            .descriptions.arena = sources->arena};
    Data program = begin_program(&builder);
    if (sources->program->exports.count) write_exports(&builder.writer, sources->program->exports);
    define_pending(&builder);
    if (builder.writer.is_open) need_open_world(&builder);
    define_pending(&builder);
    finish_program(&builder, program);
    define_pending(&builder);
    if (builder.writer.is_open) write_metadata(&builder);
    builder.writer.image.symbol_count = symbol_count(builder.writer.symbols);
    return builder.writer.image;
}
