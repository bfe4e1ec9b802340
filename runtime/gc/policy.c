// policy.c: sizing the generations.
#include "runtime/gc/policy.h"

#include <sys/param.h>

#include "runtime/fatal.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/resources.h"
#include "runtime/threads/mutator.h"

#define SMALLEST_NURSERY (4 * MB)
#define SMALL_HEAP_NURSERY (12 * MB)
#define LARGEST_NURSERY (32 * MB)
#define CRAMPED_NURSERY (256 * KB)
#define SMALLEST_GROWTH (8 * MB)
#define LARGEST_DOUBLING (64 * MB)
#define SMALLEST_PRESSURE (16 * MB)
#define LONG_TRACE (2 * MB)

// No container is so small that a heap of this size needs its limit looked up.
#define SURELY_ALLOWED (12 * MB)

enum { THROWING_BLOCKS = 8, MOST_EXCESS_BLOCKS = 128 };
enum { REGION_STARTED, REGION_LACKS_MEMORY, REGION_TOO_LARGE, REGION_ALREADY_STARTED };
enum { ALARM_SET, ALARM_LACKS_REGION, ALARM_LACKS_BUDGET, ALARM_ALREADY_SET };
enum { ALARM_PENDING, ALARM_RANG, ALARM_ABANDONED };
enum { LIMIT_REFRESHED, LIMIT_TOO_LOW };

Policy cilc_policy = {
    .nursery = SMALLEST_NURSERY, .major_at = SMALLEST_GROWTH, .copy_young = true, .quiet = QUIET_NONE};

static size_t hard_limit;    // 0 until it is known.
static size_t excess_blocks; // Allowed beyond the limit since an allocation failed.
static size_t last_survivors;
static size_t old_space_after_collection, old_space_after_major;
static size_t quiet_size, quiet_budget;
static size_t alarm_at;
static uint32_t *alarm_state; // Of the alarm that is pending, or NULL.
static int64_t pressure, pressure_at_major;

void cilc_policy_initialize(void) {
    hard_limit = cilc_configured_heap_limit();
    if (hard_limit != 0) cilc_policy.nursery = MAX(MIN(SMALLEST_NURSERY, hard_limit / 4), CRAMPED_NURSERY);
}

static size_t known_limit(void) {
    if (hard_limit == 0) hard_limit = cilc_default_heap_limit();
    return hard_limit;
}

// The side tables take a thirty-second, and the reservation must have room for the excess.
static size_t limit_in_blocks(size_t wanted_bytes) {
    if (hard_limit == 0 && wanted_bytes <= SURELY_ALLOWED) return SURELY_ALLOWED / BLOCK_SIZE;
    size_t limit = known_limit();
    return MIN((limit - limit / 32) / BLOCK_SIZE, cilc_heap.reserved / BLOCK_SIZE / 16 * 15 - MOST_EXCESS_BLOCKS);
}

size_t cilc_block_allowance(size_t count, bool small) {
    return limit_in_blocks((cilc_heap.taken_blocks + count) * BLOCK_SIZE) + (small ? excess_blocks : 0);
}

// A full heap could never be defragmented without a little more. The limit is not looked up here: that takes libc's
// locks.
size_t cilc_copying_allowance(void) {
    size_t blocks = limit_in_blocks(0);
    return blocks + blocks / 32 + (hard_limit == 0 ? blocks : 0);
}

bool cilc_could_ever_fit(size_t size) {
    return size / BLOCK_SIZE < limit_in_blocks(size);
}

void cilc_allow_for_throwing(bool essential) {
    size_t limit = limit_in_blocks(SIZE_MAX), wanted = cilc_heap.taken_blocks + THROWING_BLOCKS;
    size_t most = MOST_EXCESS_BLOCKS + limit / 32;
    if (essential && (wanted > limit + most + THROWING_BLOCKS || wanted <= limit + excess_blocks)) {
        cilc_fatal("Out of memory.");
    }
    if (wanted > limit) excess_blocks = wanted - limit;
}

static size_t old_space(void) {
    return cilc_heap.marked_lines * LINE_SIZE + cilc_heap.large_blocks * BLOCK_SIZE;
}

static void end_alarm(uint32_t outcome) {
    if (!alarm_state) return;
    __atomic_store_n(alarm_state, outcome, __ATOMIC_RELEASE);
    cilc_futex_wake(alarm_state, 1);
    alarm_state = NULL;
}

