// composite.c: a hash set of method tables, filled from the image when it is first needed. A program without
// metadata has no type system, so its arrays and pointers are made from their elements' tables alone.
#include "runtime/types/composite.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/abi/program.h"
#include "runtime/fatal.h"
#include "runtime/types/table.h"

enum {
    MAX_MADE_TYPES = 1 << 13,
    OBJECT_SLOT_COUNT = 4, // Finalize, ToString, Equals and GetHashCode. Array adds none that is called by slot.
};

// The first two end in flexible members, so only their room can be declared.
typedef struct {
    _Alignas(CilcMethodTable) char table[sizeof(CilcMethodTable) + OBJECT_SLOT_COUNT * sizeof(void *)];
    _Alignas(CilcTypeInfo) char info[sizeof(CilcTypeInfo) + sizeof(void *)];
    CilcTypeRecord record;
} MadeType;

// In the executable's own zeroed data, because an object's header must be able to reach its table.
static MadeType made_types[MAX_MADE_TYPES];
static size_t made_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const CilcMethodTable **set;
static size_t set_size;

static uint32_t rank_of(const CilcMethodTable *table) {
    return table->element_type == ELEMENT_ARRAY ? table_rank(table) : 0;
}

// Where the type is, or where it belongs.
static const CilcMethodTable **probe(ElementType kind, const CilcMethodTable *element, uint32_t rank) {
    size_t index = (((uintptr_t)element + kind) * 0x9E3779B97F4A7C15U >> 32) % set_size;
    while (set[index] && (set[index]->element_type != kind || set[index]->info->arguments[0] != element ||
                          rank_of(set[index]) != rank))
        index = (index + 1) % set_size;
    return &set[index];
}

// The set is never more than half full, so it need not grow.
static void fill_set(void) {
    set_size = 2 * (cilc_program.composite_type_count + MAX_MADE_TYPES);
    set = (const CilcMethodTable **)calloc(set_size, sizeof *set);
    if (!set) cilc_fatal("Out of memory.");
    for (uint64_t i = 0; i < cilc_program.composite_type_count; i++) {
        const CilcMethodTable *table = cilc_program.composite_types[i];
        *probe((ElementType)table->element_type, table->info->arguments[0], rank_of(table)) = table;
    }
}

static void lay_out_array(CilcMethodTable *table, const CilcMethodTable *element, uint32_t rank) {
    const CilcMethodTable *model = cilc_program.array_table;
    table->flags |= CILC_TABLE_HAS_COMPONENT_SIZE | (rank ? CILC_TABLE_ARRAY : CILC_TABLE_VECTOR);
    table->flags |= element->info->value_size;
    table->base_size = CILC_MINIMUM_BASE_SIZE + rank * TABLE_BYTES_PER_DIMENSION;
    table->parent = model;
    table->element = element->state->exposed->handle;
    table->interfaces = model->interfaces;
    table->interface_count = model->interface_count;
    table->traits = CILC_TRAIT_MADE_AT_RUN_TIME;
    table->cast_bits = model->cast_bits;
    table->dispatch = model->dispatch;
    table->dispatch_mask = model->dispatch_mask;
    for (int i = 0; i < OBJECT_SLOT_COUNT; i++) table->slots[i] = model->slots[i];

    ElementType code = element->element_type;
    bool is_reference = code == ELEMENT_CLASS || code == ELEMENT_STRING || code == ELEMENT_OBJECT ||
                        code == ELEMENT_SZARRAY || code == ELEMENT_ARRAY;
    if (is_reference || (element->flags & CILC_TABLE_HAS_REFERENCES)) {
        table->flags |= CILC_TABLE_HAS_REFERENCES;
        table->references = is_reference ? CILC_ONE_REFERENCE : element->references;
    }
}

static const CilcMethodTable *make_type(ElementType kind, const CilcMethodTable *element, uint32_t rank) {
    static const CilcDispatchEntry no_methods;
    if (made_count == MAX_MADE_TYPES) cilc_fatal("More than %d array and pointer types were made.", MAX_MADE_TYPES);
    MadeType *made = &made_types[made_count++];
    CilcMethodTable *table = (CilcMethodTable *)made->table;
    CilcTypeInfo *info = (CilcTypeInfo *)made->info;
    if ((uintptr_t)table - (uintptr_t)cilc_type_base > UINT32_MAX) cilc_fatal("New types are out of a header's reach.");

    bool is_array = kind == ELEMENT_SZARRAY || kind == ELEMENT_ARRAY;
    bool is_variable = element->element_type == ELEMENT_VAR || element->element_type == ELEMENT_MVAR;
    table->flags = is_variable ? CILC_TABLE_OPEN : element->flags & CILC_TABLE_OPEN;
    table->element_type = (uint8_t)kind;
    table->dispatch = &no_methods;
    table->state = &made->record.state;
    table->info = info;
    if (is_array) lay_out_array(table, element, rank);

    info->value_size = sizeof(void *);
    info->argument_count = 1;
    info->arguments[0] = element;

    CilcTypeRecord *record = &made->record;
    record->state = (CilcTypeState){.table = table, .exposed = &record->object};
    record->object.object.table = cilc_header_of(cilc_program.runtime_type_table);
    record->object.handle = is_array ? (uintptr_t)table : (uintptr_t)&record->state.table + CILC_HANDLE_TAG;
    return table;
}

const CilcMethodTable *cilc_composite_type(ElementType kind, const CilcMethodTable *element, uint32_t rank) {
    if (cilc_program.loader) return cilc_program.loader->composite_type(kind, element, rank);
    pthread_mutex_lock(&lock);
    if (!set) fill_set();
    const CilcMethodTable **slot = probe(kind, element, rank);
    if (!*slot) *slot = make_type(kind, element, rank);
    const CilcMethodTable *table = *slot;
    pthread_mutex_unlock(&lock);
    return table;
}
