// waitable.h: events, semaphores and mutexes with the semantics of Win32, on which CoreLib builds WaitHandle.
#pragma once
#include "runtime/threads/park.h"

typedef struct Waitable Waitable;

enum { MOST_WAIT_HANDLES = 64 };

// Flags of cilc_wait.
enum {
    WAIT_FOR_ALL = 1,
    WAIT_UNINTERRUPTIBLY = 2,
    WAIT_IN_FRONT = 4, // Ahead of earlier waiters, which keeps the thread pool's busiest threads warm.
};

Waitable *cilc_event_create(bool manual_reset, bool signalled);
Waitable *cilc_semaphore_create(int32_t count, int32_t maximum);
Waitable *cilc_mutex_create(bool owned);

// Nobody may be waiting for it, or use it afterwards.
void cilc_waitable_close(Waitable *waitable);

// Sets an event, adds `count` to a semaphore or releases a mutex. `previous`, unless NULL, gets a semaphore's count.
WaitResult cilc_waitable_signal(Waitable *waitable, int32_t count, int32_t *previous);
WaitResult cilc_event_reset(Waitable *event);

// Gives a WaitResult, with the index of the object added when one of several is enough.
int32_t cilc_wait(Waitable *const *waitables, int32_t count, int32_t milliseconds, uint32_t flags);

// For a thread that is ending.
void cilc_abandon_mutexes(CilcThread *thread);