// A request that is big on its own does not need a collection of next to nothing before it.
bool cilc_nursery_is_full(size_t request) {
    size_t young = cilc_policy.young_bytes;
    if (young + request > alarm_at) end_alarm(ALARM_RANG);
    if (cilc_policy.quiet == QUIET_ACTIVE) return young > quiet_budget;
    return young + request > cilc_policy.nursery && young >= cilc_policy.nursery / 8;
}

static size_t added_pressure(void) {
    return pressure > pressure_at_major ? (size_t)(pressure - pressure_at_major) : 0;
}

// Copies need room besides the nursery's, so a minor collection must not be the one that takes old space past its goal.
CollectionKind cilc_due_collection(void) {
    size_t expected_copies = cilc_policy.copy_young ? last_survivors : 0;
    return old_space_after_collection + expected_copies >= cilc_policy.major_at ? COLLECT_MAJOR : COLLECT_MINOR;
}

bool cilc_expects_long_trace(bool major) {
    return (major ? cilc_policy.old_bytes : last_survivors) >= LONG_TRACE;
}

size_t cilc_defragmentation_budget(void) {
    return MAX(cilc_policy.old_bytes / 8, MB);
}

size_t cilc_spare_memory_to_keep(void) {
    return cilc_policy.nursery + (cilc_policy.major_at - MIN(cilc_policy.major_at, old_space_after_collection));
}

// A nursery that stays in the cache wins unless much of it survives. Scanning cards costs in proportion to old space.
static void resize_nursery(size_t survivors) {
    Policy *policy = &cilc_policy;
    size_t young = policy->young_bytes;
    if (young < policy->nursery / 2) return; // Too small a sample.
    policy->copy_young = survivors <= young / 2;
    if (survivors > young / 32) policy->nursery *= 2;
    if (survivors < young / 256) policy->nursery -= policy->nursery / 8;
    last_survivors = survivors;
}

void cilc_policy_update(bool major, size_t surviving_bytes) {
    Policy *policy = &cilc_policy;
    size_t old = old_space_after_collection = old_space();
    size_t limit = hard_limit == 0 ? SIZE_MAX : limit_in_blocks(0) * BLOCK_SIZE;
    size_t room = limit - MIN(limit, old);
    if (major) {
        // A heap in which next to nothing had died is growing, and tracing it again soon would be as futile.
        bool futile = surviving_bytes > (policy->old_bytes + policy->young_bytes) / 8 * 7;
        size_t growth = MAX(old / 2, futile ? MIN(old, LARGEST_DOUBLING) : 0);
        policy->old_bytes = surviving_bytes;
        policy->major_at = old + MIN(MAX(SMALLEST_GROWTH, growth), room / 4 * 3);
        old_space_after_major = old;
        pressure_at_major = pressure;
        if (cilc_heap.taken_blocks * BLOCK_SIZE < limit) excess_blocks = 0;
    } else {
        policy->old_bytes += surviving_bytes;
        resize_nursery(surviving_bytes);
    }
    size_t largest = MIN(MAX(old_space_after_major, SMALL_HEAP_NURSERY), LARGEST_NURSERY);
    size_t nursery = MAX(MIN(policy->nursery, largest), MAX(SMALLEST_NURSERY, old / 32));
    policy->nursery = MIN(nursery, MAX(room / 2, CRAMPED_NURSERY));
    policy->young_bytes = 0;
}

void cilc_end_quiet_region(QuietState reason) {
    if (cilc_policy.quiet == QUIET_ACTIVE) cilc_policy.quiet = reason;
    end_alarm(ALARM_ABANDONED);
}

// Buffers are handed out whole, and objects do not fill them exactly.
static int32_t start_quiet_region(size_t size) {
    if (cilc_policy.quiet == QUIET_ACTIVE) return REGION_ALREADY_STARTED;
    if (!cilc_could_ever_fit(size)) return REGION_TOO_LARGE;
    quiet_size = size;
    quiet_budget = size + size / 4 + CRAMPED_NURSERY;
    cilc_collect_locked(COLLECT_MAJOR);
    size_t blocks = quiet_budget / BLOCK_SIZE;
    if (cilc_heap.taken_blocks + blocks > cilc_block_allowance(blocks, false)) return REGION_LACKS_MEMORY;
    cilc_policy.quiet = QUIET_ACTIVE;
    return REGION_STARTED;
}

