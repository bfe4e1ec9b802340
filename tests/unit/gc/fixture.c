#include "tests/unit/gc/fixture.h"

#include "runtime/abi/program.h"
#include "runtime/exceptions/report.h"
#include "runtime/gc/collect.h"
#include "runtime/threads/park.h"
#include "runtime/threads/thread.h"

enum { TABLE_SPACING = 128, ARRAY_BASE_SIZE = 24 };

// The first place stays empty, because no header is 0.
_Alignas(16) char test_tables[(TYPE_COUNT + 1) * TABLE_SPACING];
__asm__(".globl cilc_type_base\n.hidden cilc_type_base\n.set cilc_type_base, test_tables");

void *static_roots[STATIC_ROOT_COUNT];
void (*on_finalize)(Node *node);
_Thread_local jmp_buf catcher;

static void throw_out_of_memory(void) {
    longjmp(catcher, THROWN_OUT_OF_MEMORY);
}

static void throw_overflow(void) {
    longjmp(catcher, THROWN_OVERFLOW);
}

const CilcProgram cilc_program = {
    .throw_out_of_memory = throw_out_of_memory,
    .throw_array_too_large = throw_out_of_memory,
    .throw_overflow = throw_overflow,
    .static_roots = static_roots,
    .static_roots_end = static_roots + STATIC_ROOT_COUNT,
    .thread_statics_size = THREAD_STATIC_COUNT * sizeof(void *),
};

// These tests have no managed code, and so no trace table.
void cilc_report_interrupted_stack(const ucontext_t *context) {
    (void)context;
}

static void finalize(CilcObject *object) {
    on_finalize((Node *)object);
}

const CilcMethodTable *table_for(TestType type) {
    return (const CilcMethodTable *)(test_tables + (size_t)(type + 1) * TABLE_SPACING);
}

static CilcMethodTable *define(TestType type, uint32_t flags, size_t base_size, CilcReferenceMap references) {
    static const CilcTypeInfo info = {.finalizer = finalize};
    CilcMethodTable *table = (CilcMethodTable *)table_for(type);
    table->flags = flags | (references ? CILC_TABLE_HAS_REFERENCES : 0);
    table->base_size = (uint32_t)base_size;
    table->references = references;
    table->info = &info;
    return table;
}

static CilcReferenceMap bitmap(uintptr_t words) {
    return words << 1 | 1;
}

void start_runtime(void) {
    static const uint32_t wide_runs[] = {2, 0, 1, 1 + WIDE_GAP, WIDE_NODES};
    const uint32_t vector = CILC_TABLE_HAS_COMPONENT_SIZE | CILC_TABLE_VECTOR;
    const size_t node_size = sizeof(Node) + CILC_BASE_SIZE_BIAS;
    define(NODE, 0, node_size, bitmap(5));
    define(FINALIZABLE, CILC_TABLE_HAS_FINALIZER, node_size, bitmap(5));
    define(CRITICAL_FINALIZABLE, CILC_TABLE_HAS_FINALIZER, node_size, bitmap(5))->traits =
        CILC_TRAIT_CRITICAL_FINALIZER;
    define(WIDE, 0, sizeof(Wide) + CILC_BASE_SIZE_BIAS, (CilcReferenceMap)wide_runs);
    define(BYTES, vector | 1, ARRAY_BASE_SIZE, 0);
    define(NODES, vector | sizeof(Node *), ARRAY_BASE_SIZE, bitmap(1));
    define(PAIRS, vector | sizeof(Pair), ARRAY_BASE_SIZE, bitmap(2));
    cilc_runtime_initialize();
}

TCase *add_case(Suite *suite, const char *name, bool starts_runtime) {
    TCase *tests = tcase_create(name);
    if (starts_runtime) tcase_add_checked_fixture(tests, start_runtime, NULL);
    suite_add_tcase(suite, tests);
    return tests;
}

void store(Node **slot, Node *value) {
    cilc_write_reference((CilcObject **)slot, (CilcObject *)value);
}

Node *new_object(TestType type, int64_t value) {
    Node *node = (Node *)cilc_allocate(table_for(type));
    node->value = value;
    return node;
}

Node *new_node(int64_t value, Node *left, Node *right) {
    Node *node = new_object(NODE, value);
    store(&node->left, left);
    store(&node->right, right);
    return node;
}

CilcArray *new_array(TestType type, int64_t length) {
    return (CilcArray *)cilc_allocate_array(table_for(type), length);
}

Node **nodes_of(CilcArray *array) {
    return (Node **)array->data;
}

Node *new_tree(int depth) {
    return depth == 0 ? new_object(NODE, 0) : new_node(depth, new_tree(depth - 1), new_tree(depth - 1));
}

int64_t count_tree(const Node *tree, int depth) {
    if (tree->value != depth || cilc_table_of(&tree->object) != table_for(NODE)) return 0;
    return depth == 0 ? 1 : 1 + count_tree(tree->left, depth - 1) + count_tree(tree->right, depth - 1);
}

void make_garbage(size_t bytes) {
    for (size_t made = 0; made < bytes; made += sizeof(Node)) new_object(NODE, -1);
}

void collect_minor(void) {
    cilc_collect(0, false);
}

void collect_major(void) {
    cilc_collect(-1, false);
}

CilcThread *start_thread(void (*entry)(void *), void *argument) {
    CilcThread *thread = cilc_thread_create();
    ck_assert_int_eq(cilc_thread_start(thread, 0, entry, argument), START_SUCCEEDED);
    return thread;
}

void join_thread(CilcThread *thread) {
    ck_assert_int_eq(cilc_thread_join(thread, -1), WAIT_SIGNALLED);
    cilc_thread_release(thread);
}

void wait_until_asleep(const CilcThread *thread) {
    while (!(cilc_thread_state(thread) & THREAD_WAITING)) cilc_thread_sleep(1);
}

void run_apart(void (*entry)(void *), void *argument) {
    join_thread(start_thread(entry, argument));
}

uintptr_t disguise(const void *pointer) {
    volatile uintptr_t bits = ~(uintptr_t)pointer;
    return bits;
}
