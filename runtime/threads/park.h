// park.h: putting a thread to sleep until another picks it from a queue, the time is up or it is interrupted.
//
// The sleeper prepares and joins a queue under that queue's lock. Unless it was signalled, it takes the lock again and
// calls cilc_finish_park, since a signal may still have come, and leaves the queue if none has.
#pragma once
#include "runtime/threads/managed_thread.h"

// The first three have the values of Win32, which CoreLib expects. An index is added to the first two.
typedef enum {
    WAIT_SIGNALLED = 0,
    WAIT_ABANDONED = 128,
    WAIT_TIMED_OUT = 258,
    WAIT_INTERRUPTED = -1,
    WAIT_NOT_OWNER = -2,
    WAIT_TOO_MANY_POSTS = -3,
    WAIT_DUPLICATE = -4,
    WAIT_INVALID_HANDLE = -5,
} WaitResult;

// Threads that have been signalled, to be woken once the queue's lock is free for them.
enum { WAKE_LIST_SIZE = 16 };
typedef struct {
    uint32_t count;
    const uint32_t *words[WAKE_LIST_SIZE];
} WakeList;

void cilc_prepare_to_park(void);
WaitResult cilc_park(Instant deadline, bool interruptible);

// The final result. It uses up the interrupt if it reports one.
WaitResult cilc_finish_park(WaitResult result);

// Uses up a pending interrupt.
bool cilc_take_interrupt(void);

// The thread may return at once, so nothing on its stack may be touched afterwards.
void cilc_signal_thread(CilcThread *thread, WakeList *wakes);
void cilc_wake_all(WakeList *wakes);
