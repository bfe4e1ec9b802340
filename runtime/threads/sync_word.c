// sync_word.c: identity hashes, and the table of sync entries.
#include "runtime/threads/sync_word.h"

#include <stdlib.h>

#include "runtime/fatal.h"
#include "runtime/gc/heap.h"
#include "runtime/gc/trace.h"
#include "runtime/threads/mutator.h"

// As wide as on .NET, so that programs that add a few hashes overflow no sooner.
enum { HASH_BITS = 26 };

// Changed under the heap lock. Pages never move, so reading an entry takes no lock.
SyncEntry *cilc_sync_pages[MOST_SYNC_PAGES];
static uint32_t entry_count;
static WordStack free_indexes, used_indexes;
static size_t old_count; // How many of used_indexes have been through a collection.

static uint32_t take_index(void) {
    if (free_indexes.count > 0) return (uint32_t)free_indexes.words[--free_indexes.count];
    if (entry_count % SYNC_PAGE_ENTRIES == 0) {
        if (entry_count / SYNC_PAGE_ENTRIES == MOST_SYNC_PAGES) cilc_fatal("Too many objects are in use as monitors.");
        cilc_sync_pages[entry_count / SYNC_PAGE_ENTRIES] =
            cilc_require_memory(malloc(SYNC_PAGE_ENTRIES * sizeof(SyncEntry)));
    }
    return entry_count++;
}

// The owner of a thin lock may change the word meanwhile, so the entry is filled anew until it is installed.
static void install_entry(CilcObject *object) {
    uint32_t index = take_index();
    SyncEntry *entry = cilc_sync_entry(index);
    cilc_words_push(&used_indexes, index);
    uint32_t word;
    do {
        word = cilc_sync_word(object);
        *entry = (SyncEntry){.object = object};
        TAILQ_INIT(&entry->contenders);
        TAILQ_INIT(&entry->waiters);
        if ((word & SYNC_TAG_MASK) == SYNC_HASH) {
            entry->hash = word & SYNC_PAYLOAD_MASK;
        } else {
            entry->owner = word & THIN_OWNER_MASK;
            entry->reentries = (word & THIN_REENTRY_MASK) / THIN_REENTRY;
        }
    } while (!cilc_replace_sync_word(object, word, (word & SYNC_FINALIZER_SUPPRESSED) | SYNC_ENTRY | index));
}

static bool has_entry(const CilcObject *object) {
    return (cilc_sync_word(object) & SYNC_TAG_MASK) == SYNC_ENTRY;
}

SyncEntry *cilc_inflate(CilcObject *object) {
    if (!has_entry(object)) {
        cilc_lock(&cilc_heap_lock);
        if (!has_entry(object)) install_entry(object);
        cilc_unlock(&cilc_heap_lock);
    }
    return cilc_sync_entry(cilc_sync_word(object));
}

void cilc_sweep_sync_entries(bool major) {
    size_t kept = major ? 0 : old_count;
    for (size_t i = kept; i < used_indexes.count; i++) {
        uintptr_t index = used_indexes.words[i];
        SyncEntry *entry = cilc_sync_entry((uint32_t)index);
        entry->object = cilc_survivor(entry->object);
        if (entry->object) {
            used_indexes.words[kept++] = index;
        } else {
            cilc_words_push(&free_indexes, index);
        }
    }
    old_count = used_indexes.count = kept;
}

// A linear congruential generator for each thread, of which the high bits are the good ones.
static uint32_t next_hash(void) {
    Mutator *self = &cilc_mutator;
    uint32_t hash;
    do {
        self->hash_state = self->hash_state * 1664525U + (self->id * 0x9E3779B9U * 2 + 1013904223U);
        hash = self->hash_state >> (32 - HASH_BITS);
    } while (hash == 0);
    return hash;
}

int32_t cilc_existing_identity_hash(const CilcObject *object) {
    if (!object) return 0;
    uint32_t word = cilc_sync_word(object);
    if ((word & SYNC_TAG_MASK) == SYNC_HASH) return (int32_t)(word & SYNC_PAYLOAD_MASK);
    if ((word & SYNC_TAG_MASK) == SYNC_THIN) return 0;
    uint32_t hash = __atomic_load_n(&cilc_sync_entry(word)->hash, __ATOMIC_RELAXED);
    cilc_keep_alive(object);
    return (int32_t)hash;
}

__attribute__((noinline)) static int32_t assign_hash(CilcObject *object) {
    uint32_t hash = next_hash();
    uint32_t word = cilc_sync_word(object);
    if ((word & ~SYNC_FINALIZER_SUPPRESSED) == 0 && cilc_replace_sync_word(object, word, word | SYNC_HASH | hash)) {
        return (int32_t)hash;
    }
    if (cilc_existing_identity_hash(object) == 0) {
        uint32_t none = 0;
        __atomic_compare_exchange_n(&cilc_inflate(object)->hash, &none, hash, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_RELAXED);
    }
    return cilc_existing_identity_hash(object);
}

int32_t cilc_identity_hash(CilcObject *object) {
    int32_t hash = cilc_existing_identity_hash(object);
    return hash != 0 || !object ? hash : assign_hash(object);
}
