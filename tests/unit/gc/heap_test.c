// Allocation, tracing, moving and limits, on one thread.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "runtime/gc/allocate.h"
#include "runtime/gc/collect.h"
#include "runtime/gc/heap.h"
#include "runtime/gc/policy.h"
#include "runtime/gc/statistics.h"
#include "tests/unit/gc/fixture.h"

START_TEST(a_tree_survives_garbage_which_does_not_pile_up) {
    Node *tree = new_tree(14);
    make_garbage(200 * MB);
    ck_assert_int_gt(cilc_collection_count(0), 10);
    ck_assert_int_eq(count_tree(tree, 14), (1 << 15) - 1);
    ck_assert_uint_lt(cilc_heap_resident_bytes(), 24 * MB);
}
END_TEST

START_TEST(reused_memory_is_zero) {
    for (int i = 0; i < 3000; i++) {
        size_t length = (size_t)i * 37 % 70000;
        CilcArray *array = new_array(BYTES, (int64_t)length);
        uint8_t bits = 0;
        for (size_t at = 0; at < length; at++) bits |= array->data[at];
        ck_assert(array->length == length && bits == 0 && array->object.sync == 0);
        memset(array->data, 0xFF, length);
    }
}
END_TEST

static uintptr_t original_address;

static void make_parent_and_child(void *unused) {
    (void)unused;
    Node *parent = static_roots[0] = new_node(1, new_object(NODE, 2), NULL);
    original_address = disguise(parent->left);
}

START_TEST(a_young_object_moves_unless_a_root_pins_it) {
    run_apart(make_parent_and_child, NULL);
    collect_minor();
    Node *parent = static_roots[0];
    ck_assert(parent->value == 1 && parent->left->value == 2);
    ck_assert_uint_ne(disguise(parent->left), original_address);
    ck_assert_int_eq(cilc_generation_of(&parent->left->object), OLDEST_GENERATION);
}
END_TEST

static void keep_only_the_end_of_an_array(void *length) {
    CilcArray *array = new_array(BYTES, (intptr_t)length);
    memset(array->data, 7, array->length);
    static_roots[0] = array->data + array->length;
}

START_TEST(a_pointer_just_past_the_end_keeps_an_array) {
    static const intptr_t lengths[] = {8, 1000, 20000, 32768 - 16, 300000};
    run_apart(keep_only_the_end_of_an_array, (void *)lengths[_i]);
    make_garbage(10 * MB);
    collect_major();
    make_garbage(10 * MB);
    const uint8_t *data = (uint8_t *)static_roots[0] - lengths[_i];
    ck_assert(data[0] == 7 && memcmp(data, data + 1, (size_t)lengths[_i] - 1) == 0);
}
END_TEST

