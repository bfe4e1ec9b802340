#include "compiler/profile/instrument.h"

#include "compiler/ir/builder.h"
#include "runtime/abi/profile.h"
#include "runtime/abi/program.h"

static const Symbol *part(Instrumenter *instrumenter, const char *kind, const char *name) {
    return symbol_of_text(instrumenter->symbols, SYMBOL_IMAGE_PART,
                          arena_printf(instrumenter->arena, "profile:%s:%s", kind, name));
}

static const Symbol *descriptor(Instrumenter *instrumenter) {
    return part(instrumenter, "table", "all");
}

static void call_runtime(Instrumenter *instrumenter, IrBuilder *builder, const char *name, uint32_t count,
                         IrValue *const *arguments) {
    ir_call_symbol(builder, symbol_of_text(instrumenter->symbols, SYMBOL_EXTERNAL, name), IR_VOID, IR_NO_UNWIND, count,
                   arguments);
}

static void increment(IrBuilder *builder, IrValue *counter) {
    IrAddress address = ir_at(counter, 0, ALIAS_RUNTIME);
    ir_store(builder, IR_I64, address, ir_binary_constant(builder, IR_ADD, ir_load(builder, IR_I64, address), 1));
}

// Indexing by the target that will be taken leaves the control flow as it is.
static void count_choice(IrBuilder *builder, const IrValue *choice, IrValue *counters) {
    IrValue *subject = choice->operands[0], *last = ir_constant(builder, IR_I32, choice->target_count - 1);
    IrValue *index = choice->op == IR_BRANCH
                         ? ir_compare_constant(builder, IR_EQ, subject, 0)
                         : ir_select(builder, ir_compare(builder, IR_ULT, subject, last), subject, last);
    increment(builder, ir_element(builder, counters, index, sizeof(uint64_t)));
}

static void count_call(Instrumenter *instrumenter, IrBuilder *builder, const IrValue *target, IrValue *site) {
    IrValue *subject = target->operands[0];
    if (target->op == IR_VIRTUAL_TARGET) {
        subject = ir_load_table(builder, subject);
    } else {
        Receivers bound = world_bound_functions(instrumenter->world, target->class_type, subject->offset);
        EACH (function, bound)
            map_add(instrumenter->arena, &instrumenter->delegate_targets, MAP_KEY(function->target, 0));
    }
    call_runtime(instrumenter, builder, "cilc_profile_call", IR_LIST(site, subject));
}

static void count_entry(Instrumenter *instrumenter, IrBuilder *builder, const Symbol *counters) {
    size_t run_main = offsetof(CilcProgram, run_main) / sizeof(void *);
    const Symbol *symbol = builder->function->symbol; // A library starts in a native entry.
    if (symbol == world_exports(instrumenter->world)[run_main] || symbol->kind == SYMBOL_NATIVE_ENTRY)
        call_runtime(instrumenter, builder, "cilc_profile_start",
                     IR_LIST(ir_symbol(builder, IR_PTR, descriptor(instrumenter), 0)));
    increment(builder, ir_symbol(builder, IR_PTR, counters, 0));
}

void instrument_function(Instrumenter *instrumenter, IrFunction *function) {
    CountedFunction counted = {function->symbol, part(instrumenter, "counters", function->symbol->name),
                               shape_of_function(function, instrumenter->arena)};
    VEC_PUSH(instrumenter->arena, instrumenter->functions, counted);
    IrBuilder builder = {.arena = instrumenter->arena, .function = function};
    int32_t next_count = sizeof(uint64_t), next_site = (int32_t)(counted.shape.count_count * sizeof(uint64_t));
    EACH_BLOCK (block, function) {
        IrValue *first = block->first;
        block->first = block->last = NULL;
        builder.block = block;
        for (IrValue *value = first, *next; value; value = next) {
            next = value->next;
            builder.method = value->method;
            builder.il_offset = value->il_offset;
            if (block == function->blocks && value == first) count_entry(instrumenter, &builder, counted.counters);
            if (is_counted_choice(value)) {
                count_choice(&builder, value, ir_symbol(&builder, IR_PTR, counted.counters, next_count));
                next_count += (int32_t)(value->target_count * sizeof(uint64_t));
            } else if (is_counted_call(value)) {
                count_call(instrumenter, &builder, value->operands[0],
                           ir_symbol(&builder, IR_PTR, counted.counters, next_site));
                next_site += sizeof(CilcProfileSite);
            }
            ir_append(&builder, value);
        }
    }
}

