// callbacks.h: a code address for each delegate that native code is given.
//
// A page of identical trampolines is written once and then made executable. Each finds its cell a page further on, so
// no page is ever writable and executable at once.
#pragma once
#include <stdint.h>

// Cilc.Native.Callback.Cell in the overlay.
typedef struct {
    const void *entry;
    uintptr_t handle; // A weak one, to the delegate. In a free cell, the next free cell.
} CilcCallbackCell;

// NULL when there is no memory.
CilcCallbackCell *cilc_callback_create(const void *entry, uintptr_t handle);
void cilc_callback_destroy(CilcCallbackCell *cell);
void *cilc_callback_code(CilcCallbackCell *cell);

// The cell in use that has this code, or NULL.
CilcCallbackCell *cilc_callback_find(void *code);

// The cell of the trampoline that this thread passed last.
CilcCallbackCell *cilc_current_callback(void);
