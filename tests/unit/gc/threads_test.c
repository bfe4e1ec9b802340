// Threads, monitors, hashes and waits.
#include <signal.h>
#include <stdlib.h>

#include "runtime/gc/heap.h"
#include "runtime/gc/resources.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/sync_word.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/waitable.h"
#include "tests/unit/gc/fixture.h"

enum { THREADS = 4, INCREMENTS = 100000, TURNS = 2000, DEPTH = 300 };

static int32_t outcome;

static void run_together(void (*entry)(void *), void *argument) {
    CilcThread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) threads[i] = start_thread(entry, argument);
    for (int i = 0; i < THREADS; i++) join_thread(threads[i]);
}

static void try_to_enter(void *object) {
    outcome = cilc_monitor_enter(object, 5);
    if (outcome == WAIT_SIGNALLED) cilc_monitor_exit(object);
}

START_TEST(a_monitor_counts_entries_beyond_what_the_header_holds) {
    CilcObject *object = &new_object(NODE, 0)->object;
    for (int i = 0; i < DEPTH; i++) ck_assert_int_eq(cilc_monitor_enter(object, 0), WAIT_SIGNALLED);
    for (int i = 1; i < DEPTH; i++) ck_assert_int_eq(cilc_monitor_exit(object), WAIT_SIGNALLED);
    run_apart(try_to_enter, object);
    ck_assert_int_eq(outcome, WAIT_TIMED_OUT);
    ck_assert_int_eq(cilc_monitor_exit(object), WAIT_SIGNALLED);
    ck_assert_int_eq(cilc_monitor_exit(object), WAIT_NOT_OWNER);
    run_apart(try_to_enter, object);
    ck_assert_int_eq(outcome, WAIT_SIGNALLED);
}
END_TEST

static void count_under_lock(void *counter) {
    for (int i = 0; i < INCREMENTS; i++) {
        cilc_monitor_enter(counter, -1);
        int64_t value = ((Node *)counter)->value;
        make_garbage(2 * sizeof(Node));
        ((Node *)counter)->value = value + 1;
        cilc_monitor_exit(counter);
    }
}

START_TEST(a_monitor_excludes_other_threads) {
    Node *counter = new_object(NODE, 0);
    run_together(count_under_lock, counter);
    ck_assert_int_eq(counter->value, (int64_t)THREADS * INCREMENTS);
}
END_TEST

static void take_turns(void *object) {
    static int seats;
    Node *table = object;
    cilc_monitor_enter(object, -1);
    cilc_monitor_enter(object, -1);
    int seat = seats++;
    for (int turn = 0; turn < TURNS; turn++) {
        while (table->value % THREADS != seat) cilc_monitor_wait(object, -1);
        table->value++;
        cilc_monitor_pulse(object, true);
    }
    ck_assert(cilc_monitor_exit(object) == WAIT_SIGNALLED && cilc_monitor_exit(object) == WAIT_SIGNALLED);
}

START_TEST(waiting_lets_go_of_every_entry_and_pulses_are_not_lost) {
    Node *table = new_object(NODE, 0);
    run_together(take_turns, table);
    ck_assert_int_eq(table->value, (int64_t)THREADS * TURNS);
    ck_assert_int_eq(cilc_monitor_wait(&table->object, 0), WAIT_NOT_OWNER);
}
END_TEST

// A third are hashed, a third hashed and then locked, and a third hashed while locked.
static void make_hashed_objects(void *unused) {
    (void)unused;
    CilcArray *array = static_roots[0] = new_array(NODES, DEPTH);
    for (int i = 0; i < DEPTH; i++) {
        Node *node = new_object(NODE, 0);
        if (i % 3 == 2) cilc_monitor_enter(&node->object, 0);
        node->value = cilc_identity_hash(&node->object);
        if (i % 3 == 1) cilc_monitor_enter(&node->object, 0);
        if (i % 3 != 0) ck_assert_int_eq(cilc_monitor_exit(&node->object), WAIT_SIGNALLED);
        store(&nodes_of(array)[i], node);
    }
}

