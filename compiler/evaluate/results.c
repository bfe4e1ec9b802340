// Turns what a constructor left behind into data of the image, unless the collector would give the difference away: an
// object of the image never dies, and nor does anything that it refers to.
#include "compiler/evaluate/evaluation.h"
#include "compiler/import/table_facts.h"
#include "metadata/reader/image.h"
#include "metadata/types/layout.h"
#include "runtime/abi/object.h"

enum {
    WORD = sizeof(void *),
    MAX_IMAGE_BYTES = 64 << 10,
    MAX_ROOT_BYTES = 16 << 10, // Every collection scans these.
};

typedef struct {
    Evaluation *evaluation;
    VEC(Cell *) kept; // Statics and new objects.
    uint32_t bytes, root_bytes;
} Results;

static uint32_t length_of(const Cell *array) {
    return ((const CilcArray *)array->bytes)->length;
}

static void mark_references(bool *is_reference, Type *type, bool in_place, uint32_t start) {
    if (in_place && !type_is_value_type(type)) {
        is_reference[start / WORD] |= type_is_reference(type);
        return;
    }
    OffsetList offsets = type_reference_offsets(type);
    EACH (offset, offsets) is_reference[(start + *offset) / WORD] = true;
}

// For each word of the cell, whether its type says that it holds an object.
static const bool *find_references(Evaluation *evaluation, const Cell *cell) {
    bool *is_reference = ARENA_ARRAY(&evaluation->scratch, bool, cell->size / WORD + 1);
    Type *class = cell->class;
    if (!class) {
        mark_references(is_reference, field_type(cell->symbol->field), true, 0);
    } else if (!class->element) {
        mark_references(is_reference, class, false, sizeof(CilcObject));
    } else if (type_has_references(class->element)) {
        uint32_t start = table_base_size(class) - CILC_BASE_SIZE_BIAS;
        for (uint32_t i = 0; i < length_of(cell); i++)
            mark_references(is_reference, class->element, true, start + i * type_size(class->element));
    }
    return is_reference;
}

static Value word_at(const Cell *cell, uint32_t word) {
    return (Value){cell->targets[word], read_bits(cell->bytes + (size_t)word * WORD, IR_I64)};
}

static void check_word(Evaluation *evaluation, Value value, bool is_reference) {
    if (is_reference && (value.cell || value.bits)) class_of(evaluation, value);
    if (is_reference || !value.cell) return;
    const Symbol *symbol = value.cell->symbol;
    if (!symbol || symbol->kind == SYMBOL_OBJECT || value.bits != (int32_t)value.bits)
        give_up(evaluation, "keeps the address of a local or of an object that could move");
}

// An object is named after the static that first leads to it.
static void keep_object(Results *results, Cell *object, const Cell *holder) {
    Evaluation *evaluation = results->evaluation;
    Symbol name = {
        .kind = SYMBOL_OBJECT, .type = object->class, .field = holder->symbol->field, .index = results->kept.count};
    object->symbol = symbol_intern(evaluation->evaluator->symbols, name);
    VEC_PUSH(&evaluation->scratch, results->kept, object);
}

static DataObject *describe(Results *results, const Cell *cell) {
    Evaluation *evaluation = results->evaluation;
    Arena *arena = &evaluation->scratch;
    DataObject *data = ARENA_NEW(arena, DataObject);
    *data = (DataObject){.symbol = cell->symbol,
                         .kind = cell->class ? DATA_OBJECT : DATA_WRITABLE,
                         .size = cell->size,
                         .alignment = cell->class ? WORD : type_alignment(field_type(cell->symbol->field)),
                         .bytes = cell->bytes};
    if (cell->class) {
        const Symbol *table = address_of_table(evaluation, cell->class).cell->symbol;
        VEC_PUSH(arena, data->relocations, (Relocation){0, RELOCATION_HEADER, table, 0});
    }
    const bool *is_reference = find_references(evaluation, cell);
    for (uint32_t word = 0; word < cell->size / WORD; word++) {
        Value value = word_at(cell, word);
        if (is_reference[word]) data->kind = DATA_ROOT;
        check_word(evaluation, value, is_reference[word]);
        if (!value.cell) continue;
        if (!value.cell->symbol) keep_object(results, value.cell, cell);
        VEC_PUSH(arena, data->relocations,
                 (Relocation){word * WORD, RELOCATION_ADDRESS, value.cell->symbol, (int32_t)value.bits});
    }
    results->bytes += data->size;
    if (data->kind == DATA_ROOT && cell->class) results->root_bytes += data->size;
    if (results->bytes > MAX_IMAGE_BYTES || results->root_bytes > MAX_ROOT_BYTES)
        give_up(evaluation, "makes too much data");
    return data;
}

