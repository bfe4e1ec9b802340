// waitable.c: waiting for any or all of several objects.
//
// One lock covers every object, which makes waiting for all of them atomic. Whoever signals an object acquires it on
// behalf of the waiters, so a signal is never lost to a reset that follows it.
#include "runtime/threads/waitable.h"

#include <stdlib.h>

#include "runtime/gc/pages.h"
#include "runtime/threads/lock.h"

typedef enum { MANUAL_EVENT, AUTOMATIC_EVENT, SEMAPHORE, MUTEX } WaitableKind;

typedef struct Wait Wait;

typedef struct WaitLink {
    TAILQ_ENTRY(WaitLink) link;
    Wait *wait;
} WaitLink;

struct Wait {
    CilcThread *thread;
    Waitable *const *waitables;
    WaitLink *links; // One for each of them.
    int32_t count;
    bool for_all;
    int32_t result;
};

struct Waitable {
    WaitableKind kind;
    int32_t count; // For an event, 1 when it is set. For a mutex, how often its owner has acquired it.
    int32_t maximum;
    bool abandoned;
    CilcThread *owner;
    LIST_ENTRY(Waitable) owned;
    TAILQ_HEAD(, WaitLink) waiters;
};

static Lock wait_lock;

static Waitable *create(WaitableKind kind, int32_t count, int32_t maximum) {
    Waitable *waitable = cilc_require_memory(malloc(sizeof *waitable));
    *waitable = (Waitable){.kind = kind, .count = count, .maximum = maximum};
    TAILQ_INIT(&waitable->waiters);
    return waitable;
}

static bool is_valid(const Waitable *waitable) {
    return waitable != NULL && (intptr_t)waitable != -1;
}

static bool is_available(const Waitable *waitable, const CilcThread *thread) {
    return waitable->kind == MUTEX ? !waitable->owner || waitable->owner == thread : waitable->count > 0;
}

static WaitResult acquire(Waitable *waitable, CilcThread *thread) {
    if (waitable->kind != MUTEX) {
        if (waitable->kind != MANUAL_EVENT) waitable->count--;
        return WAIT_SIGNALLED;
    }
    if (waitable->count++ == 0) {
        waitable->owner = thread;
        LIST_INSERT_HEAD(&thread->mutexes, waitable, owned);
    }
    bool abandoned = waitable->abandoned;
    waitable->abandoned = false;
    return abandoned ? WAIT_ABANDONED : WAIT_SIGNALLED;
}

static void disown(Waitable *mutex) {
    LIST_REMOVE(mutex, owned);
    mutex->owner = NULL;
    mutex->count = 0;
}

static bool try_acquire_any(Wait *wait) {
    for (int32_t i = 0; i < wait->count; i++) {
        if (!is_available(wait->waitables[i], wait->thread)) continue;
        wait->result = acquire(wait->waitables[i], wait->thread) + i;
        return true;
    }
    return false;
}

static bool try_acquire_all(Wait *wait) {
    for (int32_t i = 0; i < wait->count; i++) {
        if (!is_available(wait->waitables[i], wait->thread)) return false;
    }
    wait->result = WAIT_SIGNALLED;
    for (int32_t i = 0; i < wait->count; i++) {
        if (acquire(wait->waitables[i], wait->thread) == WAIT_ABANDONED) wait->result = WAIT_ABANDONED;
    }
    return true;
}

static bool try_satisfy(Wait *wait) {
    return wait->for_all ? try_acquire_all(wait) : try_acquire_any(wait);
}

static void enqueue(Wait *wait, bool in_front) {
    for (int32_t i = 0; i < wait->count; i++) {
        WaitLink *link = &wait->links[i];
        link->wait = wait;
        if (in_front) {
            TAILQ_INSERT_HEAD(&wait->waitables[i]->waiters, link, link);
        } else {
            TAILQ_INSERT_TAIL(&wait->waitables[i]->waiters, link, link);
        }
    }
}

static void dequeue(Wait *wait) {
    for (int32_t i = 0; i < wait->count; i++) TAILQ_REMOVE(&wait->waitables[i]->waiters, &wait->links[i], link);
}

static void serve_waiters(Waitable *waitable, WakeList *wakes) {
    WaitLink *link = TAILQ_FIRST(&waitable->waiters);
    while (link && is_available(waitable, NULL)) {
        Wait *wait = link->wait;
        while (link && link->wait == wait) link = TAILQ_NEXT(link, link); // It may name the object several times.
        if (!try_satisfy(wait)) continue;
        dequeue(wait);
        cilc_signal_thread(wait->thread, wakes);
    }
}

