// mutator.c: attaching threads, and stopping them by signal.
//
// A thread that resumes stores `stopped_at` and then loads the request; the collector stores the request and then loads
// `stopped_at`. The collector's process-wide barrier orders both pairs, so the thread's side needs no fence.
#include "runtime/threads/mutator.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/abi/program.h"
#include "runtime/fatal.h"
#include "runtime/gc/allocate.h"
#include "runtime/gc/heap.h"
#include "runtime/threads/thread.h"

#define LARGEST_MAIN_STACK ((rlim_t)1 << 32)
enum { PAGE = 4096, SIGNAL_STACK_SIZE = 64 << 10, STATICS_ALIGNMENT = 64, SPINS_BEFORE_SLEEP = 48 };
enum { POLL_INTERVAL = 200 * MICROSECOND, POLLS_PER_SIGNAL = 50 };

// What .NET requires for RuntimeHelpers.EnsureSufficientExecutionStack.
enum { SUFFICIENT_STACK = 128 << 10 };

_Thread_local CilcThreadBlock cilc_thread;
_Thread_local Mutator cilc_mutator;
uint32_t cilc_stop_requested;
int cilc_stop_signal; // Debuggers read it.
struct MutatorList cilc_mutators;

static uint32_t arrivals; // Changes when a thread has stopped.

extern void *__libc_stack_end; // glibc's: just above main's frame.

static bool stop_is_requested(void) {
    return __atomic_load_n(&cilc_stop_requested, __ATOMIC_ACQUIRE) != 0;
}

static void publish(uintptr_t stopped_at) {
    __atomic_store_n(&cilc_mutator.stopped_at, stopped_at, __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static void announce_arrival(void) {
    __atomic_add_fetch(&arrivals, 1, __ATOMIC_RELEASE);
    cilc_futex_wake(&arrivals, 1);
}

__attribute__((noinline)) void cilc_sit_out_collections(uintptr_t stopped_at) {
    do {
        publish(stopped_at);
        announce_arrival();
        while (stop_is_requested()) cilc_futex_wait(&cilc_stop_requested, 1, NEVER);
        publish(0);
    } while (stop_is_requested());
}

void cilc_leave_native(void) {
    uintptr_t stopped_at = cilc_mutator.stopped_at;
    publish(0);
    if (__builtin_expect(stop_is_requested(), false)) cilc_sit_out_collections(stopped_at);
}

// The fences after cilc_leave_native keep the frame that was published in place: they rule out a tail call.
__attribute__((noinline)) void cilc_stop_here(void) {
    cilc_mutator.stop_deferred = false;
    cilc_enter_native();
    cilc_leave_native();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

__attribute__((noinline)) bool cilc_block(const uint32_t *word, uint32_t expected, Instant deadline) {
    cilc_enter_native();
    bool in_time = cilc_futex_wait(word, expected, deadline);
    cilc_leave_native();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return in_time;
}

// The kernel has saved every register, vector ones too, between this frame and the interrupted one's red zone.
static void on_stop_signal(int signal) {
    (void)signal;
    Mutator *self = &cilc_mutator;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (!stop_is_requested()) return;
    if (self->stopped_at != 0) {
        announce_arrival();
    } else if (self->unstoppable) {
        self->stop_deferred = true;
    } else if (frame >= self->stack_low && frame < self->stack_high) { // Else on another stack: the signal is resent.
        cilc_sit_out_collections(frame | STOPPED_BY_SIGNAL);
    }
}

void cilc_suspension_initialize(int signal) {
    cilc_stop_signal = signal;
    cilc_process_barrier_initialize();
    struct sigaction action = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(cilc_stop_signal, &action, NULL);
}

// Notes the threads that have stopped since the last call, and says whether all have.
static bool gather(bool signal_the_rest) {
    bool all_stopped = true;
    Mutator *mutator;
    LIST_FOREACH(mutator, &cilc_mutators, link) {
        if (mutator->scan_from == 0) mutator->scan_from = __atomic_load_n(&mutator->stopped_at, __ATOMIC_ACQUIRE);
        if (mutator->scan_from != 0) continue;
        all_stopped = false;
        if (signal_the_rest) pthread_kill(mutator->handle, cilc_stop_signal);
    }
    return all_stopped;
}

void cilc_stop_world(void) {
    __atomic_store_n(&cilc_stop_requested, 1, __ATOMIC_SEQ_CST);
    bool alone = true;
    Mutator *mutator;
    LIST_FOREACH(mutator, &cilc_mutators, link) {
        mutator->scan_from = 0;
        alone &= mutator == &cilc_mutator;
    }
    if (!alone) cilc_process_barrier();
    if (gather(true)) return;

    for (uint32_t attempts = 0; attempts < SPINS_BEFORE_SLEEP; attempts++) {
        if (gather(false)) return;
        cilc_back_off(attempts);
    }
    // A thread that enters native code with the signal blocked does not announce itself, hence the polling.
    for (uint32_t polls = 1;; polls++) {
        uint32_t seen = __atomic_load_n(&arrivals, __ATOMIC_ACQUIRE);
        if (gather(polls % POLLS_PER_SIGNAL == 0)) return;
        cilc_futex_wait(&arrivals, seen, cilc_now() + POLL_INTERVAL);
    }
}

void cilc_resume_world(void) {
    __atomic_store_n(&cilc_stop_requested, 0, __ATOMIC_RELEASE);
    cilc_futex_wake(&cilc_stop_requested, INT32_MAX);
}

// For the first thread, pthread_getattr_np would parse /proc/self/maps. The kernel puts the program's path at the top.
static bool find_main_stack(Mutator *self) {
    const char *path = (const char *)getauxval(AT_EXECFN);
    struct rlimit limit;
    if (!path || getrlimit(RLIMIT_STACK, &limit) != 0) return false;
    uintptr_t high = ((uintptr_t)path + strlen(path) + PAGE) & -(uintptr_t)PAGE;
    uintptr_t low = high - (limit.rlim_cur < LARGEST_MAIN_STACK ? limit.rlim_cur : LARGEST_MAIN_STACK);
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame < low || frame >= high || gettid() != getpid()) return false;
    self->stack_low = low;
    self->stack_high = high;
    self->scan_to = (uintptr_t)__libc_stack_end;
    return true;
}

static void find_stack(Mutator *self) {
    if (find_main_stack(self)) return;
    pthread_attr_t attributes;
    void *low;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) cilc_fatal("Cannot find the stack of a thread.");
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    self->stack_low = (uintptr_t)low;
    self->stack_high = self->scan_to = (uintptr_t)low + size;
}

// A thread of the host program may have a signal stack already.
static void prepare_signals(Mutator *self) {
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
        self->signal_stack = cilc_require_memory(malloc(SIGNAL_STACK_SIZE));
        sigaltstack(&(stack_t){.ss_sp = self->signal_stack, .ss_size = SIGNAL_STACK_SIZE}, NULL);
    }
    sigset_t needed;
    sigemptyset(&needed);
    sigaddset(&needed, cilc_stop_signal);
    sigaddset(&needed, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &needed, NULL);
}

