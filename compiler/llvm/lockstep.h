// lockstep.h: running several iterations of a loop at once, where LLVM's vectoriser cannot.
//
// It refuses loops that hold other loops, and those that add up floats, whose order must be kept. Here, after one
// ordinary iteration, the loop goes on in rounds. A round has a lane for each of the next few iterations, which all
// take the same path through the body, and it stores nothing until it ends. So whenever a lane would throw or leave,
// or a load meets what the round is to store, the round is dropped and the ordinary loop does the rest.
#pragma once
#include "compiler/llvm/flow.h"

enum { MOST_LANES = 16 };

// How an instruction's value differs from lane to lane. The order is that of a lattice.
typedef enum {
    SPREAD_UNKNOWN,
    SPREAD_AFFINE,  // By `stride`. With 0, not at all.
    SPREAD_VARYING, // In any way.
    SPREAD_SERIAL,  // It needs the lane before, so it is computed as the round ends, a lane at a time.
} Spread;

typedef struct AccessGroup AccessGroup;

typedef struct {
    LLVMValueRef llvm;
    const FlowBlock *block;
    Spread spread;
    int64_t stride;
    bool is_carried;   // It is a phi of the header.
    bool is_foreseen;  // The ordinary iteration gives its value in all later ones, with no access to memory.
    bool is_from_data; // It depends on a load that differs between lanes.
    bool is_repeated;  // It is in an inner loop.
    bool is_guarded;   // A select may discard it, so it may be poison in one lane and still count in the next.
    bool is_certain;   // Each iteration that goes round runs it.

    AccessGroup *group; // Of an access whose address is foreseen.
    int64_t offset;     // From the group's base.

    // In a round, one of: lane 0 of an affine value; the vector; each lane.
    LLVMValueRef first, vector, lanes[MOST_LANES];
} Step;

typedef VEC(Step *) StepList;

// The accesses at constant offsets from one base.
struct AccessGroup {
    LLVMValueRef base;
    int64_t stride, start, end; // The last two bound the offsets.
    StepList accesses, stores;
};

typedef struct {
    Module *module;
    Arena *arena;
    Loop shape;
    StepList steps; // In order.
    Map by_llvm;
    VEC(AccessGroup *) groups;
    uint32_t lane_count;
} Lockstep;

// Fills in the rest from the first three members. False if the loop does not allow rounds, or would gain nothing.
bool lockstep_plan(Lockstep *loop);

// What is defined outside the loop has a step too, which is foreseen.
Step *lockstep_step(Lockstep *loop, LLVMValueRef value);

// Whether the two may touch the same memory, one of them with a store.
bool lockstep_may_clobber(const Lockstep *loop, const AccessGroup *group, const Step *access);

// Whether the instruction has a form that works on each lane of vectors.
bool is_lanewise(LLVMValueRef instruction);

LLVMValueRef accessed_address(LLVMValueRef access);
int64_t accessed_size(const Module *module, LLVMValueRef access);

static inline bool is_uniform(const Step *step) {
    return step->spread == SPREAD_AFFINE && step->stride == 0;
}
