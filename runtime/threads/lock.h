// lock.h: the runtime's own mutex. A thread waits for it in native state, so waiting never delays a collection.
#pragma once
#include "runtime/threads/futex.h"

enum { LOCK_FREE, LOCK_HELD, LOCK_CONTENDED };

typedef struct {
    uint32_t state;
} Lock;

void cilc_lock_slowly(Lock *lock);

static inline bool cilc_try_lock(Lock *lock) {
    uint32_t expected = LOCK_FREE;
    return __atomic_compare_exchange_n(&lock->state, &expected, LOCK_HELD, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static inline void cilc_lock(Lock *lock) {
    if (!cilc_try_lock(lock)) cilc_lock_slowly(lock);
}

static inline void cilc_unlock(Lock *lock) {
    if (__atomic_exchange_n(&lock->state, LOCK_FREE, __ATOMIC_RELEASE) == LOCK_CONTENDED) {
        cilc_futex_wake(&lock->state, 1);
    }
}
