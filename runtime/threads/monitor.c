// monitor.c: thin locks, and the queues of those that have been inflated.
//
// A monitor is not handed over: a contender that is woken competes with running threads, which keeps convoys away.
#include "runtime/threads/monitor.h"

#include "runtime/threads/mutator.h"
#include "runtime/threads/sync_word.h"

enum { SPINS = 32, CONTENDED_SPINS = 10, SHORTEST_WAIT = 4, LONGEST_WAIT = 32 };

typedef struct Sleeper {
    TAILQ_ENTRY(Sleeper) link;
    CilcThread *thread;
} Sleeper;

typedef enum { THIN_ENTERED, THIN_BUSY, THIN_UNUSABLE } ThinResult;

static int64_t contention_count;

static bool is_thin_lock_of(uint32_t word, uint32_t id) {
    return (word & SYNC_TAG_MASK) == SYNC_THIN && (word & THIN_OWNER_MASK) == id;
}

static inline ThinResult try_enter_thin(CilcObject *object, uint32_t id) {
    for (;;) {
        uint32_t word = cilc_sync_word(object);
        uint32_t change = id;
        if ((word & SYNC_TAG_MASK) != SYNC_THIN || id > THIN_OWNER_MASK) return THIN_UNUSABLE;
        if (word & SYNC_PAYLOAD_MASK) {
            if (!is_thin_lock_of(word, id)) return THIN_BUSY;
            if ((word & THIN_REENTRY_MASK) == THIN_REENTRY_MASK) return THIN_UNUSABLE;
            change = THIN_REENTRY;
        }
        if (cilc_replace_sync_word(object, word, word + change)) return THIN_ENTERED;
    }
}

static uint32_t owner_of(const SyncEntry *entry) {
    return __atomic_load_n(&entry->owner, __ATOMIC_SEQ_CST);
}

