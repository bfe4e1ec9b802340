// managed_thread.c: the life of a thread, from its creation or first call into managed code to its end.
#include "runtime/threads/managed_thread.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/debugger.h"
#include "runtime/gc/collect.h"
#include "runtime/gc/pages.h"
#include "runtime/threads/faults.h"
#include "runtime/threads/lock.h"
#include "runtime/threads/mutator.h"
#include "runtime/threads/park.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/waitable.h"

enum { SMALLEST_STACK = 256 << 10, HELPER_STACK = 256 << 10 };

// Guards what follows, and each thread's name, handle and state other than THREAD_WAITING.
static Lock threads_lock;
static WordStack free_ids;
static uint32_t last_id;
static uint32_t foreground_count;

static uint64_t threads_ever;  // Started or adopted, helpers too.
static pthread_key_t exit_key; // Its destructor ends a thread that native code made.

static bool holds_process_open(uint32_t state) {
    return (state & (THREAD_BACKGROUND | THREAD_UNSTARTED | THREAD_STOPPED)) == 0;
}

// Gives the state as it was.
static uint32_t change_state(CilcThread *thread, uint32_t set, uint32_t clear) {
    cilc_lock(&threads_lock);
    uint32_t before = __atomic_fetch_or(&thread->state, set, __ATOMIC_SEQ_CST);
    uint32_t after = __atomic_and_fetch(&thread->state, ~clear, __ATOMIC_SEQ_CST);
    int change = holds_process_open(after) - holds_process_open(before);
    if (change != 0 && __atomic_add_fetch(&foreground_count, change, __ATOMIC_SEQ_CST) == 0) {
        cilc_futex_wake(&foreground_count, INT32_MAX);
    }
    cilc_unlock(&threads_lock);
    return before;
}

CilcThread *cilc_thread_create(void) {
    CilcThread *thread = cilc_require_memory(malloc(sizeof *thread));
    *thread = (CilcThread){.state = THREAD_UNSTARTED, .references = 1, .ended = cilc_event_create(true, false)};
    cilc_lock(&threads_lock);
    thread->id = free_ids.count > 0 ? (uint32_t)free_ids.words[--free_ids.count] : ++last_id;
    cilc_unlock(&threads_lock);
    return thread;
}

static CilcThread *retain(CilcThread *thread) {
    __atomic_add_fetch(&thread->references, 1, __ATOMIC_RELAXED);
    return thread;
}

CilcThread *cilc_thread_retain_current(void) {
    return retain(cilc_thread.thread);
}

void cilc_thread_release(CilcThread *thread) {
    if (__atomic_sub_fetch(&thread->references, 1, __ATOMIC_ACQ_REL) != 0) return;
    cilc_lock(&threads_lock);
    cilc_words_push(&free_ids, thread->id);
    cilc_unlock(&threads_lock);
    cilc_waitable_close(thread->ended);
    free(thread);
}

// Takes over one reference.
static void become(CilcThread *thread, uintptr_t scan_to) {
    cilc_mutator_attach(scan_to);
    cilc_thread.thread = thread;
    cilc_mutator.id = thread->id;
    cilc_lock(&threads_lock);
    thread->handle = pthread_self();
    thread->has_handle = true;
    if (thread->name[0]) pthread_setname_np(thread->handle, thread->name);
    cilc_unlock(&threads_lock);
}

static void announce_end(CilcThread *thread) {
    change_state(thread, THREAD_STOPPED, THREAD_BACKGROUND);
    cilc_waitable_signal(thread->ended, 1, NULL);
}

// The stack and thread statics stop being roots before anyone learns of the end.
static void end_current_thread(void) {
    CilcThread *thread = cilc_thread.thread;
    cilc_mutator_detach();
    cilc_abandon_mutexes(thread);
    cilc_lock(&threads_lock);
    thread->has_handle = false;
    cilc_unlock(&threads_lock);
    announce_end(thread);
    cilc_thread_release(thread);
}

static void end_adopted_thread(void *unused) {
    (void)unused;
    // The frames that were published are gone, and whatever is there now is harmless to scan.
    cilc_leave_native();
    end_current_thread();
}

static void adopt_current_thread(uint32_t state) {
    __atomic_add_fetch(&threads_ever, 1, __ATOMIC_SEQ_CST);
    CilcThread *thread = cilc_thread_create();
    change_state(thread, state, THREAD_UNSTARTED);
    become(thread, 0);
    pthread_setspecific(exit_key, thread);
}

static void *run_thread(void *argument) {
    CilcThread *thread = argument;
    become(thread, (uintptr_t)__builtin_frame_address(0));
    thread->entry(thread->argument);
    end_current_thread();
    return NULL;
}