START_TEST(hashes_survive_locking_and_moving) {
    run_apart(make_hashed_objects, NULL);
    collect_minor();
    CilcArray *array = static_roots[0];
    run_apart(make_hashed_objects, NULL);
    for (int i = 0; i < DEPTH; i++) {
        Node *node = nodes_of(array)[i];
        ck_assert(node->value > 0 && node->value != nodes_of(array)[(i + 1) % DEPTH]->value);
        ck_assert_int_eq(cilc_identity_hash(&node->object), node->value);
    }
    ck_assert_int_eq(cilc_existing_identity_hash(&new_object(NODE, 0)->object), 0);
}
END_TEST

static void sleep_for_ever(void *unused) {
    (void)unused;
    outcome = cilc_thread_sleep(-1);
}

static void enter_for_ever(void *object) {
    outcome = cilc_monitor_enter(object, -1);
}

static void wait_for_a_pulse(void *unused) {
    (void)unused;
    CilcObject *object = &new_object(NODE, 0)->object;
    cilc_monitor_enter(object, 0);
    outcome = cilc_monitor_wait(object, -1);
    ck_assert(cilc_monitor_is_entered(object) && !cilc_take_interrupt());
}

static void wait_for_an_event(void *unused) {
    (void)unused;
    Waitable *event = cilc_event_create(false, false);
    outcome = cilc_wait(&event, 1, -1, 0);
}

START_TEST(an_interrupt_ends_every_kind_of_wait) {
    static void (*const waits[])(void *) = {sleep_for_ever, enter_for_ever, wait_for_a_pulse, wait_for_an_event};
    CilcObject *held = &new_object(NODE, 0)->object;
    cilc_monitor_enter(held, 0);
    CilcThread *thread = start_thread(waits[_i], held);
    wait_until_asleep(thread);
    collect_minor();
    cilc_thread_interrupt(thread);
    join_thread(thread);
    ck_assert_int_eq(outcome, WAIT_INTERRUPTED);
}
END_TEST

START_TEST(waiting_for_all_takes_nothing_until_it_can_take_everything) {
    Waitable *objects[] = {cilc_semaphore_create(1, 2), cilc_event_create(false, false)};
    ck_assert_int_eq(cilc_wait(objects, 2, 1, WAIT_FOR_ALL), WAIT_TIMED_OUT);
    int32_t previous;
    ck_assert(cilc_waitable_signal(objects[0], 2, &previous) == WAIT_TOO_MANY_POSTS && previous == 1);
    cilc_waitable_signal(objects[1], 1, NULL);
    ck_assert_int_eq(cilc_wait(objects, 2, 0, WAIT_FOR_ALL), WAIT_SIGNALLED);
    ck_assert_int_eq(cilc_wait(objects, 2, 0, 0), WAIT_TIMED_OUT);
    objects[0] = objects[1];
    ck_assert_int_eq(cilc_wait(objects, 2, 0, WAIT_FOR_ALL), WAIT_DUPLICATE);
}
END_TEST

static void wait_for_any_of_three(void *objects) {
    outcome = cilc_wait(objects, 3, -1, 0);
}

START_TEST(a_waiter_gets_an_event_that_is_reset_at_once) {
    Waitable *event = cilc_event_create(true, false);
    Waitable *objects[] = {cilc_event_create(true, false), event, event};
    CilcThread *thread = start_thread(wait_for_any_of_three, objects);
    wait_until_asleep(thread);
    cilc_waitable_signal(event, 1, NULL);
    cilc_event_reset(event);
    join_thread(thread);
    ck_assert_int_eq(outcome, WAIT_SIGNALLED + 1);
}
END_TEST

static void take_mutex(void *mutex) {
    outcome = cilc_wait((Waitable **)&mutex, 1, 0, 0);
}

