// finalizers.c: finding finalizable objects that have died, and running their finalizers, critical ones last.
//
// The finalizer thread is the runtime's only housekeeper, so it also returns memory once the program stops allocating.
#include "runtime/gc/finalizers.h"

#include <string.h>

#include "runtime/fatal.h"
#include "runtime/gc/trace.h"
#include "runtime/threads/managed_thread.h"
#include "runtime/threads/mutator.h"
#include "runtime/threads/sync_word.h"

#define IDLE_TIME ((int64_t)5 * SECOND)
#define HEAP_WORTH_TRIMMING (64 * MB)
enum { DEAD_STACK_SIZE = 16 << 10 };
enum { ORDINARY, CRITICAL, QUEUE_COUNT };

// Guarded by the heap lock.
static WordStack registered;
static size_t old_count; // How many of those have been through a collection.
static WordStack queues[QUEUE_COUNT];
static uint32_t collections;

static uint32_t requests;  // Grows when there is work, or someone wants to know that there is none.
static uint32_t completed; // The last request before the queues were found empty.
static bool wanted, started;
static bool sleeps_for_ever;
static const CilcThread *finalizer_thread;
static FinalizerCaller *finalizer_caller;

void cilc_register_finalizer(CilcObject *object) {
    cilc_lock(&cilc_heap_lock);
    cilc_words_push(&registered, (uintptr_t)object);
    cilc_unlock(&cilc_heap_lock);
}

void cilc_suppress_finalizer(CilcObject *object) {
    __atomic_fetch_or(&object->sync, SYNC_FINALIZER_SUPPRESSED, __ATOMIC_RELAXED);
}

// Suppression cancels one registration.
static bool take_suppression(CilcObject *object) {
    if (!(cilc_sync_word(object) & SYNC_FINALIZER_SUPPRESSED)) return false;
    return __atomic_fetch_and(&object->sync, ~SYNC_FINALIZER_SUPPRESSED, __ATOMIC_RELAXED) & SYNC_FINALIZER_SUPPRESSED;
}

void cilc_reregister_finalizer(CilcObject *object) {
    if (!take_suppression(object)) cilc_register_finalizer(object);
}

void cilc_set_finalizer_caller(FinalizerCaller *caller) {
    __atomic_store_n(&finalizer_caller, caller, __ATOMIC_RELEASE);
}

bool cilc_is_finalizer_thread(void) {
    return cilc_thread.thread == __atomic_load_n(&finalizer_thread, __ATOMIC_RELAXED);
}

size_t cilc_pending_finalizer_count(void) {
    return queues[ORDINARY].count + queues[CRITICAL].count;
}

void cilc_trace_finalizer_queue(void) {
    for (WordStack *queue = queues; queue < queues + QUEUE_COUNT; queue++) {
        for (size_t i = 0; i < queue->count; i++) cilc_trace_slot((CilcObject **)&queue->words[i]);
    }
}

// All are found before any is traced, so that objects which die together are finalized together.
bool cilc_queue_dead_finalizables(bool major) {
    size_t pending = cilc_pending_finalizer_count();
    size_t kept = major ? 0 : old_count;
    for (size_t i = kept; i < registered.count; i++) {
        CilcObject *object = (CilcObject *)registered.words[i];
        CilcObject *survivor = cilc_survivor(object);
        if (survivor) {
            registered.words[kept++] = (uintptr_t)survivor;
        } else if (!take_suppression(object)) {
            bool critical = cilc_table_of(object)->traits & CILC_TRAIT_CRITICAL_FINALIZER;
            cilc_words_push(&queues[critical ? CRITICAL : ORDINARY], (uintptr_t)object);
        }
    }
    old_count = registered.count = kept;
    if (cilc_pending_finalizer_count() == pending) return false;
    cilc_trace_finalizer_queue();
    cilc_trace_drain();
    return true;
}

