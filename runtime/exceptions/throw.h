// throw.h: the two passes of an exception. cilc_resume, in runtime/abi/calls.h, is the rest of the interface.
#pragma once
#include "runtime/abi/calls.h"

// Receives the next return addresses of the trace. After the last may come the negated `method_token` of the handler's
// clause. It may run managed code, but must not throw.
typedef void CilcTraceRecorder(CilcFlight *flight, const uintptr_t *return_addresses, int32_t count);

// Finds the handler, running filters on the way, and then unwinds to it. The trace goes from the caller, less
// `untraced` frames, to the handler's frame, and the recorder is up to date whenever a filter or a pad runs.
//
// Returns, with the stack untouched, if there is no handler before the first frame of foreign code. After that,
// cilc_resume runs the finally blocks up to there and aborts.
void cilc_throw(CilcFlight *flight, int32_t untraced, CilcTraceRecorder *record);
