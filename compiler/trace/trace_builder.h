// trace_builder.h: collects the ranges, frames and methods of a trace table, each stored once.
#pragma once
#include "compiler/data/trace_method.h"
#include "metadata/support/map.h"
#include "runtime/abi/trace.h"

// The records that runtime/abi/trace.h describes, before they are packed.
typedef struct {
    uint32_t code_offset, frame;
} TraceRange;

typedef struct {
    uint32_t method, caller, line, column;
} TraceFrame;

// A zeroed TraceBuilder with an arena is empty.
typedef struct {
    Arena *arena;
    VEC(TraceRange) ranges;
    VEC(TraceFrame) frames; // From frame 1 on.
    VEC(TraceMethod) methods;
    Map known_functions, known_methods, known_frames, known_texts;
} TraceBuilder;

#define TRACE_UNKNOWN_OFFSET UINT32_MAX

// The frame of a function that is at this IL offset, and is inlined in `caller` unless that is CILC_NO_FRAME.
uint32_t trace_frame(TraceBuilder *builder, const IrFunction *function, uint32_t il_offset, uint32_t caller);

// Offsets must ascend.
void trace_add_range(TraceBuilder *builder, uint32_t code_offset, uint32_t frame);