typedef struct {
    Instrumenter *instrumenter;
    ProgramImage *image;
    Arena *arena;
    DataObject *text; // All names, one after another.
    VEC(uint8_t) letters;
} TableWriter;

static DataObject *define(TableWriter *writer, const Symbol *symbol, DataKind kind, size_t size, const void *bytes) {
    DataObject *object = ARENA_NEW(writer->arena, DataObject);
    *object = (DataObject){
        .symbol = symbol, .kind = kind, .size = (uint32_t)size, .alignment = sizeof(void *), .bytes = bytes};
    VEC_PUSH(writer->arena, writer->image->data, object);
    return object;
}

static void point(TableWriter *writer, DataObject *object, size_t offset, const Symbol *target, uint32_t addend) {
    VEC_PUSH(writer->arena, object->relocations,
             (Relocation){(uint32_t)offset, RELOCATION_ADDRESS, target, (int32_t)addend});
}

static void point_to_name(TableWriter *writer, DataObject *object, size_t offset, const Symbol *named) {
    point(writer, object, offset, writer->text->symbol, writer->letters.count);
    for (const char *letter = name_in_profile(named, writer->arena); *letter; letter++)
        VEC_PUSH(writer->arena, writer->letters, (uint8_t)*letter);
    VEC_PUSH(writer->arena, writer->letters, 0);
}

static DataObject *write_functions(TableWriter *writer) {
    Instrumenter *instrumenter = writer->instrumenter;
    uint32_t count = instrumenter->functions.count;
    CilcProfiledFunction *rows = ARENA_ARRAY(writer->arena, CilcProfiledFunction, count);
    DataObject *table =
        define(writer, part(instrumenter, "table", "functions"), DATA_CONSTANT, count * sizeof *rows, rows);
    for (uint32_t i = 0; i < count; i++) {
        const CountedFunction *function = &instrumenter->functions.items[i];
        FunctionShape shape = function->shape;
        rows[i] = (CilcProfiledFunction){
            .checksum = shape.checksum, .count_count = shape.count_count, .site_count = shape.site_count};
        define(writer, function->counters, DATA_WRITABLE,
               shape.count_count * sizeof(uint64_t) + shape.site_count * sizeof(CilcProfileSite), NULL);
        point_to_name(writer, table, i * sizeof *rows + offsetof(CilcProfiledFunction, name), function->symbol);
        point(writer, table, i * sizeof *rows + offsetof(CilcProfiledFunction, counts), function->counters, 0);
    }
    return table;
}

static void add_name(TableWriter *writer, DataObject *table, const Symbol *target) {
    point(writer, table, table->size + offsetof(CilcProfileName, target), target, 0);
    point_to_name(writer, table, table->size + offsetof(CilcProfileName, name), target);
    table->size += sizeof(CilcProfileName);
}

static DataObject *write_names(TableWriter *writer) {
    DataObject *table = define(writer, part(writer->instrumenter, "table", "names"), DATA_CONSTANT, 0, NULL);
    EACH (object, writer->image->data)
        if ((*object)->kind == DATA_METHOD_TABLE) add_name(writer, table, (*object)->symbol);
    EACH (function, writer->image->functions)
        if (map_get(&writer->instrumenter->delegate_targets, MAP_KEY((*function)->symbol, 0)))
            add_name(writer, table, (*function)->symbol);
    return table;
}

void instrument_image(Instrumenter *instrumenter, ProgramImage *image) {
    TableWriter writer = {.instrumenter = instrumenter, .image = image, .arena = instrumenter->arena};
    writer.text = define(&writer, part(instrumenter, "table", "text"), DATA_CONSTANT, 0, NULL);
    const DataObject *functions = write_functions(&writer), *names = write_names(&writer);
    writer.text->bytes = writer.letters.items;
    writer.text->size = writer.letters.count;

    CilcProfile profile = {.function_count = instrumenter->functions.count,
                           .name_count = names->size / sizeof(CilcProfileName)};
    DataObject *object = define(&writer, descriptor(instrumenter), DATA_CONSTANT, sizeof profile,
                                arena_copy(writer.arena, &profile, sizeof profile));
    point(&writer, object, offsetof(CilcProfile, functions), functions->symbol, 0);
    point(&writer, object, offsetof(CilcProfile, names), names->symbol, 0);
    if (instrumenter->has_jit)
        point(&writer, object, offsetof(CilcProfile, list_run_time_methods),
              symbol_of_text(instrumenter->symbols, SYMBOL_EXTERNAL, "cilc_jit_list_methods"), 0);
    image->symbol_count = symbol_count(instrumenter->symbols);
}
