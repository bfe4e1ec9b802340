// finalizers.h: objects with finalizers, and the thread that runs them.
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

void cilc_register_finalizer(CilcObject *object);

// For System.GC. The object's type has a finalizer.
void cilc_suppress_finalizer(CilcObject *object);
void cilc_reregister_finalizer(CilcObject *object);
void cilc_wait_for_pending_finalizers(void);

// From now on finalizers are called through this function, which can catch what they throw.
typedef void FinalizerCaller(void (*finalizer)(CilcObject *), CilcObject *object);
void cilc_set_finalizer_caller(FinalizerCaller *caller);

// Whether the calling thread is the one that runs finalizers.
bool cilc_is_finalizer_thread(void);

// The steps of a collection. The second says whether it has revived any object.
void cilc_trace_finalizer_queue(void);
bool cilc_queue_dead_finalizables(bool major);
size_t cilc_pending_finalizer_count(void);
void cilc_wake_finalizer(void);

// The thread starts when it first has work. Whoever may have collected calls this, without the heap lock.
void cilc_start_finalizer_if_needed(void);
