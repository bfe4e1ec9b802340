// handles.h: references from outside the heap. A handle never moves, and CoreLib reads its target directly.
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

// The first four are GCHandleType.
typedef enum {
    HANDLE_WEAK,
    HANDLE_WEAK_TRACKING,
    HANDLE_STRONG,
    HANDLE_PINNED,
    HANDLE_DEPENDENT,
    HANDLE_COUNTED, // Strong while its count is not zero, and otherwise like HANDLE_WEAK_TRACKING.
    HANDLE_KIND_COUNT
} HandleKind;

typedef struct Handle {
    CilcObject *target;
    union {
        CilcObject *dependent; // Alive for as long as the target is.
        const uint64_t *count; // Any thread may change it at any time.
        struct Handle *next_free;
    };
} Handle;

Handle *cilc_handle_create(HandleKind kind, CilcObject *target, CilcObject *dependent);
Handle *cilc_handle_create_counted(CilcObject *target, const uint64_t *count);
void cilc_handle_free(Handle *handle);

// The slot is either member of a handle.
void cilc_handle_store(CilcObject **slot, CilcObject *value);
CilcObject *cilc_handle_compare_exchange(CilcObject **slot, CilcObject *value, CilcObject *expected);

// The steps of a collection, in order. The first gives how many objects it has marked.
size_t cilc_pin_handles(bool major);
void cilc_trace_strong_handles(bool major);
void cilc_trace_dependent_handles(bool major);
void cilc_update_weak_handles(HandleKind kind, bool major);
void cilc_clean_handles(void);
