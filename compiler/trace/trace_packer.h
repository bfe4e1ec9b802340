// trace_packer.h: the records of a trace table, in the compact form that runtime/abi/trace.h describes.
#pragma once
#include "compiler/trace/trace_builder.h"

// The bytes of cilc_trace_table, in the builder's arena.
Bytes trace_pack(const TraceBuilder *builder);