START_TEST(a_mutex_is_abandoned_when_its_owner_ends) {
    Waitable *mutex = cilc_mutex_create(true);
    run_apart(take_mutex, mutex);
    ck_assert_int_eq(outcome, WAIT_TIMED_OUT);
    ck_assert_int_eq(cilc_waitable_signal(mutex, 1, NULL), WAIT_SIGNALLED);
    ck_assert_int_eq(cilc_waitable_signal(mutex, 1, NULL), WAIT_NOT_OWNER);
    run_apart(take_mutex, mutex);
    ck_assert_int_eq(cilc_wait(&mutex, 1, 0, 0), WAIT_ABANDONED);
    ck_assert_int_eq(cilc_wait(&mutex, 1, 0, 0), WAIT_SIGNALLED);
}
END_TEST

static void outlive_main(void *main_thread) {
    cilc_thread_join(main_thread, -1);
    outcome = cilc_thread_sleep(10);
}

START_TEST(only_foreground_threads_hold_the_process_open) {
    cilc_thread_set_background(start_thread(sleep_for_ever, NULL), true);
    CilcThread *thread = start_thread(outlive_main, cilc_thread_retain_current());
    ck_assert_int_eq(cilc_thread_start(thread, 0, outlive_main, NULL), START_REPEATED);
    cilc_wait_for_foreground_threads();
    ck_assert_int_eq(outcome, WAIT_TIMED_OUT);
}
END_TEST

static void use_thread_statics(void *unused) {
    (void)unused;
    Node **statics = (Node **)cilc_thread.statics;
    ck_assert(!statics[THREAD_STATIC_COUNT - 1] && cilc_current_thread_id() > 1);
    statics[THREAD_STATIC_COUNT - 1] = new_tree(6);
    make_garbage(10 * MB);
    ck_assert_int_eq(count_tree(statics[THREAD_STATIC_COUNT - 1], 6), 127);
}

START_TEST(thread_statics_are_roots_of_each_thread) {
    run_together(use_thread_statics, NULL);
    ck_assert_int_eq(cilc_current_thread_id(), 1);
}
END_TEST

// Gives how deep it got.
NOINLINE static int recurse(bool carefully) {
    volatile char frame[256] = {0};
    return carefully && !cilc_has_sufficient_stack() ? 0 : recurse(carefully) + 1 + frame[0];
}

static void recurse_carefully(void *unused) {
    (void)unused;
    ck_assert_int_gt(recurse(true), 100);
}

START_TEST(the_end_of_the_stack_can_be_seen_coming) {
    recurse_carefully(NULL);
    run_apart(recurse_carefully, NULL);
}
END_TEST

static void overflow(void *unused) {
    (void)unused;
    recurse(false);
}

START_TEST(a_stack_overflow_aborts) {
    if (_i == 0) overflow(NULL);
    run_apart(overflow, NULL);
}
END_TEST

START_TEST(the_processor_count_can_be_set) {
    setenv("DOTNET_PROCESSOR_COUNT", "37", true);
    ck_assert_int_eq(cilc_processor_count(), 37);
}
END_TEST

Suite *threads_suite(void) {
    Suite *suite = suite_create("threads");
    TCase *tests = add_case(suite, "threads", true);
    tcase_add_test(tests, a_monitor_counts_entries_beyond_what_the_header_holds);
    tcase_add_test(tests, a_monitor_excludes_other_threads);
    tcase_add_test(tests, waiting_lets_go_of_every_entry_and_pulses_are_not_lost);
    tcase_add_test(tests, hashes_survive_locking_and_moving);
    tcase_add_loop_test(tests, an_interrupt_ends_every_kind_of_wait, 0, 4);
    tcase_add_test(tests, waiting_for_all_takes_nothing_until_it_can_take_everything);
    tcase_add_test(tests, a_waiter_gets_an_event_that_is_reset_at_once);
    tcase_add_test(tests, a_mutex_is_abandoned_when_its_owner_ends);
    tcase_add_test(tests, only_foreground_threads_hold_the_process_open);
    tcase_add_test(tests, thread_statics_are_roots_of_each_thread);
    tcase_add_test(tests, the_end_of_the_stack_can_be_seen_coming);
    tcase_add_loop_test_raise_signal(tests, a_stack_overflow_aborts, SIGABRT, 0, 2);
    tcase_add_test(tests, the_processor_count_can_be_set);
    return suite;
}
