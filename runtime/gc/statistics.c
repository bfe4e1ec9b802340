// statistics.c: counting collections and bytes.
#include "runtime/gc/statistics.h"

#include "runtime/abi/program.h"
#include "runtime/gc/allocate.h"
#include "runtime/gc/finalizers.h"
#include "runtime/gc/policy.h"

// .NET reports an object of this size as old from birth.
enum { LARGE_OBJECT_HEAP_THRESHOLD = 85000 };

// Guarded by the heap lock.
static CollectionRecord records[RECORD_KIND_COUNT];
static int32_t counts[OLDEST_GENERATION + 1];
static int64_t total_pause, allocated_at_last_collection;
static Instant process_start;

void cilc_statistics_initialize(void) {
    process_start = cilc_now();
}

CollectionRecord cilc_begin_record(int32_t generation) {
    return (CollectionRecord){.index = records[RECORD_ANY].index + 1,
                              .started = cilc_now(),
                              .old_bytes_before = (int64_t)cilc_policy.old_bytes,
                              .generation = generation};
}

void cilc_end_record(CollectionRecord *record) {
    int64_t allocated = cilc_total_allocated_bytes();
    record->young_bytes_before = allocated - allocated_at_last_collection;
    allocated_at_last_collection = allocated;
    record->old_bytes_after = (int64_t)cilc_policy.old_bytes;
    record->heap_bytes = (int64_t)(cilc_heap.taken_blocks * BLOCK_SIZE);
    record->committed_bytes = (int64_t)cilc_heap_resident_bytes();
    record->pending_finalizers = (int64_t)cilc_pending_finalizer_count();

    Instant now = cilc_now();
    record->pause = now - record->started;
    total_pause += record->pause;
    record->pause_basis_points = (int32_t)(1e4 * (double)total_pause / (double)(now - process_start + 1));
    for (int32_t generation = 0; generation <= record->generation; generation++) counts[generation]++;
    records[RECORD_ANY] = records[record->generation == OLDEST_GENERATION ? RECORD_MAJOR : RECORD_MINOR] = *record;
}

void cilc_last_collection(RecordKind kind, CollectionRecord *record) {
    cilc_lock(&cilc_heap_lock);
    *record = records[kind];
    cilc_unlock(&cilc_heap_lock);
}

int32_t cilc_collection_count(int32_t generation) {
    return generation > OLDEST_GENERATION ? 0 : __atomic_load_n(&counts[generation], __ATOMIC_RELAXED);
}

int64_t cilc_total_pause(void) {
    return __atomic_load_n(&total_pause, __ATOMIC_RELAXED);
}

int64_t cilc_bytes_in_use(void) {
    cilc_lock(&cilc_heap_lock);
    int64_t bytes = (int64_t)cilc_policy.old_bytes + cilc_total_allocated_bytes() - allocated_at_last_collection;
    cilc_unlock(&cilc_heap_lock);
    return bytes;
}

int64_t cilc_bytes_ever_allocated(void) {
    cilc_lock(&cilc_heap_lock);
    int64_t bytes = cilc_total_allocated_bytes();
    cilc_unlock(&cilc_heap_lock);
    return bytes;
}

// The image's strings and types are in no generation, like .NET's frozen objects. Its other objects stand for ones that
// a static constructor would have allocated.
int32_t cilc_generation_of(const CilcObject *object) {
    if (!heap_contains(object)) {
        const CilcMethodTable *table = cilc_table_of(object);
        bool is_frozen = table == cilc_program.string_table || table == cilc_program.runtime_type_table;
        return is_frozen ? INT32_MAX : OLDEST_GENERATION;
    }
    bool old = is_marked(object) || block_of(object)->pinned || object_size(object) >= LARGE_OBJECT_HEAP_THRESHOLD;
    cilc_keep_alive(object);
    return old ? OLDEST_GENERATION : 0;
}
