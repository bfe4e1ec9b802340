// allocate.h: allocation beyond the two functions of calls.h, and the collector's view of threads' buffers.
#pragma once
#include "runtime/threads/mutator.h"

// GC.GC_ALLOC_FLAGS
enum { ALLOCATE_UNINITIALIZED = 0x10, ALLOCATE_PINNED = 0x40 };

CilcObject *cilc_allocate_special_array(const CilcMethodTable *table, int64_t length, uint32_t flags);

int64_t cilc_thread_allocated_bytes(void);

// The rest need the heap lock.

int64_t cilc_total_allocated_bytes(void);

// For a thread that is ending.
void cilc_retire_allocator(Mutator *mutator);

// Takes their buffers from the stopped threads, except what one stopped by a signal may be in the middle of using.
// It comes after roots are resolved and before anything moves.
void cilc_reclaim_buffers(void);
