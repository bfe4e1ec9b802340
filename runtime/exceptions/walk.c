// walk.c: decodes each call site once. The cache only ever gains entries, so readers need no lock.
#include "runtime/exceptions/walk.h"

#include <stdatomic.h>

enum { CACHE_BITS = 13, CACHE_SIZE = 1 << CACHE_BITS, MAX_PROBES = 8 };
enum { ENTRY_FREE = 0, ENTRY_BEING_FILLED = 1 };

static struct {
    _Atomic uintptr_t return_address;
    CilcCallSite site;
} cache[CACHE_SIZE];

static const CilcCallSite *find_site(uintptr_t return_address, CilcCallSite *scratch) {
    size_t index = (return_address * 0x9E3779B97F4A7C15U) >> (64 - CACHE_BITS);
    for (int probe = 1;; probe++, index = (index + 1) % CACHE_SIZE) {
        uintptr_t key = atomic_load_explicit(&cache[index].return_address, memory_order_acquire);
        if (key == return_address && key != ENTRY_FREE) return &cache[index].site;
        if (key == ENTRY_FREE || probe == MAX_PROBES) break;
    }
    CilcFrameRecord record;
    if (!cilc_read_eh_frame(return_address, &record)) return NULL;
    *scratch = (CilcCallSite){.layout = record.layout};
    if (record.pad_table) scratch->pad = cilc_find_pad(record.pad_table, record.function, return_address);
    if (record.is_temporary) return scratch;

    uintptr_t expected = ENTRY_FREE;
    if (atomic_compare_exchange_strong(&cache[index].return_address, &expected, ENTRY_BEING_FILLED)) {
        cache[index].site = *scratch;
        atomic_store_explicit(&cache[index].return_address, return_address, memory_order_release);
    }
    return scratch;
}

static bool identify_frame(CilcWalk *walk) {
    const CilcRegisters *registers = &walk->registers;
    walk->site = find_site(registers->ip, &walk->uncached);
    if (!walk->site) return false;

    const CilcFrameLayout *layout = &walk->site->layout;
    walk->base = (layout->based_on_rbp ? registers->saved[SAVED_RBP] : registers->sp) + (uintptr_t)layout->base_offset;
    return true;
}

bool cilc_walk_up(CilcWalk *walk) {
    if (!walk->site && !identify_frame(walk)) return false;

    const uintptr_t *base = (const uintptr_t *)walk->base;
    const int8_t *slots = walk->site->layout.slots;
    for (int i = 0; i < SAVED_COUNT; i++) {
        if (slots[i]) walk->registers.saved[i] = base[slots[i]];
    }
    walk->registers.ip = base[-1];
    walk->registers.sp = walk->base;
    return identify_frame(walk);
}