static uint32_t request_work(void) {
    uint32_t request = __atomic_add_fetch(&requests, 1, __ATOMIC_SEQ_CST);
    cilc_futex_wake(&requests, 1);
    return request;
}

void cilc_wake_finalizer(void) {
    collections++;
    bool can_trim = cilc_heap.block_count * BLOCK_SIZE >= HEAP_WORTH_TRIMMING;
    if (cilc_pending_finalizer_count() == 0 && !(can_trim && (sleeps_for_ever || !wanted))) return;
    sleeps_for_ever = false;
    __atomic_store_n(&wanted, true, __ATOMIC_RELEASE);
    request_work();
}

__attribute__((noinline)) static bool run_one_finalizer(void) {
    cilc_lock(&cilc_heap_lock);
    WordStack *queue = &queues[queues[ORDINARY].count > 0 ? ORDINARY : CRITICAL];
    CilcObject *object = queue->count > 0 ? (CilcObject *)queue->words[--queue->count] : NULL;
    cilc_unlock(&cilc_heap_lock);
    if (!object) return false;
    if (take_suppression(object)) return true;

    void (*finalizer)(CilcObject *) = cilc_table_of(object)->info->finalizer;
    FinalizerCaller *caller = __atomic_load_n(&finalizer_caller, __ATOMIC_ACQUIRE);
    if (caller) {
        caller(finalizer, object);
    } else {
        finalizer(object);
    }
    return true;
}

// What finalizers left on the stack would show through the gaps in later frames, and keep their objects alive.
__attribute__((noinline)) static void clear_dead_stack(void) {
    char dead[DEAD_STACK_SIZE];
    explicit_bzero(dead, sizeof dead);
}

// Says whether it should look again later.
static bool trim_if_idle(uint32_t *collections_seen) {
    cilc_lock(&cilc_heap_lock);
    bool idle = sleeps_for_ever = collections == *collections_seen;
    if (idle) cilc_heap_trim(0);
    *collections_seen = collections;
    cilc_unlock(&cilc_heap_lock);
    return !idle;
}

static void run_finalizer_thread(void *unused) {
    (void)unused;
    __atomic_store_n(&finalizer_thread, cilc_thread.thread, __ATOMIC_RELAXED);
    for (uint32_t collections_seen = 0;;) {
        uint32_t request = __atomic_load_n(&requests, __ATOMIC_ACQUIRE);
        while (run_one_finalizer()) {
        }
        clear_dead_stack();
        __atomic_store_n(&completed, request, __ATOMIC_RELEASE);
        cilc_futex_wake(&completed, INT32_MAX);

        Instant deadline = cilc_now() + IDLE_TIME;
        while (!cilc_block(&requests, request, deadline)) {
            deadline = trim_if_idle(&collections_seen) ? cilc_now() + IDLE_TIME : NEVER;
        }
    }
}

void cilc_start_finalizer_if_needed(void) {
    if (!__atomic_load_n(&wanted, __ATOMIC_ACQUIRE) || __atomic_load_n(&started, __ATOMIC_RELAXED)) return;
    if (__atomic_exchange_n(&started, true, __ATOMIC_ACQ_REL)) return;
    CilcThread *thread = cilc_thread_create();
    cilc_thread_set_background(thread, true);
    cilc_thread_set_name(thread, ".NET Finalizer");
    if (cilc_thread_start(thread, 0, run_finalizer_thread, NULL) != START_SUCCEEDED) {
        cilc_fatal("Cannot start the finalizer thread.");
    }
    cilc_thread_release(thread);
}

void cilc_wait_for_pending_finalizers(void) {
    if (!__atomic_load_n(&wanted, __ATOMIC_ACQUIRE) || cilc_is_finalizer_thread()) return;
    cilc_start_finalizer_if_needed();
    uint32_t request = request_work();
    for (uint32_t seen; (int32_t)((seen = __atomic_load_n(&completed, __ATOMIC_ACQUIRE)) - request) < 0;) {
        cilc_block(&completed, seen, NEVER);
    }
}