int32_t cilc_start_no_collection_region(int64_t size) {
    cilc_lock(&cilc_heap_lock);
    int32_t status = start_quiet_region((size_t)size);
    cilc_unlock(&cilc_heap_lock);
    return status;
}

int32_t cilc_end_no_collection_region(void) {
    cilc_lock(&cilc_heap_lock);
    QuietState state = cilc_policy.quiet;
    cilc_policy.quiet = QUIET_NONE;
    end_alarm(ALARM_ABANDONED);
    cilc_unlock(&cilc_heap_lock);
    return (int32_t)state;
}

// .NET gives a region its size twice, for small objects and for large ones.
static int32_t set_alarm(size_t size, uint32_t *state) {
    if (cilc_policy.quiet != QUIET_ACTIVE) return ALARM_LACKS_REGION;
    if (alarm_state) return ALARM_ALREADY_SET;
    if (size > 2 * quiet_size || size < cilc_policy.young_bytes) return ALARM_LACKS_BUDGET;
    alarm_at = size;
    alarm_state = state;
    *state = ALARM_PENDING;
    return ALARM_SET;
}

int32_t cilc_set_region_alarm(int64_t size, uint32_t *state) {
    cilc_lock(&cilc_heap_lock);
    int32_t status = set_alarm((size_t)size, state);
    cilc_unlock(&cilc_heap_lock);
    return status;
}

bool cilc_wait_for_region_alarm(const uint32_t *state) {
    while (__atomic_load_n(state, __ATOMIC_ACQUIRE) == ALARM_PENDING) cilc_block(state, ALARM_PENDING, NEVER);
    return *state == ALARM_RANG;
}

bool cilc_in_no_collection_region(void) {
    return __atomic_load_n(&cilc_policy.quiet, __ATOMIC_RELAXED) == QUIET_ACTIVE;
}

// Either argument is UINT64_MAX when the program has not set it.
int32_t cilc_refresh_memory_limit(uint64_t limit, uint64_t percent) {
    if (limit == UINT64_MAX)
        limit = percent < 100 ? cilc_physical_memory() / 100 * percent : cilc_configured_heap_limit();
    cilc_lock(&cilc_heap_lock);
    bool too_low = limit != 0 && limit < cilc_heap.taken_blocks * BLOCK_SIZE;
    if (!too_low) hard_limit = limit;
    cilc_unlock(&cilc_heap_lock);
    return too_low ? LIMIT_TOO_LOW : LIMIT_REFRESHED;
}

// Native memory that objects stand for counts as growth of the old generation.
void cilc_change_memory_pressure(int64_t bytes) {
    cilc_lock(&cilc_heap_lock);
    if (__builtin_add_overflow(pressure, bytes, &pressure)) pressure = INT64_MAX;
    pressure = MAX(pressure, 0);
    pressure_at_major = MIN(pressure_at_major, pressure);
    size_t allowed = MAX(SMALLEST_PRESSURE, (cilc_policy.old_bytes + (size_t)pressure_at_major) / 2);
    if (added_pressure() > allowed && cilc_policy.quiet != QUIET_ACTIVE) cilc_collect_locked(COLLECT_MAJOR);
    cilc_unlock(&cilc_heap_lock);
    cilc_start_finalizer_if_needed();
}

int64_t cilc_nursery_size(void) {
    return (int64_t)__atomic_load_n(&cilc_policy.nursery, __ATOMIC_RELAXED);
}

int32_t cilc_percent_until_major(void) {
    cilc_lock(&cilc_heap_lock);
    size_t left = cilc_due_collection() == COLLECT_MAJOR ? 0 : cilc_policy.major_at - old_space_after_collection;
    size_t percent = left * 100 / MAX(cilc_policy.major_at - old_space_after_major, 1);
    cilc_unlock(&cilc_heap_lock);
    return (int32_t)percent;
}

int64_t cilc_available_memory(void) {
    cilc_lock(&cilc_heap_lock);
    size_t limit = known_limit();
    cilc_unlock(&cilc_heap_lock);
    return (int64_t)MIN(limit, cilc_heap.reserved);
}
