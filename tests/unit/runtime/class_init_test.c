#include <check.h>
#include <pthread.h>

#include "runtime/types/class_init.h"
#include "tests/unit/runtime/image.h"

START_TEST(constructor_runs_once_and_may_reenter_its_type) {
    CilcClassInit state = {0};
    ck_assert_int_eq(cilc_class_init_begin(&state), CILC_CLASS_INIT_RUN);
    ck_assert_int_eq(cilc_class_init_begin(&state), CILC_CLASS_INIT_PROCEED);
    ck_assert(!state.done);
    cilc_class_init_end(&state, true);
    ck_assert(state.done);
    ck_assert_int_eq(cilc_class_init_begin(&state), CILC_CLASS_INIT_PROCEED);
}
END_TEST

START_TEST(failure_is_permanent) {
    CilcClassInit state = {0};
    cilc_class_init_begin(&state);
    cilc_class_init_end(&state, false);
    ck_assert(!state.done);
    ck_assert_int_eq(cilc_class_init_begin(&state), CILC_CLASS_INIT_FAILED);
}
END_TEST

typedef struct Initializer {
    int32_t thread_id;
    CilcClassInit state;
    struct Initializer *needs;
    bool saw_it_done;
} Initializer;

enum { CYCLE_LENGTH = 3 };
static pthread_barrier_t all_running;

static void *initialize(void *argument) {
    Initializer *self = argument;
    image_thread_id = self->thread_id;
    cilc_class_init_begin(&self->state);
    pthread_barrier_wait(&all_running);
    cilc_class_init_begin(&self->needs->state);
    self->saw_it_done = self->needs->state.done;
    cilc_class_init_end(&self->state, true);
    return NULL;
}

START_TEST(one_thread_of_a_cycle_goes_ahead_and_the_others_wait) {
    Initializer cycle[CYCLE_LENGTH];
    pthread_t threads[CYCLE_LENGTH];
    pthread_barrier_init(&all_running, NULL, CYCLE_LENGTH);
    for (int i = 0; i < CYCLE_LENGTH; i++) {
        cycle[i] = (Initializer){.thread_id = i + 2, .needs = &cycle[(i + 1) % CYCLE_LENGTH]};
        pthread_create(&threads[i], NULL, initialize, &cycle[i]);
    }
    int waited = 0;
    for (int i = 0; i < CYCLE_LENGTH; i++) {
        pthread_join(threads[i], NULL);
        waited += cycle[i].saw_it_done;
    }
    ck_assert_int_eq(waited, CYCLE_LENGTH - 1);
}
END_TEST

Suite *class_init_suite(void) {
    TCase *tests = tcase_create("class_init");
    tcase_add_test(tests, constructor_runs_once_and_may_reenter_its_type);
    tcase_add_test(tests, failure_is_permanent);
    tcase_add_test(tests, one_thread_of_a_cycle_goes_ahead_and_the_others_wait);
    Suite *suite = suite_create("class_init");
    suite_add_tcase(suite, tests);
    return suite;
}