START_TEST(old_objects_of_every_shape_keep_young_ones) {
    static const int64_t lengths[] = {3, 500, 40000};
    int64_t length = lengths[_i];
    CilcArray *nodes = new_array(NODES, length), *pairs = new_array(PAIRS, length);
    Wide *wide = (Wide *)cilc_allocate(table_for(WIDE));
    collect_minor();
    for (int64_t i = 0; i < length; i += 2) {
        store(&nodes_of(nodes)[i], new_object(NODE, i));
        store(&((Pair *)pairs->data)[i].node, new_object(NODE, -i));
        store(&wide->nodes[i % WIDE_NODES], new_object(NODE, i % WIDE_NODES));
    }
    store(&wide->first, new_tree(3));
    make_garbage(10 * MB);
    collect_major();
    make_garbage(10 * MB);
    int64_t wrong = 0;
    for (int64_t i = 0; i < length; i += 2) {
        wrong += nodes_of(nodes)[i]->value != i || ((Pair *)pairs->data)[i].node->value != -i;
        wrong += wide->nodes[i % WIDE_NODES]->value != i % WIDE_NODES;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_eq(count_tree(wide->first, 3), 15);
}
END_TEST

START_TEST(overlapping_moves_go_either_way_and_dirty_cards) {
    enum { LENGTH = 9001, SHIFT = 3 };
    CilcArray *old = new_array(NODES, LENGTH + SHIFT);
    collect_minor();
    CilcArray *young = new_array(NODES, LENGTH);
    for (int i = 0; i < LENGTH; i++) store(&nodes_of(young)[i], new_object(NODE, i));
    Node **nodes = nodes_of(old);
    cilc_move_references(nodes, nodes_of(young), LENGTH * sizeof(Node *));
    cilc_clear_references(nodes_of(young), LENGTH * sizeof(Node *));
    cilc_move_references(nodes + SHIFT, nodes, LENGTH * sizeof(Node *));
    cilc_move_references(nodes + 1, nodes + SHIFT, LENGTH * sizeof(Node *));
    make_garbage(10 * MB);
    int wrong = 0;
    for (int i = 0; i < LENGTH; i++) wrong += nodes[i + 1]->value != i || nodes_of(young)[i] != NULL;
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(an_array_may_exceed_two_gigabytes) {
    int64_t length = 95000000;
    CilcArray *pairs = new_array(PAIRS, length);
    Pair *last = &((Pair *)pairs->data)[length - 1];
    store(&last->node, new_tree(2));
    make_garbage(10 * MB);
    ck_assert_int_ge(cilc_bytes_in_use(), length * (int64_t)sizeof(Pair));
    ck_assert_int_eq(count_tree(last->node, 2), 7);
}
END_TEST

START_TEST(impossible_lengths_throw) {
    static const int64_t lengths[] = {-1, (int64_t)CILC_MAX_ARRAY_LENGTH + 1};
    int thrown = setjmp(catcher);
    if (thrown == 0) new_array(BYTES, lengths[_i]);
    ck_assert_int_eq(thrown, _i == 0 ? THROWN_OVERFLOW : THROWN_OUT_OF_MEMORY);
}
END_TEST

enum { SCATTERED_COUNT = 2000000, SCATTERED_STRIDE = 16 };

static void leave_scattered_survivors(void *unused) {
    (void)unused;
    CilcArray *all = new_array(NODES, SCATTERED_COUNT);
    CilcArray *few = static_roots[0] = new_array(NODES, SCATTERED_COUNT / SCATTERED_STRIDE);
    for (int i = 0; i < SCATTERED_COUNT; i++) store(&nodes_of(all)[i], new_object(NODE, i));
    collect_minor();
    for (size_t i = 0; i < few->length; i++) store(&nodes_of(few)[i], nodes_of(all)[i * SCATTERED_STRIDE]);
}

START_TEST(defragmenting_gives_memory_back) {
    run_apart(leave_scattered_survivors, NULL);
    collect_major();
    ck_assert_uint_gt(cilc_heap.taken_blocks * BLOCK_SIZE, 48 * MB);
    cilc_collect(-1, true);
    ck_assert_uint_lt(cilc_heap_resident_bytes(), 20 * MB);
    CilcArray *few = static_roots[0];
    int wrong = 0;
    for (int64_t i = 0; i < few->length; i++) wrong += nodes_of(few)[i]->value != i * SCATTERED_STRIDE;
    ck_assert_int_eq(wrong, 0);
}
END_TEST

static bool is_resident(uint8_t *page) {
    unsigned char resident = 0;
    ck_assert_int_eq(mincore(page, 1, &resident), 0);
    return resident & 1;
}

START_TEST(memory_ahead_of_a_growing_heap_is_faulted_in_and_given_back) {
    setenv("DOTNET_PROCESSOR_COUNT", "2", 1);
    run_apart(leave_scattered_survivors, NULL);
    new_node(0, NULL, NULL);
    uint8_t *ahead = cilc_heap.base + cilc_heap.block_count * BLOCK_SIZE + REGION_SIZE - 4096;
    while (!is_resident(ahead)) cilc_thread_sleep(1);
    cilc_thread_sleep(100); // The helper finishes its lead.
    static_roots[0] = NULL;
    cilc_collect(-1, true);
    ck_assert_msg(!is_resident(cilc_heap.base + cilc_heap.block_count * BLOCK_SIZE), "the lead is still resident");
}
END_TEST

static void make_pinned_array(void *unused) {
    (void)unused;
    CilcObject *array = cilc_allocate_special_array(table_for(BYTES), 100, ALLOCATE_PINNED);
    static_roots[0] = new_node(0, (Node *)array, NULL);
    original_address = disguise(array);
}

START_TEST(a_pinned_array_never_moves) {
    run_apart(make_pinned_array, NULL);
    collect_minor();
    cilc_collect(-1, true);
    ck_assert_uint_eq(disguise(((Node *)static_roots[0])->left), original_address);
}
END_TEST

START_TEST(allocated_bytes_are_exact) {
    int64_t before = cilc_thread_allocated_bytes();
    make_garbage(9 * MB);
    new_array(BYTES, 1000 - 17);
    new_array(BYTES, 100000 - 17);
    ck_assert_int_eq(cilc_thread_allocated_bytes() - before, 9 * MB + 101000);
    ck_assert_int_eq(cilc_bytes_ever_allocated(), cilc_thread_allocated_bytes());
}
END_TEST

START_TEST(a_region_without_collections_lasts_until_its_budget_is_spent) {
    ck_assert_int_eq(cilc_start_no_collection_region(20 * MB), 0);
    int32_t count = cilc_collection_count(0);
    make_garbage(20 * MB);
    ck_assert_int_eq(cilc_collection_count(0), count);
    make_garbage(20 * MB);
    ck_assert_int_eq(cilc_end_no_collection_region(), QUIET_EXCEEDED);
}
END_TEST

START_TEST(memory_pressure_causes_major_collections) {
    for (int i = 0; i < 10; i++) cilc_change_memory_pressure(10 * MB);
    ck_assert_int_gt(cilc_collection_count(OLDEST_GENERATION), 0);
}
END_TEST

static void fill_the_heap(void *length) {
    if (setjmp(catcher) != 0) {
        make_garbage(16 * KB); // As throwing does.
        return;
    }
    for (;;) static_roots[0] = new_node(0, static_roots[0], (Node *)new_array(BYTES, (intptr_t)length));
}

START_TEST(the_program_goes_on_after_exhausting_a_hard_limit) {
    static const intptr_t lengths[] = {10, 3000, 100000};
    setenv("DOTNET_GCHeapHardLimit", "2000000", true);
    start_runtime();
    for (int round = 0; round < 2; round++) {
        run_apart(fill_the_heap, (void *)lengths[_i]);
        ck_assert_int_gt(cilc_bytes_in_use(), 20 * MB);
        ck_assert_uint_le(cilc_heap.taken_blocks * BLOCK_SIZE, 33 * MB);
        static_roots[0] = NULL;
    }
    ck_assert_int_eq(count_tree(new_tree(17), 17), (1 << 18) - 1);
}
END_TEST

START_TEST(it_runs_under_a_limit_on_address_space) {
    const struct rlimit limit = {2000000 * KB, 2000000 * KB};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);
    start_runtime();
    ck_assert_uint_eq(new_array(BYTES, 600 * MB)->length, 600 * MB);
    volatile bool allocated = false;
    if (setjmp(catcher) == 0) allocated = new_array(BYTES, 1500 * MB);
    ck_assert(!allocated);
}
END_TEST

Suite *heap_suite(void) {
    Suite *suite = suite_create("heap");
    TCase *tests = add_case(suite, "tracing", true);
    tcase_add_test(tests, a_tree_survives_garbage_which_does_not_pile_up);
    tcase_add_test(tests, reused_memory_is_zero);
    tcase_add_test(tests, a_young_object_moves_unless_a_root_pins_it);
    tcase_add_loop_test(tests, a_pointer_just_past_the_end_keeps_an_array, 0, 5);
    tcase_add_loop_test(tests, old_objects_of_every_shape_keep_young_ones, 0, 3);
    tcase_add_test(tests, overlapping_moves_go_either_way_and_dirty_cards);
    tcase_add_test(tests, an_array_may_exceed_two_gigabytes);
    tcase_add_loop_test(tests, impossible_lengths_throw, 0, 2);
    tcase_add_test(tests, defragmenting_gives_memory_back);
    tcase_add_test(tests, memory_ahead_of_a_growing_heap_is_faulted_in_and_given_back);
    tcase_add_test(tests, a_pinned_array_never_moves);
    tcase_add_test(tests, allocated_bytes_are_exact);
    tcase_add_test(tests, a_region_without_collections_lasts_until_its_budget_is_spent);
    tcase_add_test(tests, memory_pressure_causes_major_collections);

    tests = add_case(suite, "limits", false);
    tcase_add_loop_test(tests, the_program_goes_on_after_exhausting_a_hard_limit, 0, 3);
    tcase_add_test(tests, it_runs_under_a_limit_on_address_space);
    return suite;
}
