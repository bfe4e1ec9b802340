// thread.h: what the rest of the runtime needs of the collector and of threads.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Reserves the heap, attaches the calling thread as a managed one and installs the signal handlers. Call it once.
void cilc_runtime_initialize(void);

// The same in a library. It attaches no thread, and leaves the host's fault handlers working.
void cilc_runtime_initialize_as_guest(int stop_signal);

// Returns when every foreground thread but the caller has ended. The caller is running managed code.
void cilc_wait_for_foreground_threads(void);

// Whether the runtime has known no thread but the caller, and so is whole in the child of a fork.
bool cilc_is_only_thread_ever(void);

// The calling thread's stack, from its lowest usable address to just past its highest.
void cilc_thread_stack_bounds(uintptr_t *low, uintptr_t *high);

// Environment.CurrentManagedThreadId: at least 1, and reused only after the thread's object has been collected.
int32_t cilc_current_thread_id(void);

// RuntimeHelpers.TryEnsureSufficientExecutionStack.
bool cilc_has_sufficient_stack(void);
