// workers.c: the helper threads, and the pool through which work passes between them.
#include "runtime/gc/workers.h"

#include <string.h>

#include "runtime/gc/resources.h"
#include "runtime/gc/stress.h"
#include "runtime/threads/managed_thread.h"

// A shallower stack is likely a linked list, which cannot be shared.
enum { FEWEST_ITEMS_TO_SHARE = 4, MOST_ITEMS_TO_SHARE = 4096 };

static struct {
    SpinLock lock;
    WordStack items;
    uint32_t busy_workers;
} __attribute__((aligned(128))) pool;

// Busy workers read this all the time, so it has a cache line of its own.
static struct {
    bool work;
} __attribute__((aligned(128))) wanted;

static uint32_t helper_count;
static uint32_t calls;
static void (*task)(uint32_t worker);

static void *run_helper(void *worker) {
    pthread_setname_np(pthread_self(), "cilc GC");
    for (uint32_t seen = 0;;) {
        cilc_futex_wait(&calls, seen, NEVER);
        seen = __atomic_load_n(&calls, __ATOMIC_ACQUIRE);
        if (seen != 0) task((uint32_t)(uintptr_t)worker);
    }
    return NULL;
}

void cilc_hire_helpers(void) {
    static bool hired;
    if (hired) return;
    hired = true;
    while (helper_count + 1 < MOST_WORKERS && (int32_t)helper_count + 1 < cilc_processor_count() &&
           cilc_start_helper(run_helper, (void *)(uintptr_t)(helper_count + 1))) {
        helper_count++;
    }
}

bool cilc_call_helpers(void (*work)(uint32_t worker)) {
    if (helper_count == 0) return false;
    int32_t idle = cilc_stress_level > 0 ? MOST_WORKERS : cilc_idle_processor_count();
    if (idle <= 0) return false;
    cilc_spin_lock(&pool.lock);
    pool.busy_workers = 1;
    cilc_spin_unlock(&pool.lock);
    task = work;
    __atomic_add_fetch(&calls, 1, __ATOMIC_RELEASE);
    cilc_futex_wake(&calls, idle);
    return true;
}

static void append(WordStack *stack, const uintptr_t *items, size_t count) {
    cilc_words_reserve(stack, count);
    memcpy(stack->words + stack->count, items, count * sizeof *items);
    stack->count += count;
}

bool cilc_find_work(WordStack *stack, bool already_busy) {
    if (already_busy) return true;
    for (uint32_t attempts = 0;; attempts++) {
        cilc_spin_lock(&pool.lock);
        size_t count = pool.items.count;
        bool finished = count == 0 && pool.busy_workers == 0;
        if (count > 0) {
            append(stack, pool.items.words, count);
            pool.items.count = 0;
            pool.busy_workers++;
        }
        cilc_spin_unlock(&pool.lock);
        if (count > 0 || finished) return !finished;
        if (!__atomic_load_n(&wanted.work, __ATOMIC_RELAXED)) __atomic_store_n(&wanted.work, true, __ATOMIC_RELAXED);
        cilc_back_off(attempts);
    }
}

void cilc_finish_work(void) {
    cilc_spin_lock(&pool.lock);
    pool.busy_workers--;
    cilc_spin_unlock(&pool.lock);
}

// The oldest items stand for the most work. The gap that they leave is filled from the top, whatever the stack's depth.
void cilc_share_work(WordStack *stack) {
    if (!__atomic_load_n(&wanted.work, __ATOMIC_RELAXED) || stack->count < FEWEST_ITEMS_TO_SHARE) return;
    __atomic_store_n(&wanted.work, false, __ATOMIC_RELAXED);
    size_t count = stack->count / 2 < MOST_ITEMS_TO_SHARE ? stack->count / 2 : MOST_ITEMS_TO_SHARE;
    cilc_spin_lock(&pool.lock);
    append(&pool.items, stack->words, count);
    cilc_spin_unlock(&pool.lock);
    stack->count -= count;
    memcpy(stack->words, stack->words + stack->count, count * sizeof *stack->words);
}
