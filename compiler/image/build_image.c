#include <stddef.h>

#include "compiler/image/writer.h"
#include "compiler/import/table_facts.h"
#include "metadata/types/layout.h"
#include "runtime/abi/metadata.h"

static void add_function(ImageWriter *writer, const Symbol *symbol) {
    IrFunction *function = writer->sources.function_of(writer->sources.context, symbol);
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

static void write_string(ImageWriter *writer, const Symbol *symbol) {
    Bytes text = symbol->bytes;
    Data data = new_data(writer, symbol, DATA_OBJECT, offsetof(CilcString, chars) + text.size + sizeof(uint16_t));
    CilcString *string = (CilcString *)data.bytes;
    put_header(data, 0, known_type(writer->sources.program->types, KNOWN_STRING));
    string->length = text.size / sizeof(uint16_t);
    memcpy(string->chars, text.data, text.size);
    VEC_PUSH(writer->arena, writer->strings, symbol);
}

static void write_text(ImageWriter *writer, const Symbol *symbol) {
    Data data = new_data(writer, symbol, DATA_CONSTANT, (size_t)symbol->bytes.size + 1);
    data.object->bytes = symbol->bytes.data;
    data.object->alignment = 1;
}

static void write_static(ImageWriter *writer, const Symbol *symbol) {
    Field *field = symbol->field;
    Type *type = field_type(field);
    DataObject *object = new_data(writer, symbol, type_has_references(type) ? DATA_ROOT : DATA_WRITABLE, 0).object;
    object->size = type_size(type);
    object->alignment = type_alignment(type);
    object->bytes = NULL;
    Bytes initial;
    if (!(field->flags & FIELD_HAS_RVA) || !field_data(field, &initial, &(Failure){.kind = FAILURE_NONE})) return;
    object->bytes = initial.data;
    // Spans of any element type point straight at it.
    if (object->alignment < sizeof(uint64_t)) object->alignment = sizeof(uint64_t);
    if (field->flags & FIELD_INIT_ONLY) {
        object->kind = DATA_CONSTANT;
        return;
    }
    WritableData all = assembly_writable_data(field->owner->assembly);
    if (all.first == field) object->size = all.bytes.size;
}

static void write_thread_static_offset(ImageWriter *writer, const Symbol *symbol) {
    Type *type = field_type(symbol->field);
    uint64_t offset = align_up(writer->thread_statics_size, type_alignment(type));
    writer->thread_statics_size = offset + type_size(type);
    memcpy(new_data(writer, symbol, DATA_CONSTANT, sizeof offset).bytes, &offset, sizeof offset);
}

static void write_class_init(ImageWriter *writer, const Symbol *symbol) {
    Data data = new_data(writer, symbol, DATA_WRITABLE, sizeof(CilcClassInit));
    Method *constructor = import_static_constructor(writer->sources.importer, symbol->type);
    put_address(data, offsetof(CilcClassInit, run), symbol_of_method(writer->symbols, SYMBOL_METHOD, constructor), 0);
    put_table(data, offsetof(CilcClassInit, table), symbol->type);
}

static bool write_evaluated(ImageWriter *writer, const Symbol *symbol) {
    const DataObject *contents = evaluator_contents(writer->sources.evaluator, symbol);
    if (!contents) return false;
    DataObject *object = new_data(writer, symbol, contents->kind, 0).object;
    *object = *contents;
    if (symbol->kind == SYMBOL_STATIC && !world_may_write(writer->sources.world, symbol)) object->kind = DATA_CONSTANT;
    EACH (relocation, contents->relocations) need_symbol(writer, relocation->target);
    return true;
}

static void define(ImageWriter *writer, const Symbol *symbol) {
    if (write_evaluated(writer, symbol)) return;
    switch (symbol->kind) {
    case SYMBOL_METHOD_TABLE: write_method_table(writer, symbol); break;
    case SYMBOL_TYPE_STATE: write_type_state(writer, symbol); break;
    case SYMBOL_CLASS_INIT: write_class_init(writer, symbol); break;
    case SYMBOL_SINGLETON:
        put_header(new_data(writer, symbol, DATA_OBJECT, cilc_object_size(table_base_size(symbol->type))), 0,
                   symbol->type);
        break;
    case SYMBOL_STRING: write_string(writer, symbol); break;
    case SYMBOL_TEXT: write_text(writer, symbol); break;
    case SYMBOL_STATIC: write_static(writer, symbol); break;
    case SYMBOL_THREAD_STATIC_OFFSET: write_thread_static_offset(writer, symbol); break;
    case SYMBOL_NATIVE_CELL: new_data(writer, symbol, DATA_WRITABLE, sizeof(void *)); break;
    case SYMBOL_MEMBER: new_data(writer, symbol, DATA_WRITABLE, sizeof(CilcMember)); break;
    default:
        if (symbol_is_code(symbol)) add_function(writer, symbol);
    }
}

// Depth first, so that a function lands near the first one that needs it.
static void define_pending(ImageWriter *writer) {
    while (writer->pending.count) define(writer, writer->pending.items[--writer->pending.count]);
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
static void finish_program(Data data) {
    ImageWriter *writer = data.writer;
    const ImporterOptions *options = writer->sources.program;
    CilcProgram *program = (CilcProgram *)data.bytes;
    program->thread_statics_size = writer->thread_statics_size;
    program->composite_type_count = writer->composite_types.count;
    program->assembly_count = writer->assemblies.count;
    program->setting_count = options->settings.count;
    program->cpu_level = options->cpu_level;
    put_address(data, offsetof(CilcProgram, composite_types),
                write_list(writer, name_part(writer, NULL, "program:types"), writer->composite_types, false), 0);
    put_address(data, offsetof(CilcProgram, assemblies),
                write_list(writer, name_part(writer, NULL, "program:assemblies"), writer->assemblies, false), 0);
    put_address(data, offsetof(CilcProgram, settings), write_settings(writer, options->settings), 0);
    if (map_get(&writer->needed, MAP_KEY(external(writer, "cilc_string_literal"), 0)))
        write_list(writer, name_part(writer, NULL, "cilc_string_literals"), writer->strings, true);
}

static Data begin_program(ImageWriter *writer) {
    static const size_t export_offsets[] = {
#define X(member, method, result, parameters) offsetof(CilcProgram, member),
        CILC_EXPORTS(X)
#undef X
    };
    TypeSystem *types = writer->sources.program->types;
    write_assembly(writer, writer->sources.program->entry_point->owner->assembly);
    Data data = new_data(writer, name_part(writer, NULL, "cilc_program"), DATA_CONSTANT, sizeof(CilcProgram));
    for (size_t i = 0; i < COUNT_OF(export_offsets); i++)
        put_address(data, export_offsets[i], world_exports(writer->sources.world)[i], 0);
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
    ImageWriter writer = {.sources = *sources, .arena = sources->arena, .symbols = sources->program->symbols};
    Data program = begin_program(&writer);
    if (sources->program->exports.count) write_exports(&writer, sources->program->exports);
    define_pending(&writer);
    finish_program(program);
    define_pending(&writer);
    writer.image.symbol_count = symbol_count(writer.symbols);
    return writer.image;
}
