// Stopping threads at any instruction: by single-stepping, by the timer, and around native code.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>

#include "runtime/gc/collect.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/handles.h"
#include "runtime/gc/policy.h"
#include "runtime/gc/statistics.h"
#include "runtime/gc/stress.h"
#include "runtime/gc/workers.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/mutator.h"
#include "runtime/threads/sync_word.h"
#include "tests/unit/gc/fixture.h"

enum { TRAP_FLAG = 0x100 };

static uint32_t steps_wanted, steps_done;
static int step, step_to_collect_at;
static volatile bool stepping;
static volatile bool finished;

static void *collect_on_demand(void *unused) {
    (void)unused;
    for (uint32_t done = 0;; done++) {
        while (__atomic_load_n(&steps_wanted, __ATOMIC_ACQUIRE) == done) cilc_futex_wait(&steps_wanted, done, NEVER);
        collect_minor();
        __atomic_store_n(&steps_done, done + 1, __ATOMIC_RELEASE);
        cilc_futex_wake(&steps_done, 1);
    }
    return NULL;
}

// The stop signal arrives inside this handler, and finds the stepped code's registers saved on the stack.
static void on_step(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)info;
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    *flags = stepping ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
    if (!stepping || step++ < step_to_collect_at) return;
    if (cilc_mutator.unstoppable || cilc_heap_lock.state != LOCK_FREE) return;
    *flags &= ~TRAP_FLAG;
    stepping = false;
    uint32_t done = __atomic_fetch_add(&steps_wanted, 1, __ATOMIC_RELEASE);
    cilc_futex_wake(&steps_wanted, 1);
    while (__atomic_load_n(&steps_done, __ATOMIC_ACQUIRE) == done) cilc_futex_wait(&steps_done, done, NEVER);
}

enum { OLD_LENGTH = 12, YOUNG_LENGTH = 60, YOUNG_TAIL = YOUNG_LENGTH - OLD_LENGTH };

// Each fills the old array with young nodes of the given value.

NOINLINE static void store_new_objects(CilcArray *old, int64_t value) {
    for (int i = 0; i < OLD_LENGTH; i++) store(&nodes_of(old)[i], new_object(NODE, value));
}

NOINLINE static void exchange_new_objects(CilcArray *old, int64_t value) {
    for (int i = 0; i < OLD_LENGTH; i++) {
        cilc_exchange_reference((CilcObject **)&nodes_of(old)[i], &new_object(NODE, value)->object);
    }
}

// The new array spans several lines, which a collection that mistook its length would free.
NOINLINE static void move_from_new_array(CilcArray *old, int64_t value) {
    Node **tail = nodes_of(static_roots[0] = new_array(NODES, YOUNG_LENGTH)) + YOUNG_TAIL;
    for (int i = 0; i < OLD_LENGTH; i++) store(&tail[i], new_object(NODE, value));
    cilc_move_references(nodes_of(old), tail, OLD_LENGTH * sizeof(Node *));
}

NOINLINE static bool is_filled_with(CilcArray *old, int64_t value) {
    for (int i = 0; i < OLD_LENGTH; i++) {
        if (nodes_of(old)[i]->value != value) return false;
        if (static_roots[0] && nodes_of(static_roots[0])[YOUNG_TAIL + i] != nodes_of(old)[i]) return false;
    }
    return true;
}

NOINLINE static void clear_dead_stack(void) {
    volatile char dead[16 << 10];
    for (size_t i = 0; i < sizeof dead; i++) dead[i] = 0;
}

// Whether the operation lasted until that step.
NOINLINE static bool run_with_collection_at(int at, void (*operation)(CilcArray *, int64_t), CilcArray *old) {
    new_object(NODE, 0); // So that the thread has a buffer.
    step = 0;
    step_to_collect_at = at;
    stepping = true;
    raise(SIGTRAP);
    operation(old, at);
    return !__atomic_exchange_n(&stepping, false, __ATOMIC_SEQ_CST);
}

