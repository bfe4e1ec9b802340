// sync_word.h: the second half of an object's header, and the entries that it spills into.
//
// Below one bit for the finalizer and a tag, the word holds a thin lock (0 when free), an identity hash, or the index
// of a sync entry that holds both. An object that has an entry keeps it for life.
#pragma once
#include <sys/queue.h>
#include <sys/single_threaded.h>

#include "runtime/abi/object.h"
#include "runtime/threads/lock.h"

#define SYNC_FINALIZER_SUPPRESSED 0x80000000U
enum {
    SYNC_TAG_MASK = 3 << 29,
    SYNC_THIN = 0,
    SYNC_HASH = 1 << 29,
    SYNC_ENTRY = 2 << 29,
    SYNC_PAYLOAD_MASK = (1 << 29) - 1,

    // A thin lock: the owner's thread id, and above it how many times it has entered again.
    THIN_OWNER_MASK = (1 << 22) - 1,
    THIN_REENTRY = 1 << 22,
    THIN_REENTRY_MASK = SYNC_PAYLOAD_MASK & ~THIN_OWNER_MASK,
};

typedef TAILQ_HEAD(SleeperQueue, Sleeper) SleeperQueue;

typedef struct {
    uint32_t owner; // A thread id, or 0.
    uint32_t reentries;
    uint32_t hash;
    Lock queue_lock;
    SleeperQueue contenders; // In Enter.
    SleeperQueue waiters;    // In Wait.
    CilcObject *object;      // Weak.
} SyncEntry;

static inline uint32_t cilc_sync_word(const CilcObject *object) {
    return __atomic_load_n(&object->sync, __ATOMIC_ACQUIRE);
}

// `seen` is what the caller has just read, which cannot have changed if the process has no other thread.
static inline bool cilc_replace_sync_word(CilcObject *object, uint32_t seen, uint32_t word) {
    if (__libc_single_threaded) {
        object->sync = word;
        return true;
    }
    return __atomic_compare_exchange_n(&object->sync, &seen, word, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

enum { SYNC_PAGE_ENTRIES = 1 << 12, MOST_SYNC_PAGES = 1 << 14 };
extern SyncEntry *cilc_sync_pages[MOST_SYNC_PAGES];

// An entry lives as long as its object, which the caller must keep alive while it uses the entry.
static inline SyncEntry *cilc_sync_entry(uint32_t word) {
    uint32_t index = word & SYNC_PAYLOAD_MASK;
    return &cilc_sync_pages[index / SYNC_PAGE_ENTRIES][index % SYNC_PAGE_ENTRIES];
}

SyncEntry *cilc_inflate(CilcObject *object);

// Frees the entries of dead objects, at the end of a collection.
void cilc_sweep_sync_entries(bool major);

// Neither is ever 0, except for null and, in the second, for an object that has no hash yet.
int32_t cilc_identity_hash(CilcObject *object);
int32_t cilc_existing_identity_hash(const CilcObject *object);
