#include "tests/unit/runtime/image.h"

#include "runtime/abi/trace.h"
#include "runtime/threads/mutator.h"
#include "runtime/threads/thread.h"

enum { TABLE_ROOM = 128, INFO_ROOM = 64 };

// No table may be at the base itself.
_Alignas(8) char image_tables[TYPE_COUNT + 1][TABLE_ROOM] __asm__("image_tables");
__asm__(".globl cilc_type_base\n.hidden cilc_type_base\n.set cilc_type_base, image_tables");

static _Alignas(8) char infos[TYPE_COUNT][INFO_ROOM];
static CilcTypeRecord records[TYPE_COUNT];
static const CilcMethodTable *interfaces[TYPE_COUNT];

#define TABLE(type) ((CilcMethodTable *)image_tables[(type) + 1])

// With these two defined here, the tests link none of the collector.
_Thread_local CilcThreadBlock cilc_thread;
_Thread_local Mutator cilc_mutator;
_Thread_local int32_t image_thread_id = 1;

void cilc_enter_native(void) {}

void cilc_leave_native(void) {}

int32_t cilc_current_thread_id(void) {
    return image_thread_id;
}

void (*image_on_missing_dispatch)(const CilcMethodTable *table);

static void missing_dispatch(const CilcMethodTable *table) {
    image_on_missing_dispatch(table);
}

static int32_t run_filter(const void *filter, CilcObject *exception, void *frame) {
    return ((int32_t (*)(CilcObject *, void *))filter)(exception, frame);
}

static const CilcMethodTable *const composite_types[] = {TABLE(DOG_VECTOR)};

const CilcProgram cilc_program = {
    .throw_missing_dispatch = missing_dispatch,
    .run_filter = run_filter,
    .runtime_type_table = TABLE(RUNTIME_TYPE),
    .array_table = TABLE(ARRAY),
    .composite_types = composite_types,
    .composite_type_count = sizeof composite_types / sizeof *composite_types,
};

// All of the code section is Inner, at line 7 of a file, inlined in the hidden method Outer.
typedef struct {
    CilcTraceTable table;
    uint8_t cells[CILC_TRACE_COLUMN_COUNT][3], spellings[8];
    char words[32];
} TraceImage;

#define AT(member) offsetof(TraceImage, member)
#define COLUMN(n) {AT(cells[n]), 8}
const TraceImage trace_image __asm__("cilc_trace_table") = {
    .table = {.range_count = 1,
              .words = AT(words),
              .spellings = AT(spellings),
              .text_size = 12,
              .columns = {COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3), COLUMN(4), COLUMN(5), COLUMN(6), COLUMN(7),
                          COLUMN(8), COLUMN(9), COLUMN(10)}},
    .cells = {[CILC_RANGE_FRAME] = {1},
              [CILC_FRAME_METHOD] = {0, 0, 1},
              [CILC_FRAME_CALLER] = {0, 2, CILC_NO_FRAME},
              [CILC_FRAME_LINE] = {0, 7, 0},
              [CILC_METHOD_SPELLING] = {1, 4},
              [CILC_METHOD_TEXT] = {0, 6},
              [CILC_METHOD_FILE] = {13, 0},
              [CILC_METHOD_FLAGS] = {0, CILC_TRACE_HIDDEN}},
    .spellings = {0, 1, 9, 0, 5, 9, 0},
    .words = "\0Inn\0Out\0er\0\0a.cs",
};

CilcMethodTable *table_of(TestType type) {
    return TABLE(type);
}

static CilcTypeInfo *info_of(TestType type) {
    return (CilcTypeInfo *)infos[type];
}

static void define(TestType type, ElementType code, uint32_t flags, const CilcMethodTable *parent, uint32_t size) {
    static const CilcDispatchEntry no_methods;
    *TABLE(type) = (CilcMethodTable){
        .flags = flags,
        .base_size = CILC_MINIMUM_BASE_SIZE,
        .element_type = (uint8_t)code,
        .parent = parent,
        .dispatch = &no_methods,
        .state = &records[type].state,
        .info = info_of(type),
        .interfaces = parent ? parent->interfaces : NULL,
        .interface_count = parent ? parent->interface_count : 0,
    };
    info_of(type)->value_size = size;
    records[type].object.handle = (uintptr_t)TABLE(type);
    records[type].state.exposed = &records[type].object;
}

static void define_class(TestType type, TestType parent) {
    define(type, ELEMENT_CLASS, CILC_TABLE_CLASS, TABLE(parent), 8);
}

static void implement(TestType type, TestType interface) {
    interfaces[type] = TABLE(interface);
    TABLE(type)->interfaces = &interfaces[type];
    TABLE(type)->interface_count = 1;
}

static void set_argument(TestType type, TestType argument) {
    info_of(type)->argument_count = 1;
    info_of(type)->arguments[0] = TABLE(argument);
}

static void define_sequence(TestType type, TestType argument) {
    static const uint8_t covariant = 1;
    static const CilcTypeDefinition sequence = {.variance = &covariant, .arity = 1};
    define(type, ELEMENT_CLASS, CILC_TABLE_INTERFACE | CILC_TABLE_INSTANTIATION | CILC_TABLE_HAS_VARIANCE, NULL, 8);
    TABLE(type)->traits = CILC_TRAIT_ARRAY_INTERFACE;
    info_of(type)->definition = &sequence;
    info_of(type)->generic_definition = TABLE(SEQUENCE);
    set_argument(type, argument);
}

void image_load(void) {
    define(OBJECT, ELEMENT_CLASS, CILC_TABLE_CLASS, NULL, 8);
    define_class(RUNTIME_TYPE, OBJECT);
    define_class(VALUE_TYPE, OBJECT);
    define(INT32, ELEMENT_I4, CILC_TABLE_PRIMITIVE, TABLE(VALUE_TYPE), 4);
    define(UINT32, ELEMENT_U4, CILC_TABLE_PRIMITIVE, TABLE(VALUE_TYPE), 4);
    define(PAIR, ELEMENT_VALUETYPE, CILC_TABLE_STRUCT | CILC_TABLE_HAS_REFERENCES, TABLE(VALUE_TYPE), 16);
    TABLE(PAIR)->references = 0x5;

    define(PET, ELEMENT_CLASS, CILC_TABLE_INTERFACE, NULL, 8);
    define_class(ANIMAL, OBJECT);
    define_class(CAT, ANIMAL);
    define_class(DOG, ANIMAL);
    implement(DOG, PET);
    define_class(PUPPY, DOG);

    define(COLLECTION, ELEMENT_CLASS, CILC_TABLE_INTERFACE, NULL, 8);
    define_class(ARRAY, OBJECT);
    implement(ARRAY, COLLECTION);
    define(DOG_VECTOR, ELEMENT_SZARRAY, CILC_TABLE_HAS_COMPONENT_SIZE | CILC_TABLE_VECTOR | 8, TABLE(ARRAY), 8);
    set_argument(DOG_VECTOR, DOG);

    define(SEQUENCE, ELEMENT_CLASS, CILC_TABLE_INTERFACE | CILC_TABLE_GENERIC_DEFINITION, NULL, 8);
    define_sequence(SEQUENCE_OF_ANIMAL, ANIMAL);
    define_sequence(SEQUENCE_OF_DOG, DOG);
    define_class(KENNEL, OBJECT);
    implement(KENNEL, SEQUENCE_OF_DOG);
}
