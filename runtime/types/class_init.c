// class_init.c: CilcClassInit.owner is the id of the thread that runs the constructor, or one of the values below.
#include "runtime/types/class_init.h"

#include <pthread.h>

#include "runtime/abi/calls.h"
#include "runtime/threads/thread.h"

enum { OWNER_NONE = 0, OWNER_FAILED = INT32_MAX };

typedef struct Waiter {
    uint32_t thread;
    const CilcClassInit *awaited;
    struct Waiter *next;
} Waiter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static Waiter *waiters;

static bool is_running(const CilcClassInit *state) {
    return state->owner != OWNER_NONE && state->owner != OWNER_FAILED;
}

// Follows who waits for whom. No thread ever waits in a cycle, so the chain has an end.
static bool would_deadlock(const CilcClassInit *state, uint32_t self) {
    while (state->owner != self) {
        const Waiter *waiter = waiters;
        while (waiter && waiter->thread != state->owner) waiter = waiter->next;
        if (!waiter) return false;
        state = waiter->awaited;
    }
    return true;
}

static void await(const CilcClassInit *state, uint32_t self) {
    Waiter waiter = {.thread = self, .awaited = state, .next = waiters};
    waiters = &waiter;
    cilc_enter_native();
    while (is_running(state)) pthread_cond_wait(&finished, &lock);
    cilc_leave_native();

    Waiter **link = &waiters;
    while (*link != &waiter) link = &(*link)->next;
    *link = waiter.next;
}

CilcClassInitTurn cilc_class_init_begin(CilcClassInit *state) {
    uint32_t self = (uint32_t)cilc_current_thread_id();
    pthread_mutex_lock(&lock);
    if (is_running(state) && !would_deadlock(state, self)) await(state, self);

    CilcClassInitTurn turn = state->owner == OWNER_FAILED ? CILC_CLASS_INIT_FAILED : CILC_CLASS_INIT_PROCEED;
    if (state->owner == OWNER_NONE && !state->done) {
        state->owner = self;
        turn = CILC_CLASS_INIT_RUN;
    }
    pthread_mutex_unlock(&lock);
    return turn;
}

void cilc_class_init_end(CilcClassInit *state, bool succeeded) {
    pthread_mutex_lock(&lock);
    state->owner = succeeded ? OWNER_NONE : OWNER_FAILED;
    __atomic_store_n(&state->done, succeeded, __ATOMIC_RELEASE); // Compiled code reads it without the lock.
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
}