__attribute__((noinline)) static bool spawn(void *(*entry)(void *), void *argument, size_t stack_size) {
    __atomic_add_fetch(&threads_ever, 1, __ATOMIC_SEQ_CST);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (stack_size > 0)
        pthread_attr_setstacksize(&attributes, stack_size < SMALLEST_STACK ? SMALLEST_STACK : stack_size);
    pthread_t handle;
    bool started = pthread_create(&handle, &attributes, entry, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

StartResult cilc_thread_start(CilcThread *thread, int32_t stack_size, void (*entry)(void *), void *argument) {
    if (!(change_state(thread, 0, THREAD_UNSTARTED) & THREAD_UNSTARTED)) return START_REPEATED;
    thread->entry = entry;
    thread->argument = argument;
    if (spawn(run_thread, retain(thread), (size_t)stack_size)) return START_SUCCEEDED;
    change_state(thread, THREAD_UNSTARTED, 0);
    cilc_thread_release(thread);
    return START_FAILED;
}

bool cilc_start_helper(void *(*entry)(void *), void *argument) {
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool started = spawn(entry, argument, HELPER_STACK);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return started;
}

static void initialize(int stop_signal) {
    cilc_suspension_initialize(stop_signal);
    pthread_key_create(&exit_key, end_adopted_thread);
    cilc_collector_initialize();
}

void cilc_runtime_initialize(void) {
    cilc_faults_initialize();
    initialize(&cilc_debugger_support ? cilc_debugger_support.choose_stop_signal(SIGRTMIN) : SIGRTMIN);
    adopt_current_thread(0);
}

void cilc_runtime_initialize_as_guest(int stop_signal) {
    cilc_faults_initialize_as_guest();
    initialize(stop_signal);
}

bool cilc_is_only_thread_ever(void) {
    return cilc_thread.thread && __atomic_load_n(&threads_ever, __ATOMIC_SEQ_CST) == 1;
}

// As on .NET, a thread that joins the main one goes on once Main has returned.
void cilc_wait_for_foreground_threads(void) {
    announce_end(cilc_thread.thread);
    for (uint32_t count; (count = __atomic_load_n(&foreground_count, __ATOMIC_ACQUIRE)) != 0;) {
        cilc_block(&foreground_count, count, NEVER);
    }
}

void cilc_enter_managed(CilcCallbackFrame *frame) {
    Mutator *self = &cilc_mutator;
    if (!cilc_thread.thread) {
        adopt_current_thread(THREAD_BACKGROUND);
        *frame = (CilcCallbackFrame){.stopped_at = self->scan_to};
        return;
    }
    memcpy(frame->registers, self->registers, sizeof self->registers);
    frame->stopped_at = self->stopped_at;
    frame->outer = self->callbacks;
    self->callbacks = frame;
    if (self->stopped_at != 0) cilc_leave_native();
}

void cilc_leave_managed(CilcCallbackFrame *frame) {
    cilc_mutator.callbacks = frame->outer;
    memcpy(cilc_mutator.registers, frame->registers, sizeof cilc_mutator.registers);
    __atomic_store_n(&cilc_mutator.stopped_at, frame->stopped_at, __ATOMIC_RELEASE);
}

int32_t cilc_current_thread_id(void) {
    return (int32_t)cilc_mutator.id;
}

int32_t cilc_thread_id(const CilcThread *thread) {
    return (int32_t)thread->id;
}

int32_t cilc_thread_state(const CilcThread *thread) {
    return (int32_t)__atomic_load_n(&thread->state, __ATOMIC_ACQUIRE);
}

void cilc_thread_set_background(CilcThread *thread, bool background) {
    change_state(thread, background ? THREAD_BACKGROUND : 0, background ? 0 : THREAD_BACKGROUND);
}

// The first thread's name is the process's, which tools go by, so it stays.
void cilc_thread_set_name(CilcThread *thread, const char *name) {
    cilc_lock(&threads_lock);
    strncpy(thread->name, name, sizeof thread->name - 1);
    if (thread->has_handle && thread->entry) pthread_setname_np(thread->handle, thread->name);
    cilc_unlock(&threads_lock);
}

void cilc_thread_interrupt(CilcThread *thread) {
    __atomic_fetch_or(&thread->wake, WAKE_INTERRUPTED, __ATOMIC_SEQ_CST);
    cilc_futex_wake(&thread->wake, 1);
}

int32_t cilc_thread_join(CilcThread *thread, int32_t milliseconds) {
    return cilc_wait(&thread->ended, 1, milliseconds, 0);
}

int32_t cilc_thread_sleep(int32_t milliseconds) {
    if (cilc_take_interrupt()) return WAIT_INTERRUPTED;
    if (milliseconds == 0) {
        sched_yield();
        return WAIT_TIMED_OUT;
    }
    cilc_prepare_to_park();
    return cilc_finish_park(cilc_park(cilc_deadline_after(milliseconds), true));
}

bool cilc_thread_yield(void) {
    return sched_yield() == 0;
}

// The class library's spin counts are tuned to iterations of about 37 ns. A pause takes from 3 to 50, by processor.
void cilc_thread_spin(int32_t iterations) {
    enum { TICKS_PER_ITERATION = 100 };
    uint64_t start = __builtin_ia32_rdtsc(), length = iterations > 0 ? (uint64_t)iterations * TICKS_PER_ITERATION : 0;
    while (__builtin_ia32_rdtsc() - start < length) __builtin_ia32_pause();
}

uint64_t cilc_thread_system_id(void) {
    return (uint64_t)gettid();
}
