// A check in a loop hides all later loads from LLVM's hoisting, since they may not be safe before it. Once the first
// iteration stands before the loop, whatever is the same each time is simply redundant. The checks that remain count
// iterations, which the vectoriser accepts. This comes after inlining, so indexers and enumerators gain too.
//
// Requires LCSSA form: values leave a loop only through the phis of its exits.
#include "compiler/llvm/alias.h"
#include "compiler/llvm/flow.h"
#include "compiler/llvm/late_passes.h"

enum { MOST_BLOCKS = 40, MOST_INSTRUCTIONS = 240, LEAST_SAVED = 3, MOST_COPIED_FOR_EACH_SAVED = 12 };

typedef struct {
    Module *module;
    Arena *arena;
    Loop loop;
    ValueList instructions, writers;
    Map varying; // The set of instructions whose value may change between iterations.
    Map copies;  // Of instructions and blocks.
} Peeler;

static bool list_instructions(Peeler *peeler) {
    EACH (block, peeler->loop.blocks) {
        if (loop_repeats_within(&peeler->loop, *block)) return false;
        EACH_LLVM_INSTRUCTION (instruction, (*block)->llvm) {
            if (peeler->instructions.count == MOST_INSTRUCTIONS || !can_copy(instruction)) return false;
            VEC_PUSH(peeler->arena, peeler->instructions, instruction);
            if (!is_plain_load(instruction) && !is_pure(peeler->module, instruction) && !LLVMIsAPHINode(instruction) &&
                !LLVMIsATerminatorInst(instruction) && !calls_intrinsic(instruction, "assume"))
                VEC_PUSH(peeler->arena, peeler->writers, instruction);
        }
    }
    return true;
}

// To LLVM, a store of a reference is a fence.
static bool may_be_overwritten(const Peeler *peeler, LLVMValueRef load) {
    if (has_metadata(peeler->module, load, METADATA_INVARIANT_LOAD)) return false;
    EACH (writer, peeler->writers)
        if (!is_plain_store(*writer) || alias_may_overlap(peeler->module, *writer, load)) return true;
    return false;
}

static bool is_invariant(const Peeler *peeler, LLVMValueRef instruction) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        if (map_get(&peeler->varying, MAP_KEY(LLVMGetOperand(instruction, i), 0))) return false;
    if (is_plain_load(instruction)) return !may_be_overwritten(peeler, instruction);
    return is_pure(peeler->module, instruction) || loop_is_exit(&peeler->loop, instruction);
}

static bool is_worth_peeling(Peeler *peeler) {
    uint32_t saved = 0;
    EACH (instruction, peeler->instructions) {
        const FlowBlock *block = flow_block(peeler->loop.flow, LLVMGetInstructionParent(*instruction));
        if (flow_dominates(block, peeler->loop.latch) && is_invariant(peeler, *instruction))
            saved++;
        else
            map_add(peeler->arena, &peeler->varying, MAP_KEY(*instruction, 0));
    }
    return saved >= LEAST_SAVED && saved * MOST_COPIED_FOR_EACH_SAVED >= peeler->instructions.count;
}

static LLVMValueRef copy_of(const Peeler *peeler, LLVMValueRef value) {
    LLVMValueRef copy = map_get(&peeler->copies, MAP_KEY(value, 0));
    return copy ? copy : value;
}

static LLVMBasicBlockRef copy_of_block(const Peeler *peeler, LLVMBasicBlockRef block) {
    return LLVMValueAsBasicBlock(copy_of(peeler, LLVMBasicBlockAsValue(block)));
}

static LLVMValueRef copy_instruction(const Peeler *peeler, LLVMValueRef instruction) {
    LLVMBuilderRef builder = peeler->module->builder;
    if (LLVMIsAPHINode(instruction)) {
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
        for (unsigned i = 0; i < LLVMCountIncoming(instruction); i++)
            add_incoming(phi, copy_of(peeler, LLVMGetIncomingValue(instruction, i)),
                         copy_of_block(peeler, LLVMGetIncomingBlock(instruction, i)));
        return phi;
    }
    LLVMValueRef copy = LLVMInstructionClone(instruction), header = LLVMBasicBlockAsValue(peeler->loop.header->llvm);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(copy); i++)
        if (LLVMGetOperand(copy, i) != header) LLVMSetOperand(copy, i, copy_of(peeler, LLVMGetOperand(copy, i)));
    insert_copy(peeler->module, copy);
    return copy;
}

static void copy_blocks(Peeler *peeler, LLVMBasicBlockRef entry) {
    const Loop *loop = &peeler->loop;
    EACH (block, loop->blocks) {
        LLVMBasicBlockRef copy = LLVMInsertBasicBlockInContext(peeler->module->context, loop->header->llvm, "");
        map_put(peeler->arena, &peeler->copies, MAP_KEY(LLVMBasicBlockAsValue((*block)->llvm), 0),
                LLVMBasicBlockAsValue(copy));
    }
    EACH (instruction, peeler->instructions) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(*instruction);
        LLVMPositionBuilderAtEnd(peeler->module->builder, copy_of_block(peeler, block));
        bool is_carried = block == loop->header->llvm && LLVMIsAPHINode(*instruction);
        map_put(peeler->arena, &peeler->copies, MAP_KEY(*instruction, 0),
                is_carried ? incoming_value(*instruction, entry) : copy_instruction(peeler, *instruction));
    }
}

static void join_exits(const Peeler *peeler, LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
        if (loop_contains(&peeler->loop, LLVMGetSuccessor(last, i))) continue;
        for (LLVMValueRef phi = LLVMGetFirstInstruction(LLVMGetSuccessor(last, i)); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi))
            add_incoming(phi, copy_of(peeler, incoming_value(phi, block)), copy_of_block(peeler, block));
    }
}

static void peel(Peeler *peeler, LLVMBasicBlockRef entry) {
    const Loop *loop = &peeler->loop;
    LLVMBasicBlockRef latch = loop->latch->llvm;
    copy_blocks(peeler, entry);
    EACH (block, loop->blocks) join_exits(peeler, (*block)->llvm);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(entry), 0, copy_of_block(peeler, loop->header->llvm));
    // Replacing one phi changes the operands of the others, so all first values are found beforehand.
    ValueList firsts = {0};
    for (uint32_t i = 0; LLVMIsAPHINode(peeler->instructions.items[i]); i++)
        VEC_PUSH(peeler->arena, firsts, copy_of(peeler, incoming_value(peeler->instructions.items[i], latch)));
    for (uint32_t i = 0; i < firsts.count; i++)
        add_incoming(replace_phi_without(peeler->module, peeler->instructions.items[i], entry), firsts.items[i],
                     copy_of_block(peeler, latch));
}

// NULL unless one block leads into the loop, and does nothing else.
static LLVMBasicBlockRef entry_of(const Loop *loop) {
    FlowBlockList from = loop->header->predecessors;
    if (from.count != 2) return NULL;
    LLVMBasicBlockRef entry = from.items[from.items[0] == loop->latch]->llvm;
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(entry)) == 1 ? entry : NULL;
}

bool peel_invariant_checks(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Flow flow = flow_of(&scratch, function);
    bool changed = false;
    EACH (header, flow.blocks) {
        Peeler peeler = {.module = module, .arena = &scratch};
        if (!loop_find(&peeler.loop, &scratch, &flow, *header, MOST_BLOCKS) || !entry_of(&peeler.loop) ||
            !list_instructions(&peeler) || !is_worth_peeling(&peeler))
            continue;
        peel(&peeler, entry_of(&peeler.loop));
        changed = true;
    }
    arena_release(&scratch);
    return changed;
}