Waitable *cilc_event_create(bool manual_reset, bool signalled) {
    return create(manual_reset ? MANUAL_EVENT : AUTOMATIC_EVENT, signalled, 1);
}

Waitable *cilc_semaphore_create(int32_t count, int32_t maximum) {
    return create(SEMAPHORE, count, maximum);
}

Waitable *cilc_mutex_create(bool owned) {
    Waitable *mutex = create(MUTEX, 0, 0);
    if (owned) cilc_wait(&mutex, 1, 0, WAIT_UNINTERRUPTIBLY);
    return mutex;
}

void cilc_waitable_close(Waitable *waitable) {
    cilc_lock(&wait_lock);
    if (waitable->owner) disown(waitable);
    cilc_unlock(&wait_lock);
    free(waitable);
}

static WaitResult release(Waitable *waitable, int32_t count) {
    switch (waitable->kind) {
    case MANUAL_EVENT:
    case AUTOMATIC_EVENT: waitable->count = 1; break;
    case SEMAPHORE:
        if (count > waitable->maximum - waitable->count) return WAIT_TOO_MANY_POSTS;
        waitable->count += count;
        break;
    case MUTEX:
        if (waitable->owner != cilc_thread.thread) return WAIT_NOT_OWNER;
        if (--waitable->count == 0) disown(waitable);
        break;
    }
    return WAIT_SIGNALLED;
}

WaitResult cilc_waitable_signal(Waitable *waitable, int32_t count, int32_t *previous) {
    if (!is_valid(waitable)) return WAIT_INVALID_HANDLE;
    WakeList wakes;
    wakes.count = 0;
    cilc_lock(&wait_lock);
    if (previous) *previous = waitable->count;
    WaitResult result = release(waitable, count);
    serve_waiters(waitable, &wakes);
    cilc_unlock(&wait_lock);
    cilc_wake_all(&wakes);
    return result;
}

WaitResult cilc_event_reset(Waitable *event) {
    if (!is_valid(event) || event->kind > AUTOMATIC_EVENT) return WAIT_INVALID_HANDLE;
    cilc_lock(&wait_lock);
    event->count = 0;
    cilc_unlock(&wait_lock);
    return WAIT_SIGNALLED;
}

static WaitResult validate(const Wait *wait) {
    for (int32_t i = 0; i < wait->count; i++) {
        if (!is_valid(wait->waitables[i])) return WAIT_INVALID_HANDLE;
        for (int32_t earlier = 0; wait->for_all && earlier < i; earlier++) {
            if (wait->waitables[earlier] == wait->waitables[i]) return WAIT_DUPLICATE;
        }
    }
    return WAIT_SIGNALLED;
}

static int32_t sleep_in_queues(Wait *wait, Instant deadline, bool interruptible) {
    WaitResult result = cilc_park(deadline, interruptible);
    if (result != WAIT_SIGNALLED) {
        cilc_lock(&wait_lock);
        result = cilc_finish_park(result);
        if (result != WAIT_SIGNALLED) dequeue(wait);
        cilc_unlock(&wait_lock);
    }
    return result == WAIT_SIGNALLED ? wait->result : result;
}

int32_t cilc_wait(Waitable *const *waitables, int32_t count, int32_t milliseconds, uint32_t flags) {
    assert(count > 0 && count <= MOST_WAIT_HANDLES);
    WaitLink links[count];
    Wait wait = {cilc_thread.thread, waitables, links, count, flags & WAIT_FOR_ALL, WAIT_TIMED_OUT};
    bool interruptible = !(flags & WAIT_UNINTERRUPTIBLY);
    WaitResult problem = validate(&wait);
    if (problem != WAIT_SIGNALLED) return problem;
    if (interruptible && cilc_take_interrupt()) return WAIT_INTERRUPTED;

    cilc_lock(&wait_lock);
    bool must_sleep = !try_satisfy(&wait) && milliseconds != 0;
    if (must_sleep) {
        cilc_prepare_to_park();
        enqueue(&wait, flags & WAIT_IN_FRONT);
    }
    cilc_unlock(&wait_lock);
    return must_sleep ? sleep_in_queues(&wait, cilc_deadline_after(milliseconds), interruptible) : wait.result;
}

void cilc_abandon_mutexes(CilcThread *thread) {
    WakeList wakes = {0};
    cilc_lock(&wait_lock);
    for (Waitable *mutex; (mutex = LIST_FIRST(&thread->mutexes));) {
        disown(mutex);
        mutex->abandoned = true;
        serve_waiters(mutex, &wakes);
    }
    cilc_unlock(&wait_lock);
    cilc_wake_all(&wakes);
}
