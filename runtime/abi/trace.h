// trace.h: the table from return addresses to methods, inlined ones too. It holds no addresses, so it needs no
// relocation: arrays and text are found by their offset from the table's start.
#pragma once
#include <stdint.h>

// All managed code is in this section.
#define CILC_CODE_SECTION "cilc_code"

enum { CILC_NO_FRAME = 0 };

// Code from this offset in the section up to the next range's. Look up the byte before a return address.
typedef struct {
    uint32_t code_offset;
    uint32_t frame; // The innermost one.
} CilcTraceRange;

typedef struct {
    uint32_t method;
    uint32_t caller; // The frame that this one is inlined in, or CILC_NO_FRAME.
    uint32_t line;   // 0 when unknown.
} CilcTraceFrame;

// CilcTraceMethod.flags
enum {
    CILC_TRACE_HIDDEN = 1 << 0,         // The text of a trace has it only as the last frame.
    CILC_TRACE_ASYNC = 1 << 1,          // It belongs to the state machine of an async method.
    CILC_TRACE_IN_DIAGNOSTICS = 1 << 2, // Its namespace is System.Diagnostics.
};

// A method with statements in several files has a record for each. Text is UTF-8 with a terminator, and offset 0 is
// none.
typedef struct {
    uint32_t name; // As printed after "at ". None for what .NET would have no frame for, such as a thunk.
    uint32_t assembly_name;
    uint32_t file;
    uint32_t flags;
    uint32_t signature; // As printed after a fatal error. None if the name has to serve.
    uint32_t token;     // Of its MethodDef.
} CilcTraceMethod;

typedef struct {
    uint32_t range_count;
    uint32_t ranges; // Ascending.
    uint32_t frames; // Frame 0 is unused.
    uint32_t methods;
} CilcTraceTable;

extern const CilcTraceTable cilc_trace_table __attribute__((visibility("hidden")));
