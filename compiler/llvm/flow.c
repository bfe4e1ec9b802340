#include "compiler/llvm/flow.h"

#include <stdlib.h>

typedef struct {
    FlowBlock *block;
    unsigned next_successor;
} Visit;

FlowBlock *flow_block(const Flow *flow, LLVMBasicBlockRef block) {
    return map_get(&flow->by_llvm, MAP_KEY(block, 0));
}

static FlowBlock *add_block(Arena *arena, Flow *flow, LLVMBasicBlockRef llvm) {
    FlowBlock *block = arena_copy(arena, &(FlowBlock){.llvm = llvm}, sizeof *block);
    map_put(arena, &flow->by_llvm, MAP_KEY(llvm, 0), block);
    return block;
}

static FlowBlockList find_postorder(Arena *arena, Flow *flow, LLVMValueRef function) {
    FlowBlockList postorder = {0};
    VEC(Visit) path = {0};
    VEC_PUSH(arena, path, (Visit){add_block(arena, flow, LLVMGetEntryBasicBlock(function)), 0});
    while (path.count) {
        Visit *visit = &path.items[path.count - 1];
        FlowBlock *block = visit->block;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block->llvm);
        if (visit->next_successor == LLVMGetNumSuccessors(last)) {
            VEC_PUSH(arena, postorder, block);
            path.count--;
            continue;
        }
        LLVMBasicBlockRef target = LLVMGetSuccessor(last, visit->next_successor++);
        FlowBlock *successor = flow_block(flow, target);
        if (!successor) {
            successor = add_block(arena, flow, target);
            VEC_PUSH(arena, path, (Visit){successor, 0});
        }
        VEC_PUSH(arena, successor->predecessors, block);
    }
    return postorder;
}

static FlowBlock *common_dominator(FlowBlock *first, FlowBlock *second) {
    while (first != second) {
        if (first->index > second->index)
            first = first->dominator;
        else
            second = second->dominator;
    }
    return first;
}

// Cooper, Harvey and Kennedy's iteration.
static void find_dominators(FlowBlockList blocks) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < blocks.count; i++) {
            FlowBlock *dominator = NULL;
            EACH (from, blocks.items[i]->predecessors)
                if ((*from)->dominator || (*from)->index == 0)
                    dominator = dominator ? common_dominator(dominator, *from) : *from;
            changed |= dominator != blocks.items[i]->dominator;
            blocks.items[i]->dominator = dominator;
        }
    }
}

Flow flow_of(Arena *arena, LLVMValueRef function) {
    Flow flow = {0};
    FlowBlockList postorder = find_postorder(arena, &flow, function);
    for (uint32_t i = postorder.count; i-- > 0;) {
        postorder.items[i]->index = flow.blocks.count;
        VEC_PUSH(arena, flow.blocks, postorder.items[i]);
    }
    find_dominators(flow.blocks);
    return flow;
}

bool flow_dominates(const FlowBlock *first, const FlowBlock *second) {
    while (second->index > first->index) second = second->dominator;
    return first == second;
}

static int by_index(const void *first, const void *second) {
    return (int)(*(FlowBlock *const *)first)->index - (int)(*(FlowBlock *const *)second)->index;
}

bool loop_find(Loop *loop, Arena *arena, const Flow *flow, FlowBlock *header, uint32_t limit) {
    *loop = (Loop){.flow = flow, .header = header};
    EACH (from, header->predecessors) {
        if ((*from)->index < header->index) continue;
        if (loop->latch || !flow_dominates(header, *from)) return false;
        loop->latch = *from;
    }
    if (!loop->latch) return false;
    VEC_PUSH(arena, loop->blocks, loop->latch);
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        if (loop->blocks.items[i] == header) continue;
        EACH (from, loop->blocks.items[i]->predecessors) {
            if (!loop_contains(loop, (*from)->llvm)) VEC_PUSH(arena, loop->blocks, *from);
            if (loop->blocks.count > limit) return false;
        }
    }
    qsort((void *)loop->blocks.items, loop->blocks.count, sizeof(FlowBlock *), by_index);
    return true;
}

bool loop_contains(const Loop *loop, LLVMBasicBlockRef block) {
    EACH (member, loop->blocks)
        if ((*member)->llvm == block) return true;
    return false;
}

// Every block on a cycle lies between the ends of one of its backward edges.
bool loop_repeats_within(const Loop *loop, const FlowBlock *block) {
    for (uint32_t i = 1; i < loop->blocks.count && loop->blocks.items[i]->index <= block->index; i++)
        EACH (from, loop->blocks.items[i]->predecessors)
            if ((*from)->index >= block->index) return true;
    return false;
}

bool loop_is_exit(const Loop *loop, LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction) &&
           !(loop_contains(loop, LLVMGetSuccessor(instruction, 0)) &&
             loop_contains(loop, LLVMGetSuccessor(instruction, 1)));
}