void cilc_mutator_attach(uintptr_t scan_to) {
    Mutator *self = &cilc_mutator;
    *self = (Mutator){.block = &cilc_thread, .handle = pthread_self()};
    find_stack(self);
    if (scan_to != 0) self->scan_to = scan_to;
    prepare_signals(self);

    size_t statics_size = (cilc_program.thread_statics_size + STATICS_ALIGNMENT) & -(size_t)STATICS_ALIGNMENT;
    cilc_thread.statics = memset(cilc_require_memory(aligned_alloc(STATICS_ALIGNMENT, statics_size)), 0, statics_size);

    cilc_lock(&cilc_heap_lock);
    LIST_INSERT_HEAD(&cilc_mutators, self, link);
    cilc_unlock(&cilc_heap_lock);
}

void cilc_mutator_detach(void) {
    Mutator *self = &cilc_mutator;
    cilc_lock(&cilc_heap_lock);
    cilc_retire_allocator(self);
    LIST_REMOVE(self, link);
    cilc_unlock(&cilc_heap_lock);

    if (self->signal_stack) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(self->signal_stack);
    free(cilc_thread.statics);
    cilc_thread = (CilcThreadBlock){0};
    *self = (Mutator){0};
}

void cilc_thread_stack_bounds(uintptr_t *low, uintptr_t *high) {
    *low = cilc_mutator.stack_low;
    *high = cilc_mutator.stack_high;
}

bool cilc_has_sufficient_stack(void) {
    return (uintptr_t)__builtin_frame_address(0) >= cilc_mutator.stack_low + SUFFICIENT_STACK;
}