START_TEST(a_collection_may_come_after_any_instruction) {
    static void (*const operations[])(CilcArray *, int64_t) = {store_new_objects, exchange_new_objects,
                                                               move_from_new_array};
    cilc_stress_level = 1; // For the poison, without the timer.
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    ck_assert(cilc_start_helper(collect_on_demand, NULL));
    CilcArray *old = new_array(NODES, OLD_LENGTH);
    collect_minor();
    int at = 0;
    for (; run_with_collection_at(at, operations[_i], old); at++) {
        clear_dead_stack();
        collect_minor();
        ck_assert_msg(is_filled_with(old, at), "damaged by a collection at step %d", at);
    }
    ck_assert_int_gt(at, 20);
}
END_TEST

// Leaves the only pointer to a fresh node in a vector register while it spins.
static void spin_with_node_in_vector_register(void *ready) {
    uintptr_t bits = disguise(new_object(NODE, 77));
    clear_dead_stack();
    __asm__ volatile("notq %[bits]; movq %[bits], %%xmm7; xorl %k[bits], %k[bits]; xorl %%eax, %%eax\n"
                     "xorl %%ecx, %%ecx; xorl %%edx, %%edx; xorl %%esi, %%esi; xorl %%edi, %%edi; movb $1, %[ready]\n"
                     "1: pause; cmpb $0, %[finished]; je 1b; movq %%xmm7, %[bits]"
                     : [bits] "+r"(bits), [ready] "=m"(*(volatile bool *)ready)
                     : [finished] "m"(finished)
                     : "rax", "rcx", "rdx", "rsi", "rdi", "xmm7", "memory");
    ck_assert_int_eq(((Node *)bits)->value, 77);
}

START_TEST(a_loop_without_calls_is_stopped_and_its_vector_registers_are_roots) {
    cilc_stress_level = 1;
    volatile bool ready = false;
    CilcThread *thread = start_thread(spin_with_node_in_vector_register, (void *)&ready);
    while (!ready) cilc_thread_sleep(1);
    collect_major();
    finished = true;
    join_thread(thread);
}
END_TEST

NOINLINE static int call_native(int (*function)(void)) {
    cilc_enter_native();
    int result = function();
    cilc_leave_native();
    cilc_keep_alive(NULL);
    return result;
}

static int poll_nothing(void) {
    return poll(NULL, 0, 100);
}

static int call_back(void) {
    CilcCallbackFrame frame;
    cilc_enter_managed(&frame);
    Node *tree = new_tree(8);
    call_native(poll_nothing);
    int count = (int)count_tree(tree, 8);
    cilc_leave_managed(&frame);
    poll_nothing();
    errno = EDOM;
    return count;
}

static void call_native_that_calls_back(void *unused) {
    (void)unused;
    Node *tree = new_tree(8);
    int count = call_native(call_back), error = errno;
    ck_assert(count == 511 && error == EDOM);
    ck_assert_int_eq(count_tree(tree, 8), 511);
    finished = true;
}

START_TEST(references_survive_native_calls_and_callbacks) {
    cilc_stress_level = 1;
    CilcThread *thread = start_thread(call_native_that_calls_back, NULL);
    while (!finished) {
        cilc_thread_sleep(5);
        collect_major();
    }
    join_thread(thread);
}
END_TEST

static volatile bool in_native_code;

static int announce_and_poll(void) {
    in_native_code = true;
    return poll_nothing();
}

static void poll_in_native_code(void *unused) {
    (void)unused;
    ck_assert_int_eq(call_native(announce_and_poll), 0);
}

START_TEST(a_thread_in_native_code_is_not_signalled) {
    CilcThread *thread = start_thread(poll_in_native_code, NULL);
    while (!in_native_code) cilc_thread_sleep(1);
    cilc_thread_sleep(10);
    collect_minor();
    join_thread(thread);
}
END_TEST

static void *run_foreign_thread(void *count) {
    for (int i = 0; i < 50; i++) {
        CilcCallbackFrame frame;
        cilc_enter_managed(&frame);
        *(int64_t *)count += count_tree(new_tree(12), 12);
        cilc_leave_managed(&frame);
    }
    return NULL;
}

