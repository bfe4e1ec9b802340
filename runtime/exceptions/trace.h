// trace.h: from return addresses to methods, through the table of runtime/abi/trace.h.
#pragma once
#include <stdbool.h>

#include "runtime/abi/trace.h"

// One line of a trace. Text that is unknown is NULL.
typedef struct {
    const char *method, *signature, *assembly, *file;
    uint32_t line;
    uint16_t column;
    uint16_t flags; // The method's, like the token.
    uint32_t token;
    uint32_t caller;    // The frame that this one is inlined in.
    const void *loaded; // The loader's Method, in code that was made at run time. Names need not be unique there.
} CilcSourceFrame;

// Stores the return addresses of the caller and its callers, as many as fit, and tells how many there are.
int32_t cilc_capture_trace(uintptr_t *return_addresses, int32_t capacity);

// The cilc_frame_at of each of those that fit, and their number. It walks no further.
int32_t cilc_capture_nearest_frames(uint32_t *frames, int32_t capacity);

// The innermost frame of a call, or CILC_NO_FRAME outside managed code.
uint32_t cilc_frame_at(uintptr_t return_address);

// False for CILC_NO_FRAME.
bool cilc_describe_frame(uint32_t frame, CilcSourceFrame *description);
