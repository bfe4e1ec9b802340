// prefault.c: the kernel clears a page when it is first touched, which can take a quarter of the time of a program that
// is building its data. Another processor can do that beforehand. It changes no byte, so nobody waits for it.
#include "runtime/gc/prefault.h"

#include <sys/param.h>

#include "runtime/gc/heap.h"
#include "runtime/gc/policy.h"
#include "runtime/gc/resources.h"
#include "runtime/threads/managed_thread.h"

#define SMALLEST_HEAP (16 * MB)
#define LONGEST_LEAD (8 * MB)

// The regions that are wanted. Both only rise.
static uint32_t first_region, end_region;

static void *run_helper(void *unused) {
    (void)unused;
    pthread_setname_np(pthread_self(), "cilc prefault");
    for (uint32_t next = 0;;) {
        uint32_t end = __atomic_load_n(&end_region, __ATOMIC_ACQUIRE);
        uint32_t first = __atomic_load_n(&first_region, __ATOMIC_RELAXED);
        next = MAX(next, first);
        if (next < end) {
            cilc_pages_populate(cilc_heap.base + (size_t)next++ * REGION_SIZE, REGION_SIZE);
        } else {
            cilc_futex_wait(&end_region, end, NEVER);
        }
    }
    return NULL;
}

static bool have_helper(void) {
    static bool tried, started;
    if (!tried) started = cilc_processor_count() > 1 && cilc_start_helper(run_helper, NULL);
    tried = true;
    return started;
}

void cilc_prefault_ahead(void) {
    static size_t known_size;
    size_t size = cilc_heap.block_count * BLOCK_SIZE;
    if (size == known_size || size < SMALLEST_HEAP) return;
    known_size = size;

    size_t lead = MIN(size / 8, LONGEST_LEAD) & -(size_t)REGION_SIZE, end = size + lead;
    if (end / BLOCK_SIZE > cilc_block_allowance(lead / BLOCK_SIZE, false)) return;
    if (!have_helper() || !cilc_heap_commit(end)) return;
    __atomic_store_n(&first_region, (uint32_t)(size / REGION_SIZE), __ATOMIC_RELAXED);
    __atomic_store_n(&end_region, (uint32_t)(end / REGION_SIZE), __ATOMIC_RELEASE);
    cilc_futex_wake(&end_region, 1);
}
