// debugger.h: what the runtime does for debuggers. Only a program that was built with -g links it.
#pragma once
#include <stddef.h>

typedef struct {
    // For compiler/integration/gdb.
    size_t block_size, line_size, small_kind, large_kind;

    // The signal with which an executable stops its threads.
    int (*choose_stop_signal)(int usual);

    // Lets core files have the collector's tables for so many bytes of heap.
    void (*dump_heap_tables)(size_t heap_size);
} DebuggerSupport;

// Its address is NULL without -g.
extern const DebuggerSupport cilc_debugger_support __attribute__((weak, visibility("hidden")));
