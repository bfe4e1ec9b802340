// park.c: sleeping on a thread's wake word.
#include "runtime/threads/park.h"

#include "runtime/threads/mutator.h"
#include "runtime/threads/socket_watch.h"

static uint32_t wake_reasons(void) {
    return __atomic_load_n(&cilc_thread.thread->wake, __ATOMIC_ACQUIRE);
}

void cilc_prepare_to_park(void) {
    __atomic_fetch_and(&cilc_thread.thread->wake, ~(uint32_t)WAKE_SIGNALLED, __ATOMIC_SEQ_CST);
}

static WaitResult sleep_until(Instant deadline, bool interruptible) {
    for (;;) {
        uint32_t reasons = wake_reasons();
        if (reasons & WAKE_SIGNALLED) return WAIT_SIGNALLED;
        if (interruptible && (reasons & WAKE_INTERRUPTED)) return WAIT_INTERRUPTED;
        if (!cilc_block(&cilc_thread.thread->wake, reasons, deadline)) return WAIT_TIMED_OUT;
    }
}

WaitResult cilc_park(Instant deadline, bool interruptible) {
    CilcThread *self = cilc_thread.thread;
    __atomic_fetch_or(&self->state, THREAD_WAITING, __ATOMIC_RELEASE);
    cilc_recall_socket_watch();
    WaitResult result = sleep_until(deadline, interruptible);
    __atomic_fetch_and(&self->state, ~(uint32_t)THREAD_WAITING, __ATOMIC_RELEASE);
    return result;
}

WaitResult cilc_finish_park(WaitResult result) {
    if (wake_reasons() & WAKE_SIGNALLED) return WAIT_SIGNALLED;
    if (result == WAIT_INTERRUPTED) cilc_take_interrupt();
    return result;
}

bool cilc_take_interrupt(void) {
    if (!(wake_reasons() & WAKE_INTERRUPTED)) return false;
    __atomic_fetch_and(&cilc_thread.thread->wake, ~(uint32_t)WAKE_INTERRUPTED, __ATOMIC_SEQ_CST);
    return true;
}

void cilc_signal_thread(CilcThread *thread, WakeList *wakes) {
    if (wakes->count == WAKE_LIST_SIZE) cilc_wake_all(wakes);
    wakes->words[wakes->count++] = &thread->wake;
    __atomic_fetch_or(&thread->wake, WAKE_SIGNALLED, __ATOMIC_SEQ_CST);
}

void cilc_wake_all(WakeList *wakes) {
    for (uint32_t i = 0; i < wakes->count; i++) cilc_futex_wake(wakes->words[i], 1);
    wakes->count = 0;
}