static int64_t foreign_counts[2];

static int run_foreign_threads(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, run_foreign_thread, &foreign_counts[i]);
    return pthread_join(threads[0], NULL) + pthread_join(threads[1], NULL);
}

START_TEST(threads_made_by_native_code_can_call_in_and_end) {
    ck_assert_int_eq(call_native(run_foreign_threads), 0);
    collect_major();
    ck_assert(foreign_counts[0] == (int64_t)50 * 8191 && foreign_counts[1] == foreign_counts[0]);
    ck_assert_ptr_null(LIST_NEXT(LIST_FIRST(&cilc_mutators), link));
}
END_TEST

enum { CHURN_THREADS = 4, SHARED_SLOTS = 6000, CHURN_DEPTH = 3, CHURN_NODES = 15, STEPS_PER_THREAD = 20000 };

static int64_t damaged, finalizable_made, finalizable_ended;

static void check(bool intact) {
    if (!intact) __atomic_add_fetch(&damaged, 1, __ATOMIC_RELAXED);
}

static void check_finalized(Node *node) {
    check(!node->left || count_tree(node->left, CHURN_DEPTH) == CHURN_NODES);
    __atomic_add_fetch(&finalizable_ended, 1, __ATOMIC_RELAXED);
}

static void use_array_of_structs(Node *tree, uint32_t length) {
    CilcArray *array = new_array(PAIRS, length + 1);
    Pair *pairs = (Pair *)array->data;
    for (uint32_t i = 0; i <= length; i += 7) store(&pairs[i].node, new_node(i, tree, NULL));
    for (uint32_t i = 0; i <= length; i += 7) check(pairs[i].node->value == i && pairs[i].node->left == tree);
    cilc_keep_alive(array);
}

static void use_monitor_and_handles(Node *tree) {
    int32_t hash = cilc_identity_hash(&tree->object);
    cilc_monitor_enter(&tree->object, -1);
    Handle *strong = cilc_handle_create(HANDLE_STRONG, &new_tree(CHURN_DEPTH)->object, NULL);
    Handle *dependent = cilc_handle_create(HANDLE_DEPENDENT, strong->target, &new_tree(CHURN_DEPTH)->object);
    make_garbage(KB);
    check(count_tree((Node *)dependent->dependent, CHURN_DEPTH) == CHURN_NODES);
    check(cilc_monitor_exit(&tree->object) == WAIT_SIGNALLED && cilc_identity_hash(&tree->object) == hash);
    cilc_handle_free(dependent);
    cilc_handle_free(strong);
}

// Every slot of the shared array always holds a whole tree.
static void churn(void *seed) {
    Node **slots = nodes_of(static_roots[0]);
    for (uint64_t i = 0, state = (uintptr_t)seed; i < STEPS_PER_THREAD; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        uint32_t random = (uint32_t)(state >> 40), index = random % (SHARED_SLOTS - 64);
        Node *tree = __atomic_load_n(&slots[index], __ATOMIC_ACQUIRE);
        check(count_tree(tree, CHURN_DEPTH) == CHURN_NODES);
        switch (state >> 61) {
        case 0: cilc_move_references(slots + index, slots + random / 7 % (SHARED_SLOTS - 64), 5 * sizeof *slots); break;
        case 1: use_array_of_structs(tree, random % (i % 50 == 0 ? 2000 : 40)); break;
        case 2: use_monitor_and_handles(tree); break;
        case 3: store(&tree->left, new_tree(CHURN_DEPTH - 1)); break;
        case 4:
            store(&new_object(FINALIZABLE, 0)->left, new_tree(CHURN_DEPTH));
            __atomic_add_fetch(&finalizable_made, 1, __ATOMIC_RELAXED);
            break;
        default: store(&slots[index], new_tree(CHURN_DEPTH));
        }
    }
}

