// walk.h: going up the calling thread's stack, frame by frame.
//
//     CilcWalk walk = {0};
//     cilc_capture_registers(&walk.registers);
//     while (cilc_walk_up(&walk)) ...
#pragma once
#include "runtime/exceptions/eh_frame.h"
#include "runtime/exceptions/pad.h"

// All that unwinding needs to know of one return address.
typedef struct {
    CilcFrameLayout layout;
    CilcPad pad;
} CilcCallSite;

typedef struct {
    CilcRegisters registers;
    const CilcCallSite *site;
    uintptr_t base; // Identifies the frame for as long as it lives.
    CilcCallSite uncached;
} CilcWalk;

// Moves to the caller of the current frame, which at first is the one that captured the registers. False when that
// caller is native code that is not the runtime's.
bool cilc_walk_up(CilcWalk *walk);
