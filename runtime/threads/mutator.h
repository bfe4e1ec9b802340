// mutator.h: threads as the collector sees them, and how it stops them.
//
// A thread is either running managed code, when `stopped_at` is 0, or has published the top of its stack there and will
// not touch the heap again before it has cleared that word and seen cilc_stop_requested clear.
#pragma once

// For transition.S.
#define MUTATOR_STOPPED_AT 0
#define MUTATOR_REGISTERS 8

#ifndef __ASSEMBLER__
#include <pthread.h>
#include <sys/queue.h>

#include "runtime/abi/calls.h"
#include "runtime/threads/futex.h"

enum { SAVED_REGISTER_COUNT = 6 };

// Set in `stopped_at` by the signal handler: the thread may be between any two instructions.
enum { STOPPED_BY_SIGNAL = 1 };

typedef struct Mutator {
    uintptr_t stopped_at;
    uintptr_t registers[SAVED_REGISTER_COUNT]; // The callee-saved ones, as of the last cilc_enter_native.
    volatile bool unstoppable, stop_deferred;
    uint32_t id; // The managed thread id.
    uint32_t hash_state;

    uintptr_t scan_from; // The collector's copy of `stopped_at`, which a thread trying to resume keeps changing.
    uintptr_t scan_to;
    uintptr_t stack_low, stack_high;
    const CilcCallbackFrame *callbacks; // The innermost that is running.

    CilcThreadBlock *block;
    uint8_t *hole;                       // Where the range that ends at block->limit began.
    uint8_t *next_hole;                  // Where to go on searching that block, or NULL.
    uint8_t *spare_cursor, *spare_limit; // For medium objects that miss the hole.
    int64_t claimed_bytes;               // Allocated, or still unused in the two ranges.

    pthread_t handle;
    void *signal_stack;
    LIST_ENTRY(Mutator) link;
} Mutator;

static_assert(offsetof(Mutator, stopped_at) == MUTATOR_STOPPED_AT, "transition.S");
static_assert(offsetof(Mutator, registers) == MUTATOR_REGISTERS, "transition.S");

extern _Thread_local Mutator cilc_mutator __attribute__((visibility("hidden"), tls_model("initial-exec")));
extern uint32_t cilc_stop_requested __attribute__((visibility("hidden")));

// Guarded by the heap lock.
extern LIST_HEAD(MutatorList, Mutator) cilc_mutators __attribute__((visibility("hidden")));

// Threads will be stopped with that signal.
void cilc_suspension_initialize(int signal);

// Makes the calling thread known to the collector, which will scan its stack up to `scan_to`, or all of it for 0.
// The thread is managed afterwards.
void cilc_mutator_attach(uintptr_t scan_to);
void cilc_mutator_detach(void);

// The caller holds the heap lock and is in native state. Afterwards every mutator has a `scan_from`.
void cilc_stop_world(void);
void cilc_resume_world(void);

// cilc_futex_wait for a managed thread: collections go ahead while it sleeps.
bool cilc_block(const uint32_t *word, uint32_t expected, Instant deadline);

// The slow path of cilc_leave_native, which optimised code has a copy of.
void cilc_sit_out_collections(uintptr_t stopped_at);

// Stops for a collection that has been requested.
void cilc_stop_here(void);

// No collection starts between these two. What is between them must not block, throw or nest.
static inline void cilc_forbid_stop(void) {
    cilc_mutator.unstoppable = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void cilc_allow_stop(void) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    cilc_mutator.unstoppable = false;
    if (__builtin_expect(cilc_mutator.stop_deferred, false)) cilc_stop_here();
}

// Keeps the object that the pointer is in alive, and in place, up to here.
static inline void cilc_keep_alive(const void *pointer) {
    __asm__ volatile("" : : "r"(pointer) : "memory");
}
#endif
