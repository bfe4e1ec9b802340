// A call that almost never runs still costs its loop the registers that it would destroy, and every load that it might
// change. An open world has one behind each guarded call. So such a loop gets a copy without them, which runs first,
// and which jumps into the middle of the original where it would have made one.
#include "compiler/llvm/flow.h"
#include "compiler/llvm/late_passes.h"

enum { MOST_BLOCKS = 128, MOST_INSTRUCTIONS = 600 };

static bool is_cold_call(const Module *module, LLVMValueRef instruction) {
    return is_call(instruction) && LLVMGetCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex,
                                                                module->attribute_kinds[ATTRIBUTE_COLD]);
}

static bool has_cold_call(const Module *module, LLVMBasicBlockRef block) {
    EACH_LLVM_INSTRUCTION (instruction, block)
        if (is_cold_call(module, instruction)) return true;
    return false;
}

static bool accesses_slot(LLVMValueRef instruction) {
    return (LLVMIsALoadInst(instruction) && LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0))) ||
           (LLVMIsAStoreInst(instruction) && LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1)));
}

// An innermost loop whose calls are all cold, and on paths of their own.
static bool gains_from_copy(const Module *module, const Loop *loop) {
    uint32_t size = 0, cold_blocks = 0;
    EACH (block, loop->blocks) {
        if (loop_repeats_within(loop, *block)) return false;
        if (has_cold_call(module, (*block)->llvm)) {
            if (flow_dominates(*block, loop->latch)) return false;
            cold_blocks++;
            continue;
        }
        EACH_LLVM_INSTRUCTION (instruction, (*block)->llvm) {
            bool is_real_call =
                is_call(instruction) && !LLVMIsAIntrinsicInst(instruction) && !is_pure(module, instruction);
            if (is_real_call || !can_copy(instruction)) return false;
            size += !accesses_slot(instruction);
        }
    }
    return cold_blocks && size <= MOST_INSTRUCTIONS;
}

static void redirect_operands(LLVMValueRef instruction, const Map *copies) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef copy = map_get(copies, MAP_KEY(LLVMGetOperand(instruction, i), 0));
        if (copy) LLVMSetOperand(instruction, i, copy);
    }
}

static void copy_without_cold_blocks(Module *module, Arena *scratch, const Loop *loop) {
    Map copies = {0};
    EACH (block, loop->blocks)
        if (!has_cold_call(module, (*block)->llvm))
            map_put(scratch, &copies, MAP_KEY(LLVMBasicBlockAsValue((*block)->llvm), 0),
                    LLVMBasicBlockAsValue(LLVMInsertBasicBlockInContext(module->context, loop->header->llvm, "")));
    EACH (block, loop->blocks) {
        LLVMValueRef new_block = map_get(&copies, MAP_KEY(LLVMBasicBlockAsValue((*block)->llvm), 0));
        if (!new_block) continue;
        LLVMPositionBuilderAtEnd(module->builder, LLVMValueAsBasicBlock(new_block));
        EACH_LLVM_INSTRUCTION (instruction, (*block)->llvm) {
            LLVMValueRef copy = LLVMInstructionClone(instruction);
            redirect_operands(copy, &copies);
            insert_copy(module, copy);
            map_put(scratch, &copies, MAP_KEY(instruction, 0), copy);
        }
    }
    EACH (from, loop->header->predecessors)
        if (*from != loop->latch) redirect_operands(LLVMGetBasicBlockTerminator((*from)->llvm), &copies);
}

static bool visit_loops(Module *module, LLVMValueRef function, void (*visit)(Module *, Arena *, const Loop *)) {
    Arena scratch = {0};
    Flow flow = flow_of(&scratch, function);
    bool found = false;
    EACH (header, flow.blocks) {
        Loop loop;
        if (!loop_find(&loop, &scratch, &flow, *header, MOST_BLOCKS) || !gains_from_copy(module, &loop)) continue;
        if (visit) visit(module, &scratch, &loop);
        found = true;
    }
    arena_release(&scratch);
    return found;
}

bool wants_side_exits(Module *module, LLVMValueRef function) {
    return visit_loops(module, function, NULL);
}

void add_side_exits(Module *module, LLVMValueRef function) {
    visit_loops(module, function, copy_without_cold_blocks);
}
