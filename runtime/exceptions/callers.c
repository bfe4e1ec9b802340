#include "runtime/exceptions/callers.h"

#include <string.h>

#include "runtime/threads/mutator.h"

// An argument may be the start of a function, but not an address within one.
static bool is_return_address(uintptr_t word) {
    CilcFrameRecord before, at;
    return cilc_read_eh_frame(word, &before) && (!cilc_read_eh_frame(word + 1, &at) || at.function != word);
}

// The call's stack arguments may have been pushed after the stack pointer was published.
static bool resume_at_call(CilcWalk *walk, const CilcCallbackFrame *frame) {
    for (const uintptr_t *top = (const uintptr_t *)frame->stopped_at; (uintptr_t)top > walk->registers.sp; top--) {
        if (!is_return_address(top[-1])) continue;
        *walk = (CilcWalk){.registers = {.sp = (uintptr_t)top, .ip = top[-1]}};
        memcpy(walk->registers.saved, frame->registers, sizeof frame->registers);
        return true;
    }
    return false;
}

// A thread that native code started is stopped at the end of its stack while it runs no managed code.
bool cilc_walk_past_native(CilcWalk *walk) {
    const CilcCallbackFrame *frame = cilc_mutator.callbacks;
    while (frame && frame->stopped_at <= walk->registers.sp) frame = frame->outer;
    return frame && frame->stopped_at != cilc_mutator.scan_to && resume_at_call(walk, frame);
}