static bool try_own(SyncEntry *entry) {
    uint32_t none = 0;
    return owner_of(entry) == 0 && __atomic_compare_exchange_n(&entry->owner, &none, cilc_mutator.id, false,
                                                               __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

static void join_queue(SyncEntry *entry, SleeperQueue *queue, Sleeper *sleeper) {
    sleeper->thread = cilc_thread.thread;
    cilc_lock(&entry->queue_lock);
    cilc_prepare_to_park();
    TAILQ_INSERT_TAIL(queue, sleeper, link);
    cilc_unlock(&entry->queue_lock);
    __atomic_thread_fence(__ATOMIC_SEQ_CST); // Against the owner, who lets go and then looks at the queue.
}

static WaitResult leave_queue(SyncEntry *entry, SleeperQueue *queue, Sleeper *sleeper, WaitResult result) {
    if (result == WAIT_SIGNALLED) return result;
    cilc_lock(&entry->queue_lock);
    result = cilc_finish_park(result);
    if (result != WAIT_SIGNALLED) TAILQ_REMOVE(queue, sleeper, link);
    cilc_unlock(&entry->queue_lock);
    return result;
}

__attribute__((noinline)) static void wake_sleepers(SyncEntry *entry, SleeperQueue *queue, bool all) {
    WakeList wakes;
    wakes.count = 0;
    cilc_lock(&entry->queue_lock);
    for (Sleeper *sleeper; (sleeper = TAILQ_FIRST(queue));) {
        TAILQ_REMOVE(queue, sleeper, link);
        cilc_signal_thread(sleeper->thread, &wakes);
        if (!all) break;
    }
    cilc_unlock(&entry->queue_lock);
    cilc_wake_all(&wakes);
}

static inline void signal_queue(SyncEntry *entry, SleeperQueue *queue, bool all) {
    if (__atomic_load_n(&TAILQ_FIRST(queue), __ATOMIC_SEQ_CST)) wake_sleepers(entry, queue, all);
}

static inline void disown(SyncEntry *entry) {
    __atomic_store_n(&entry->owner, 0, __ATOMIC_SEQ_CST);
    signal_queue(entry, &entry->contenders, false);
}

// The waits are long, so that the owner can take the monitor many times while it has the cache line.
static WaitResult contend(SyncEntry *entry, Instant deadline, bool interruptible) {
    for (bool slept = false;; slept = true) {
        for (uint32_t attempts = 0; attempts < CONTENDED_SPINS; attempts++) {
            if (try_own(entry)) return WAIT_SIGNALLED;
            for (uint32_t i = 0; i < (uint32_t)SHORTEST_WAIT << attempts && i < LONGEST_WAIT; i++)
                cilc_back_off(attempts);
        }
        if (!slept) __atomic_add_fetch(&contention_count, 1, __ATOMIC_RELAXED);

        Sleeper sleeper;
        join_queue(entry, &entry->contenders, &sleeper);
        bool owned = try_own(entry);
        WaitResult result = owned ? WAIT_TIMED_OUT : cilc_park(deadline, interruptible);
        result = leave_queue(entry, &entry->contenders, &sleeper, result);
        if (owned) return WAIT_SIGNALLED;
        if (result != WAIT_SIGNALLED) return result;
    }
}

static WaitResult enter_entry(SyncEntry *entry, int32_t milliseconds) {
    if (try_own(entry)) return WAIT_SIGNALLED;
    if (owner_of(entry) == cilc_mutator.id) {
        entry->reentries++;
        return WAIT_SIGNALLED;
    }
    return milliseconds == 0 ? WAIT_TIMED_OUT : contend(entry, cilc_deadline_after(milliseconds), true);
}

__attribute__((noinline)) static WaitResult enter_slowly(CilcObject *object, int32_t milliseconds, ThinResult thin) {
    if (thin == THIN_BUSY && milliseconds == 0) return WAIT_TIMED_OUT;
    for (uint32_t attempts = 0; thin == THIN_BUSY && attempts < SPINS; attempts++) {
        cilc_back_off(attempts);
        thin = try_enter_thin(object, cilc_mutator.id);
    }
    if (thin == THIN_ENTERED) return WAIT_SIGNALLED;
    WaitResult result = enter_entry(cilc_inflate(object), milliseconds);
    cilc_keep_alive(object);
    return result;
}

WaitResult cilc_monitor_enter(CilcObject *object, int32_t milliseconds) {
    uint32_t word = cilc_sync_word(object);
    if ((word & SYNC_TAG_MASK) == SYNC_ENTRY && try_own(cilc_sync_entry(word))) {
        cilc_keep_alive(object);
        return WAIT_SIGNALLED;
    }
    ThinResult thin = try_enter_thin(object, cilc_mutator.id);
    return thin == THIN_ENTERED ? WAIT_SIGNALLED : enter_slowly(object, milliseconds, thin);
}

static inline WaitResult exit_entry(CilcObject *object, uint32_t word) {
    if ((word & SYNC_TAG_MASK) != SYNC_ENTRY) return WAIT_NOT_OWNER;
    SyncEntry *entry = cilc_sync_entry(word);
    if (owner_of(entry) != cilc_mutator.id) return WAIT_NOT_OWNER;
    if (entry->reentries > 0) {
        entry->reentries--;
    } else {
        disown(entry);
    }
    cilc_keep_alive(object);
    return WAIT_SIGNALLED;
}

WaitResult cilc_monitor_exit(CilcObject *object) {
    uint32_t id = cilc_mutator.id;
    for (;;) {
        uint32_t word = cilc_sync_word(object);
        if (!is_thin_lock_of(word, id)) return exit_entry(object, word);
        uint32_t change = word & THIN_REENTRY_MASK ? THIN_REENTRY : id;
        if (cilc_replace_sync_word(object, word, word - change)) return WAIT_SIGNALLED;
    }
}

bool cilc_monitor_is_entered(const CilcObject *object) {
    uint32_t word = cilc_sync_word(object);
    if ((word & SYNC_TAG_MASK) != SYNC_ENTRY) return is_thin_lock_of(word, cilc_mutator.id);
    bool entered = owner_of(cilc_sync_entry(word)) == cilc_mutator.id;
    cilc_keep_alive(object);
    return entered;
}

WaitResult cilc_monitor_wait(CilcObject *object, int32_t milliseconds) {
    if (!cilc_monitor_is_entered(object)) return WAIT_NOT_OWNER;
    SyncEntry *entry = cilc_inflate(object);
    uint32_t reentries = entry->reentries;
    Sleeper sleeper;
    join_queue(entry, &entry->waiters, &sleeper);
    entry->reentries = 0;
    disown(entry);

    WaitResult result = cilc_park(cilc_deadline_after(milliseconds), true);
    result = leave_queue(entry, &entry->waiters, &sleeper, result);
    contend(entry, NEVER, false);
    entry->reentries = reentries;
    cilc_keep_alive(object);
    return result;
}

// Nobody can be waiting on a thin lock.
WaitResult cilc_monitor_pulse(CilcObject *object, bool all) {
    if (!cilc_monitor_is_entered(object)) return WAIT_NOT_OWNER;
    uint32_t word = cilc_sync_word(object);
    if ((word & SYNC_TAG_MASK) == SYNC_ENTRY) {
        SyncEntry *entry = cilc_sync_entry(word);
        signal_queue(entry, &entry->waiters, all);
    }
    cilc_keep_alive(object);
    return WAIT_SIGNALLED;
}

int64_t cilc_monitor_contention_count(void) {
    return __atomic_load_n(&contention_count, __ATOMIC_RELAXED);
}
