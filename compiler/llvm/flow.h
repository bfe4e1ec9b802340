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

// The blocks of the loop that starts here, by index. Empty if none does, or it has more than `limit`.
FlowBlockList flow_loop(Arena *arena, FlowBlock *header, uint32_t limit);

#define EACH_LLVM_INSTRUCTION(instruction, block)                                                                      \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                                       \
         instruction = LLVMGetNextInstruction(instruction))