static void churn_on_several_threads(void) {
    on_finalize = check_finalized;
    CilcArray *shared = static_roots[0] = new_array(NODES, SHARED_SLOTS);
    for (int i = 0; i < SHARED_SLOTS; i++) store(&nodes_of(shared)[i], new_tree(CHURN_DEPTH));
    for (uintptr_t round = 0; round < 3; round++) {
        CilcThread *threads[CHURN_THREADS];
        for (uintptr_t i = 0; i < CHURN_THREADS; i++) threads[i] = start_thread(churn, (void *)(round * 100 + i));
        for (int i = 0; i < CHURN_THREADS; i++) join_thread(threads[i]);
    }
    collect_major();
    cilc_wait_for_pending_finalizers();
    ck_assert_int_eq(damaged, 0);
    ck_assert_int_gt(finalizable_ended, finalizable_made - 10);
}

START_TEST(threads_that_share_a_heap_keep_it_intact) {
    setenv("DOTNET_PROCESSOR_COUNT", "4", true); // So that there are helpers on any machine.
    if (_i == 1) setenv("CILC_GC_STRESS", "1", true);
    start_runtime();
    churn_on_several_threads();
    ck_assert_int_gt(cilc_collection_count(0), 3);
}
END_TEST

enum { GRAPH_NODES = 100000 };

// Node i refers to nodes 7i and 13i, so that workers keep meeting at the same objects.
static void build_graph(void *unused) {
    (void)unused;
    Node **nodes = nodes_of(static_roots[0] = new_array(NODES, GRAPH_NODES));
    for (int i = 0; i < GRAPH_NODES; i++) store(&nodes[i], new_object(NODE, i));
    for (int i = 0; i < GRAPH_NODES; i++) {
        store(&nodes[i]->left, nodes[i * 7 % GRAPH_NODES]);
        store(&nodes[i]->right, nodes[i * 13 % GRAPH_NODES]);
    }
}

START_TEST(workers_agree_on_one_copy_of_each_object) {
    setenv("DOTNET_PROCESSOR_COUNT", "4", true);
    start_runtime();
    cilc_stress_level = 1; // Helpers then join however busy the machine is.
    cilc_hire_helpers();
    for (int round = 0; round < 20; round++) {
        cilc_policy.copy_young = round % 4 != 0;
        run_apart(build_graph, NULL);
        cilc_collect(round % 2 ? 0 : -1, false);
        Node **nodes = nodes_of(static_roots[0]);
        for (int i = 0; i < GRAPH_NODES; i++) {
            check(nodes[i]->value == i && nodes[i]->left == nodes[i * 7 % GRAPH_NODES] &&
                  nodes[i]->right == nodes[i * 13 % GRAPH_NODES]);
        }
    }
    ck_assert_int_eq(damaged, 0);
}
END_TEST

START_TEST(the_verifier_catches_a_store_without_a_barrier) {
    setenv("CILC_GC_STRESS", "1", true);
    start_runtime();
    CilcArray *old = new_array(NODES, 1000);
    for (Instant end = cilc_now() + (int64_t)10 * SECOND; cilc_now() < end;) {
        for (uint32_t i = 0; i < old->length; i++) ((Node *volatile *)old->data)[i] = new_object(NODE, 0);
    }
}
END_TEST

Suite *suspension_suite(void) {
    Suite *suite = suite_create("suspension");
    TCase *tests = add_case(suite, "rules", true);
    tcase_add_loop_test(tests, a_collection_may_come_after_any_instruction, 0, 3);
    tcase_add_test(tests, a_loop_without_calls_is_stopped_and_its_vector_registers_are_roots);
    tcase_add_test(tests, references_survive_native_calls_and_callbacks);
    tcase_add_test(tests, a_thread_in_native_code_is_not_signalled);
    tcase_add_test(tests, threads_made_by_native_code_can_call_in_and_end);

    tests = add_case(suite, "stress", false);
    tcase_add_loop_test(tests, threads_that_share_a_heap_keep_it_intact, 0, 2);
    tcase_add_test(tests, workers_agree_on_one_copy_of_each_object);
    tcase_add_test_raise_signal(tests, the_verifier_catches_a_store_without_a_barrier, SIGABRT);
    return suite;
}
