// flow.h: the blocks, dominators and loops of an LLVM function, which the C API does not offer. It is a snapshot.
#pragma once
#include "compiler/llvm/instructions.h"

typedef struct FlowBlock FlowBlock;
typedef VEC(FlowBlock *) FlowBlockList;

struct FlowBlock {
    LLVMBasicBlockRef llvm;
    uint32_t index; // In reverse postorder, so every cycle has an edge that does not increase it.
    FlowBlock *dominator;
    FlowBlockList predecessors;
};

typedef struct {
    FlowBlockList blocks; // Those that can be reached, by index.
    Map by_llvm;
} Flow;

Flow flow_of(Arena *arena, LLVMValueRef function);

// NULL if the block cannot be reached.
FlowBlock *flow_block(const Flow *flow, LLVMBasicBlockRef block);

bool flow_dominates(const FlowBlock *first, const FlowBlock *second);

typedef struct {
    const Flow *flow;
    FlowBlockList blocks; // By index.
    FlowBlock *header, *latch;
} Loop;

// False unless a loop with one latch and no more than `limit` blocks starts at the header.
bool loop_find(Loop *loop, Arena *arena, const Flow *flow, FlowBlock *header, uint32_t limit);

bool loop_contains(const Loop *loop, LLVMBasicBlockRef block);

// Whether the block may be in an inner loop.
bool loop_repeats_within(const Loop *loop, const FlowBlock *block);

// Whether the instruction is a conditional branch that can leave.
bool loop_is_exit(const Loop *loop, LLVMValueRef instruction);

static inline bool loop_stays_when_true(const Loop *loop, LLVMValueRef exit) {
    return loop_contains(loop, LLVMGetSuccessor(exit, 0));
}
