// futex.c: the system calls behind waiting.
#include "runtime/threads/futex.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "runtime/fatal.h"

enum { PAGE = 4096, SPINNING_ATTEMPTS = 64, YIELDING_ATTEMPTS = 256, PAUSES_PER_ATTEMPT = 4 };

static bool has_membarrier;

Instant cilc_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

bool cilc_futex_wait(const uint32_t *word, uint32_t expected, Instant deadline) {
    int saved_errno = errno;
    struct timespec until = {.tv_sec = deadline / SECOND, .tv_nsec = deadline % SECOND};
    long result = syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == NEVER ? NULL : &until, NULL,
                          FUTEX_BITSET_MATCH_ANY);
    bool timed_out = result != 0 && errno == ETIMEDOUT;
    errno = saved_errno;
    return !timed_out;
}

void cilc_futex_wake(const uint32_t *word, int32_t threads) {
    int saved_errno = errno;
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads);
    errno = saved_errno;
}

void cilc_nap(int64_t nanoseconds) {
    const uint32_t unchanging = 0;
    cilc_futex_wait(&unchanging, 0, cilc_now() + nanoseconds);
}

void cilc_back_off(uint32_t attempts) {
    if (attempts < SPINNING_ATTEMPTS) {
        for (int i = 0; i < PAUSES_PER_ATTEMPT; i++) __builtin_ia32_pause();
    } else if (attempts < YIELDING_ATTEMPTS) {
        sched_yield();
    } else {
        cilc_nap((int64_t)50 * MICROSECOND);
    }
}

void cilc_process_barrier_initialize(void) {
    has_membarrier = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

// Taking away a mapped page makes the kernel interrupt every processor that is running the process.
static void barrier_by_unmapping(void) {
    void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (page == MAP_FAILED) cilc_fatal("Out of memory.");
    munmap(page, PAGE);
}

void cilc_process_barrier(void) {
    int saved_errno = errno;
    if (!has_membarrier || syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0) barrier_by_unmapping();
    errno = saved_errno;
}
