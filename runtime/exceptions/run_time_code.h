// run_time_code.h: how the unwinder, traces and the collector learn of code that is made while the program runs.
#pragma once
#include "runtime/exceptions/eh_frame.h"
#include "runtime/exceptions/trace.h"

// Frames from this number on are in such code.
enum { CILC_RUN_TIME_FRAME = 1 << 30 };

// As cilc_read_eh_frame, cilc_frame_at and cilc_describe_frame. They may be called from a signal handler.
typedef struct {
    bool (*read_frame)(uintptr_t return_address, CilcFrameRecord *record);
    uint32_t (*frame_at)(uintptr_t return_address);
    bool (*describe_frame)(uint32_t frame, CilcSourceFrame *description);

    // If the address is in a DynamicMethod's code, stub or cell: a weak handle of what must live for that to stay.
    const struct Handle *(*owner_of)(uintptr_t address);
} CilcRunTimeCode;

// NULL until there is some.
extern const CilcRunTimeCode *cilc_run_time_code __attribute__((visibility("hidden")));
