#include <check.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/exceptions/throw.h"
#include "runtime/exceptions/trace.h"
#include "tests/unit/runtime/image.h"

// What happened, a letter each: f for a filter, F for a finally, u for a throw that nothing caught.
static _Thread_local char events[16];
static _Thread_local int traced, depth;
static _Thread_local uintptr_t last_traced;
static _Thread_local CilcObject exception;
static _Thread_local CilcFlight flight;

static void note(char event) {
    events[strlen(events)] = event;
}

static void record(CilcFlight *recorded, const uintptr_t *return_addresses, int32_t count) {
    (void)recorded;
    traced += count;
    last_traced = return_addresses[count - 1];
}

static void throw_dog(void) {
    exception.table = cilc_header_of(table_of(DOG));
    flight = (CilcFlight){.exception = &exception};
    cilc_throw(&flight, 0, record);
    note('u');
}

static void finally(void) {
    note('F');
}

static void throw_through_finally(void) {
    call_in_try_finally(throw_dog, finally);
}

static void set_up(void) {
    image_load();
    memset(events, 0, sizeof events);
    traced = 0;
    inner_clause = (CilcClause){.type = table_of(CAT)};
    outer_clause = (CilcClause){.type = table_of(ANIMAL)};
}

START_TEST(first_clause_that_the_exception_casts_to_is_chosen) {
    ck_assert_int_eq(call_in_try_catch(throw_dog), 2);
    inner_clause.type = table_of(DOG);
    ck_assert_int_eq(call_in_try_catch(throw_dog), 1);
}
END_TEST

START_TEST(uncaught_exception_returns_with_nothing_unwound) {
    outer_clause.type = table_of(CAT);
    ck_assert_int_eq(call_in_try_catch(throw_through_finally), 0);
    ck_assert_str_eq(events, "u");
}
END_TEST

static void throw_and_resume(void) {
    throw_dog();
    cilc_resume(&flight);
}

static void exit_with_7(void) {
    _Exit(7);
}

START_TEST(resuming_an_uncaught_exception_runs_finally_blocks) {
    call_in_try_finally(throw_and_resume, exit_with_7);
}
END_TEST

START_TEST(resuming_an_uncaught_exception_ends_in_abort) {
    call_in_try_finally(throw_and_resume, finally);
}
END_TEST

START_TEST(callee_saved_registers_reach_the_handler) {
    uintptr_t a = 1, b = 2, c = 3, d = 4, e = 5;
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e));
    int32_t selector = call_in_try_catch(throw_through_finally);
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e));
    ck_assert_int_eq(selector, 2);
    ck_assert_uint_eq(a * 10000 + b * 1000 + c * 100 + d * 10 + e, 12345);
}
END_TEST

START_TEST(finally_may_precede_the_handler_in_its_frame) {
    ck_assert_int_eq(call_in_try_finally_catch(throw_dog, finally), 2);
    ck_assert_str_eq(events, "F");
}
END_TEST

static void *filter_frame;

static int32_t accept(CilcObject *thrown, void *frame) {
    note('f');
    filter_frame = frame;
    return thrown == &exception && traced > 0;
}

static int32_t decline(CilcObject *thrown, void *frame) {
    return !accept(thrown, frame);
}

START_TEST(filters_run_before_any_finally) {
    inner_clause = (CilcClause){.filter = decline};
    outer_clause = (CilcClause){.filter = accept};
    ck_assert_int_eq(call_in_try_catch(throw_through_finally), 2);
    ck_assert_str_eq(events, "ffF");
}
END_TEST

// The record's place on the stack is the point, so a sanitizer must not move it.
__attribute__((no_sanitize("address"))) static void throw_with_own_filter_frame(void) {
    CilcFilterFrame frame = {.previous = cilc_thread.filter_frames};
    cilc_thread.filter_frames = &frame;
    throw_dog();
    cilc_thread.filter_frames = frame.previous;
}

__attribute__((no_sanitize("address"))) static bool own_filter_frame_is_used_and_kept(void) {
    CilcFilterFrame frame = {0};
    cilc_thread.filter_frames = &frame;
    call_in_try_catch(throw_with_own_filter_frame);
    bool right = filter_frame == &frame && cilc_thread.filter_frames == &frame;
    cilc_thread.filter_frames = NULL;
    return right;
}