static void mark_permanent(Cell *cell) {
    if (!cell->is_own || cell->is_permanent) return;
    cell->is_permanent = true;
    for (uint32_t word = 0; word < cell->size / WORD; word++) {
        Cell *target = cell->targets[word];
        if (target && target->class && (!cell->class || is_immutable_in_object(cell->class, word * WORD, WORD)))
            mark_permanent(target);
    }
}

// A string leads nowhere, and nothing happens when it dies.
static bool can_hold_objects(Type *type) {
    if (!type_is_value_type(type)) return type_is_reference(type) && !type_is_known(type, KNOWN_STRING);
    FieldList fields = type_has_references(type) ? type_fields(type) : (FieldList){0};
    EACH (field, fields)
        if (!((*field)->flags & FIELD_STATIC) && can_hold_objects(field_type(*field))) return true;
    return false;
}

static bool can_be_given_objects(const Cell *object) {
    Type *class = object->class;
    if (class->element) return length_of(object) && can_hold_objects(class->element);
    for (Type *type = class; type && !type_is_delegate(class); type = type_parent(type)) {
        FieldList fields = type_fields(type);
        EACH (field, fields)
            if (!((*field)->flags & (FIELD_STATIC | FIELD_INIT_ONLY)) && can_hold_objects(field_type(*field)))
                return true;
    }
    return false;
}

static bool watches_lifetimes(Assembly *assembly) {
    static const char *const watchers[] = {"WeakReference",  "WeakReference`1", "GCHandle",
                                           "WeakGCHandle`1", "DependentHandle", "ConditionalWeakTable`2"};
    const Metadata *metadata = &assembly->image->metadata;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_TYPE_REF); row++)
        for (size_t i = 0; i < COUNT_OF(watchers); i++)
            if (strcmp(table_string(metadata, COLUMN_TYPE_REF_NAME, row), watchers[i]) == 0) return true;
    return false;
}

// The framework's own objects are its tables and caches, which it does not drop to let something die.
static void check_lifetimes(Results *results) {
    Evaluation *evaluation = results->evaluation;
    Assembly *assembly = evaluation->type->assembly;
    if (assembly->is_framework) return;
    EACH (cell, results->kept)
        if (!(*cell)->class && ((*cell)->symbol->field->flags & FIELD_INIT_ONLY)) mark_permanent(*cell);
    bool may_drop = false;
    EACH (cell, results->kept) {
        if (!(*cell)->class || (*cell)->is_permanent) continue;
        if (can_be_given_objects(*cell)) give_up(evaluation, "makes an object that could keep garbage alive");
        may_drop = true;
    }
    if (may_drop && watches_lifetimes(assembly)) give_up(evaluation, "makes an object whose death could be seen");
}

static void publish(Evaluator *evaluator, const DataObject *draft) {
    Arena *arena = &evaluator->arena;
    DataObject *data = arena_copy(arena, draft, sizeof *draft);
    data->bytes = arena_copy(arena, draft->bytes, draft->size);
    data->relocations.items =
        arena_copy(arena, draft->relocations.items, draft->relocations.count * sizeof(Relocation));
    data->relocations.capacity = data->relocations.count;
    map_put(arena, &evaluator->contents, MAP_KEY(data->symbol, 0), data);
}

void keep_results(Evaluation *evaluation) {
    Results results = {.evaluation = evaluation};
    FieldList fields = type_fields(evaluation->type);
    EACH (field, fields) {
        if (((*field)->flags & (FIELD_STATIC | FIELD_LITERAL | FIELD_HAS_RVA)) != FIELD_STATIC ||
            field_is_thread_static(*field))
            continue;
        const Symbol *symbol = symbol_of_field(evaluation->evaluator->symbols, SYMBOL_STATIC, *field);
        Cell *cell = address_of_symbol(evaluation, symbol, 0).cell;
        if (!cell->bytes) load_symbol(evaluation, cell);
        VEC_PUSH(&evaluation->scratch, results.kept, cell);
    }
    VEC(const DataObject *) drafts = {0};
    for (uint32_t i = 0; i < results.kept.count; i++)
        VEC_PUSH(&evaluation->scratch, drafts, describe(&results, results.kept.items[i]));
    check_lifetimes(&results);
    EACH (draft, drafts) publish(evaluation->evaluator, *draft);
}
