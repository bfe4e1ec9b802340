// Handles and finalizers.
#include "runtime/gc/collect.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/handles.h"
#include "runtime/gc/heap.h"
#include "tests/unit/gc/fixture.h"

enum { CHAIN_LENGTH = 500, LOG_SIZE = 8 };

static Handle *handles[CHAIN_LENGTH];
static uintptr_t pinned_address;
static int64_t finalized[LOG_SIZE];
static int finalized_count;

// Loop tests run once with each kind of collection.
static void collect_and_finalize(int major) {
    cilc_collect(major ? -1 : 0, false);
    cilc_wait_for_pending_finalizers();
}

static int64_t value_in(const Handle *handle) {
    return handle->target ? ((Node *)handle->target)->value : -1;
}

static void make_one_handle_of_each_kind(void *unused) {
    (void)unused;
    for (HandleKind kind = HANDLE_WEAK; kind <= HANDLE_PINNED; kind++) {
        handles[kind] = cilc_handle_create(kind, &new_object(NODE, kind)->object, NULL);
    }
    pinned_address = disguise(handles[HANDLE_PINNED]->target);
    handles[HANDLE_KIND_COUNT] = cilc_handle_create(HANDLE_WEAK, handles[HANDLE_STRONG]->target, NULL);
}

START_TEST(each_kind_of_handle_holds_as_it_should) {
    run_apart(make_one_handle_of_each_kind, NULL);
    collect_and_finalize(_i);
    make_garbage(10 * MB);
    ck_assert(!handles[HANDLE_WEAK]->target && !handles[HANDLE_WEAK_TRACKING]->target);
    ck_assert_int_eq(value_in(handles[HANDLE_STRONG]), HANDLE_STRONG);
    ck_assert_ptr_eq(handles[HANDLE_KIND_COUNT]->target, handles[HANDLE_STRONG]->target);
    ck_assert_int_eq(value_in(handles[HANDLE_PINNED]), HANDLE_PINNED);
    ck_assert_uint_eq(disguise(handles[HANDLE_PINNED]->target), pinned_address);
}
END_TEST

static void store_young_target(void *handle) {
    cilc_handle_store(&((Handle *)handle)->target, &new_object(NODE, 5)->object);
}

START_TEST(a_store_into_an_old_handle_is_seen_by_a_minor_collection) {
    Handle *handle = cilc_handle_create(HANDLE_STRONG, NULL, NULL);
    collect_major();
    run_apart(store_young_target, handle);
    make_garbage(10 * MB);
    ck_assert_int_eq(value_in(handle), 5);
}
END_TEST

// Each dependent is the next handle's target and refers back to its own.
static void make_chain(void *unused) {
    (void)unused;
    Node *key = static_roots[0] = new_object(NODE, 0);
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        Node *next = new_node(i + 1, key, NULL);
        handles[i] = cilc_handle_create(HANDLE_DEPENDENT, &key->object, &next->object);
        key = next;
    }
}

static void check_chain(void *unused) {
    (void)unused;
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        ck_assert(value_in(handles[i]) == i && ((Node *)handles[i]->dependent)->value == i + 1);
    }
}

START_TEST(dependents_live_exactly_as_long_as_their_targets) {
    run_apart(make_chain, NULL);
    collect_and_finalize(_i);
    make_garbage(10 * MB);
    run_apart(check_chain, NULL);
    static_roots[0] = NULL;
    collect_major();
    for (int i = 0; i < CHAIN_LENGTH; i++) ck_assert(!handles[i]->target && !handles[i]->dependent);
}
END_TEST

static void log_value(Node *node) {
    finalized[finalized_count++ % LOG_SIZE] = node->value;
}

static void make_finalizables(void *unused) {
    (void)unused;
    new_object(CRITICAL_FINALIZABLE, 2);
    new_object(FINALIZABLE, 1);
    new_object(CRITICAL_FINALIZABLE, 2);
    cilc_suppress_finalizer(&new_object(FINALIZABLE, 3)->object);
    static_roots[0] = new_node(0, new_object(FINALIZABLE, 4), NULL);
}

START_TEST(only_dead_unsuppressed_objects_are_finalized_and_critical_ones_last) {
    on_finalize = log_value;
    run_apart(make_finalizables, NULL);
    collect_and_finalize(_i);
    ck_assert(finalized_count == 3 && finalized[0] == 1 && finalized[1] == 2 && finalized[2] == 2);
    static_roots[0] = NULL;
    collect_and_finalize(true);
    ck_assert(finalized_count == 4 && finalized[3] == 4);
}
END_TEST

static void rise_once(Node *node) {
    log_value(node->left);
    if (finalized_count > 1) return;
    static_roots[0] = node;
    cilc_reregister_finalizer(&node->object);
}

static void make_phoenix(void *unused) {
    (void)unused;
    Node *phoenix = new_object(FINALIZABLE, 0);
    store(&phoenix->left, new_object(NODE, 9));
    handles[0] = cilc_handle_create(HANDLE_WEAK, &phoenix->object, NULL);
    handles[1] = cilc_handle_create(HANDLE_WEAK_TRACKING, &phoenix->object, NULL);
}

static void check_risen(void *unused) {
    (void)unused;
    ck_assert(finalized_count == 1 && !handles[0]->target && handles[1]->target == static_roots[0]);
}

START_TEST(only_a_long_weak_handle_follows_a_resurrection) {
    on_finalize = rise_once;
    run_apart(make_phoenix, NULL);
    collect_and_finalize(_i);
    run_apart(check_risen, NULL);
    static_roots[0] = NULL;
    collect_and_finalize(true);
    ck_assert(finalized_count == 2 && finalized[0] == 9 && finalized[1] == 9);
    collect_and_finalize(true);
    ck_assert_ptr_null(handles[1]->target);
}
END_TEST

Suite *weak_suite(void) {
    Suite *suite = suite_create("weak");
    TCase *tests = add_case(suite, "weak", true);
    tcase_add_loop_test(tests, each_kind_of_handle_holds_as_it_should, 0, 2);
    tcase_add_test(tests, a_store_into_an_old_handle_is_seen_by_a_minor_collection);
    tcase_add_loop_test(tests, dependents_live_exactly_as_long_as_their_targets, 0, 2);
    tcase_add_loop_test(tests, only_dead_unsuppressed_objects_are_finalized_and_critical_ones_last, 0, 2);
    tcase_add_loop_test(tests, only_a_long_weak_handle_follows_a_resurrection, 0, 2);
    return suite;
}
