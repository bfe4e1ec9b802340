// lock.c: the contended path of the runtime's mutex.
#include "runtime/threads/lock.h"

#include "runtime/threads/mutator.h"

enum { SPINS = 24 };

__attribute__((noinline)) void cilc_lock_slowly(Lock *lock) {
    cilc_enter_native();
    bool taken = false;
    for (uint32_t attempts = 0; attempts < SPINS && !taken; attempts++) {
        cilc_back_off(attempts);
        taken = __atomic_load_n(&lock->state, __ATOMIC_RELAXED) == LOCK_FREE && cilc_try_lock(lock);
    }
    while (!taken && __atomic_exchange_n(&lock->state, LOCK_CONTENDED, __ATOMIC_ACQUIRE) != LOCK_FREE) {
        cilc_futex_wait(&lock->state, LOCK_CONTENDED, NEVER);
    }
    cilc_leave_native();
    __atomic_signal_fence(__ATOMIC_SEQ_CST); // No tail call: the published frame must stay.
}