START_TEST(filter_frames_of_callees_are_skipped_and_then_dropped) {
    inner_clause = (CilcClause){.filter = accept};
    ck_assert(own_filter_frame_is_used_and_kept());
}
END_TEST

static int throw_from_comparison(const void *left, const void *right) {
    throw_dog();
    return left != right;
}

static void throw_through_libc(void) {
    size_t count = 1;
    (void)lfind("a", "b", &count, 1, throw_from_comparison);
}

START_TEST(exception_does_not_cross_foreign_frames) {
    ck_assert_int_eq(call_in_try_catch(throw_through_libc), 0);
    ck_assert_str_eq(events, "u");
}
END_TEST

static __attribute__((noinline)) void throw_from_depth(void) {
    if (--depth > 0) throw_from_depth();
    throw_dog();
    note('r');
}

START_TEST(trace_runs_from_the_throw_to_the_handler) {
    depth = 1;
    call_in_try_catch(throw_from_depth);
    int shallow = traced;
    depth = 1001;
    traced = 0;
    call_in_try_catch(throw_from_depth);
    ck_assert_int_eq(traced, shallow + 1000);
    ck_assert_uint_lt(last_traced - (uintptr_t)call_in_try_catch, 8);
}
END_TEST

START_TEST(return_address_leads_to_its_inlined_methods) {
    call_in_try_catch(throw_dog);
    CilcSourceFrame inner, outer;
    ck_assert(cilc_describe_frame(cilc_frame_at(last_traced), &inner));
    ck_assert_str_eq(inner.method, "Inner");
    ck_assert_str_eq(inner.file, "a.cs");
    ck_assert_uint_eq(inner.line, 7);
    ck_assert(cilc_describe_frame(inner.caller, &outer));
    ck_assert_uint_eq(outer.flags, CILC_TRACE_HIDDEN);
    ck_assert_ptr_null(outer.file);
    ck_assert(!cilc_describe_frame(outer.caller, &outer));
    ck_assert_uint_eq(cilc_frame_at((uintptr_t)throw_dog + 1), CILC_NO_FRAME);
}
END_TEST

static void find_managed_caller(void) {
    uintptr_t addresses[3] = {0};
    traced = cilc_capture_trace(addresses, 2);
    last_traced = addresses[1] + addresses[2];
}

START_TEST(captured_trace_is_cut_to_fit_but_counted_in_full) {
    call_in_try_catch(find_managed_caller);
    ck_assert_int_gt(traced, 2);
    ck_assert_uint_eq(cilc_frame_at(last_traced), 1);
}
END_TEST

enum { THREADS = 4, THROWS = 2000 };

static void *throw_often(void *caught) {
    for (int i = 0; i < THROWS; i++) {
        events[0] = '\0';
        *(int *)caught += call_in_try_catch(throw_through_finally) == 2 && events[0] == 'F';
    }
    return NULL;
}

START_TEST(threads_share_the_cache) {
    pthread_t threads[THREADS];
    int caught[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, throw_often, &caught[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) ck_assert_int_eq(caught[i], THROWS);
}
END_TEST

Suite *unwinder_suite(void) {
    TCase *tests = tcase_create("unwinder");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, first_clause_that_the_exception_casts_to_is_chosen);
    tcase_add_test(tests, uncaught_exception_returns_with_nothing_unwound);
    tcase_add_exit_test(tests, resuming_an_uncaught_exception_runs_finally_blocks, 7);
    tcase_add_test_raise_signal(tests, resuming_an_uncaught_exception_ends_in_abort, SIGABRT);
    tcase_add_test(tests, callee_saved_registers_reach_the_handler);
    tcase_add_test(tests, finally_may_precede_the_handler_in_its_frame);
    tcase_add_test(tests, filters_run_before_any_finally);
    tcase_add_test(tests, filter_frames_of_callees_are_skipped_and_then_dropped);
    tcase_add_test(tests, exception_does_not_cross_foreign_frames);
    tcase_add_test(tests, trace_runs_from_the_throw_to_the_handler);
    tcase_add_test(tests, return_address_leads_to_its_inlined_methods);
    tcase_add_test(tests, captured_trace_is_cut_to_fit_but_counted_in_full);
    tcase_add_test(tests, threads_share_the_cache);
    Suite *suite = suite_create("unwinder");
    suite_add_tcase(suite, tests);
    return suite;
}
