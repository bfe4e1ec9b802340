#include "runtime/exceptions/throw.h"

#include <stdlib.h>

#include "runtime/abi/program.h"
#include "runtime/exceptions/walk.h"
#include "runtime/fatal.h"

enum { TRACE_BATCH = 128 };

// The first pass.
typedef struct {
    CilcFlight *flight;
    CilcTraceRecorder *record;
    int32_t pending_count;
    uintptr_t *pending;
} Search;

static void flush_trace(Search *search) {
    if (search->pending_count > 0) search->record(search->flight, search->pending, search->pending_count);
    search->pending_count = 0;
}

static void extend_trace(Search *search, uintptr_t return_address) {
    if (search->pending_count == TRACE_BATCH) flush_trace(search);
    search->pending[search->pending_count++] = return_address;
}

// The chain without the records of the frames that a frame with this stack pointer has called.
static CilcFilterFrame *filter_frames_from(uintptr_t sp) {
    CilcFilterFrame *frame = cilc_thread.filter_frames;
    while (frame && (uintptr_t)frame < sp) frame = frame->previous;
    return frame;
}

static bool clause_accepts(Search *search, const CilcClause *clause, uintptr_t sp) {
    CilcObject *thrown = clause->unwraps ? search->flight->unwrapped : search->flight->exception;
    if (!clause->filter) return !clause->type || cilc_can_cast(cilc_table_of(thrown), clause->type);

    flush_trace(search);
    return cilc_program.run_filter(clause->filter, thrown, filter_frames_from(sp)) != 0;
}

static bool frame_handles(Search *search, const CilcWalk *walk) {
    CilcPad pad = walk->site->pad;
    const CilcClause *clause = NULL;
    while (cilc_next_clause(&pad, &clause)) {
        if (!clause_accepts(search, clause, walk->registers.sp)) continue;

        search->flight->handler_clause = clause;
        if (clause->method_token) extend_trace(search, -(uintptr_t)clause->method_token);
        return true;
    }
    return false;
}

static bool find_handler(CilcWalk walk, CilcFlight *flight, int32_t untraced, CilcTraceRecorder *record) {
    uintptr_t pending[TRACE_BATCH];
    Search search = {.flight = flight, .record = record, .pending = pending};
    bool found = false;
    while (!found && cilc_walk_up(&walk)) {
        if (untraced-- <= 0) extend_trace(&search, walk.registers.ip);
        flight->handler_frame = walk.base;
        found = frame_handles(&search, &walk);
    }
    flush_trace(&search);
    return found;
}

static int32_t selector_of(CilcPad pad, const CilcClause *wanted) {
    const CilcClause *clause = NULL;
    int32_t selector = cilc_next_clause(&pad, &clause);
    while (selector && clause != wanted) selector = cilc_next_clause(&pad, &clause);
    return selector;
}

// The second pass, as far as the next pad that has work to do.
static _Noreturn void unwind(CilcWalk *walk, CilcFlight *flight) {
    while (cilc_walk_up(walk) && walk->base <= flight->handler_frame) {
        const CilcPad *pad = &walk->site->pad;
        int32_t selector = walk->base == flight->handler_frame ? selector_of(*pad, flight->handler_clause) : 0;
        if (!selector && !pad->cleans_up) continue;

        cilc_thread.filter_frames = filter_frames_from(walk->registers.sp);
        walk->registers.sp += walk->site->layout.pushed_size;
        walk->registers.ip = pad->code;
        cilc_enter_pad(&walk->registers, flight, selector);
    }
    if (!flight->handler_clause) abort();
    cilc_fatal("An exception was unwound past the handler that had been chosen for it.");
}

// These two must have frames of their own, since a walk starts at the caller of the function that captures.
__attribute__((noinline)) void cilc_throw(CilcFlight *flight, int32_t untraced, CilcTraceRecorder *record) {
    CilcWalk walk = {0};
    cilc_capture_registers(&walk.registers);
    if (find_handler(walk, flight, untraced, record)) unwind(&walk, flight);
}

__attribute__((noinline)) void cilc_resume(CilcFlight *flight) {
    CilcWalk walk = {0};
    cilc_capture_registers(&walk.registers);
    unwind(&walk, flight);
}
