// policy.h: when to collect, and how much memory the heap may have. All but the last group need the heap lock.
#pragma once
#include "runtime/gc/collect.h"
#include "runtime/gc/heap.h"

// A region in which the program has asked for no collections. These are the values of GC.EndNoGCRegionStatus.
typedef enum { QUIET_ACTIVE, QUIET_NONE, QUIET_INDUCED, QUIET_EXCEEDED } QuietState;

typedef struct {
    size_t young_bytes; // Handed to threads since the last collection.
    size_t nursery;     // The most that may be.
    size_t old_bytes;   // Of marked objects.
    size_t major_at;    // The space for old objects at which a major collection is due.
    bool copy_young;    // False while most young objects survive, when moving them would gain nothing.
    QuietState quiet;
} Policy;

extern Policy cilc_policy __attribute__((visibility("hidden")));

void cilc_policy_initialize(void);
void cilc_policy_update(bool major, size_t surviving_bytes);

bool cilc_nursery_is_full(size_t request);
CollectionKind cilc_due_collection(void);
bool cilc_expects_long_trace(bool major);
size_t cilc_defragmentation_budget(void);
size_t cilc_spare_memory_to_keep(void);

// The most blocks that may be taken once a thread has taken `count` more, or once the collector has made its copies.
size_t cilc_block_allowance(size_t count, bool small);
size_t cilc_copying_allowance(void);
bool cilc_could_ever_fit(size_t size);

// Lets the heap exceed its limit by the little that throwing OutOfMemoryException takes. If even that is used up and
// the request was `essential`, it ends the process.
void cilc_allow_for_throwing(bool essential);

void cilc_end_quiet_region(QuietState reason);

// For System.GC. The results are its StartNoGCRegionStatus, EndNoGCRegionStatus and RefreshMemoryStatus.
int32_t cilc_start_no_collection_region(int64_t size);
int32_t cilc_end_no_collection_region(void);
bool cilc_in_no_collection_region(void);
int32_t cilc_refresh_memory_limit(uint64_t limit, uint64_t percent);
void cilc_change_memory_pressure(int64_t bytes);
int64_t cilc_nursery_size(void);
int32_t cilc_percent_until_major(void); // Of the growth that old space is allowed between two.
int64_t cilc_available_memory(void);

// An alarm for when the region has allocated `size` bytes. The result is an EnableNoGCRegionCallbackStatus. The state
// must stay in place until the wait returns, which is with false if the region ended first.
int32_t cilc_set_region_alarm(int64_t size, uint32_t *state);
bool cilc_wait_for_region_alarm(const uint32_t *state);
