// futex.h: the kernel's clock, waits and barriers. Nothing here takes a libc lock, changes errno or knows of the
// collector, so all of it may be used in signal handlers and while the world is stopped.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Nanoseconds on the monotonic clock.
typedef int64_t Instant;
#define NEVER INT64_MAX
enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

Instant cilc_now(void);

// A negative timeout is infinite.
static inline Instant cilc_deadline_after(int32_t milliseconds) {
    return milliseconds < 0 ? NEVER : cilc_now() + (Instant)milliseconds * MILLISECOND;
}

// Sleeps if the word has the expected value. May return early; false means that the deadline has passed.
bool cilc_futex_wait(const uint32_t *word, uint32_t expected, Instant deadline);

// The word may have been freed.
void cilc_futex_wake(const uint32_t *word, int32_t threads);

void cilc_nap(int64_t nanoseconds);

// One step of a busy wait. It gives way to other threads, and at last sleeps, as the count of attempts grows.
void cilc_back_off(uint32_t attempts);

// Registering is quick only while the process has one thread.
void cilc_process_barrier_initialize(void);

// A full memory barrier on every running thread of the process.
void cilc_process_barrier(void);

// For the collector's own threads, which hold it for a few instructions.
typedef struct {
    bool held;
} SpinLock;

static inline void cilc_spin_lock(SpinLock *lock) {
    for (uint32_t attempts = 0; __atomic_exchange_n(&lock->held, true, __ATOMIC_ACQUIRE); attempts++) {
        cilc_back_off(attempts);
    }
}

static inline void cilc_spin_unlock(SpinLock *lock) {
    __atomic_store_n(&lock->held, false, __ATOMIC_RELEASE);
}
