// A thread is stopped at any instruction, and its registers and stack are then all that the collector sees of it.
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"

static bool is_outside_heap(LLVMValueRef root) {
    return LLVMIsAAllocaInst(root) || LLVMIsConstant(root);
}

// Loop passes rewrite an address with a variable or negative index into pointers that may lie outside its object.
static bool may_lose_its_base(LLVMValueRef address) {
    for (; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0)) {
        for (int i = 1; i < LLVMGetNumOperands(address); i++) {
            LLVMValueRef index = LLVMGetOperand(address, (unsigned)i);
            if (!LLVMIsAConstantInt(index) || LLVMConstIntGetSExtValue(index) < 0) return true;
        }
    }
    return false;
}

typedef struct {
    Module *module;
    Arena scratch;
    Map kept; // Pairs of a block and a root that is kept alive further down in it.
} Pass;

static void keep_base_alive(Pass *pass, LLVMValueRef address, LLVMValueRef before) {
    if (!may_lose_its_base(address)) return;
    LLVMValueRef root = address_root(address);
    if (is_outside_heap(root) || LLVMTypeOf(root) != pass->module->types[IR_PTR]) return;
    if (!map_add(&pass->scratch, &pass->kept, MAP_KEY(LLVMGetInstructionParent(before), root))) return;
    LLVMPositionBuilderBefore(pass->module->builder, before);
    module_keep_alive(pass->module, root);
}

static void keep_bases_alive(Pass *pass, LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (LLVMIsAStoreInst(instruction)) {
        keep_base_alive(pass, LLVMGetOperand(instruction, 1), next);
    } else if (LLVMIsALoadInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
               LLVMIsAAtomicCmpXchgInst(instruction)) {
        if (!has_metadata(pass->module, instruction, METADATA_INVARIANT_LOAD))
            keep_base_alive(pass, LLVMGetOperand(instruction, 0), next);
    } else if (is_call(instruction)) {
        // A callee holds its own arguments, but an intrinsic may become a plain access.
        LLVMValueRef before = LLVMIsAIntrinsicInst(instruction) ? next : instruction;
        for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
            keep_base_alive(pass, LLVMGetOperand(instruction, i), before);
    }
}

// Whether the block goes on to a throw without a branch.
static bool is_on_throw_path(LLVMBasicBlockRef block) {
    enum { LONGEST_PATH = 8 };
    for (int length = 0; length < LONGEST_PATH; length++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAUnreachableInst(terminator)) return true;
        if (!LLVMIsAInvokeInst(terminator) && LLVMGetNumSuccessors(terminator) != 1) break;
        block = LLVMGetSuccessor(terminator, 0);
    }
    return false;
}

static bool is_cold(const Module *module, LLVMValueRef instruction) {
    return module->effort != EFFORT_SPEED || is_on_throw_path(LLVMGetInstructionParent(instruction));
}

static bool needs_barrier(const Module *module, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0);
    return LLVMGetOrdering(store) != LLVMAtomicOrderingNotAtomic && LLVMTypeOf(value) == module->types[IR_REF] &&
           !LLVMIsConstant(value) && !is_outside_heap(address_root(LLVMGetOperand(store, 1)));
}

static void finish_store(Module *module, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0), slot = LLVMGetOperand(store, 1);
    if (needs_barrier(module, store)) {
        const char *barrier = is_cold(module, store) ? "cilc_write_reference" : STORE_REFERENCE;
        LLVMPositionBuilderBefore(module->builder, store);
        module_call(module, runtime_function(module, barrier), VALUE_LIST(slot, value));
        LLVMInstructionEraseFromParent(store);
    } else if (has_metadata(module, store, METADATA_INVARIANT_GROUP) &&
               runtime_is_allocation(module, address_root(slot))) {
        LLVMInstructionEraseFromParent(store);
    }
}

static void allocate_out_of_line(Module *module, LLVMValueRef allocation) {
    bool is_array = LLVMGetCalledValue(allocation) == runtime_function(module, NEW_ARRAY);
    LLVMValueRef arguments[] = {LLVMGetOperand(allocation, 0), is_array ? LLVMGetOperand(allocation, 2) : NULL};
    LLVMValueRef allocator = runtime_function(module, is_array ? "cilc_allocate_array" : "cilc_allocate");
    replace_instruction(allocation, call_in_place_of(module, allocation, allocator, is_array ? 2 : 1, arguments));
}

void add_collector_code(Module *module, LLVMValueRef function) {
    Pass pass = {.module = module};
    ValueList instructions = instructions_of(&pass.scratch, function), cold_allocations = {0};
    for (uint32_t i = instructions.count; i-- > 0;) keep_bases_alive(&pass, instructions.items[i]);
    EACH (instruction, instructions) {
        if (LLVMIsAStoreInst(*instruction))
            finish_store(module, *instruction);
        else if (runtime_is_allocation(module, *instruction) && is_cold(module, *instruction))
            VEC_PUSH(&pass.scratch, cold_allocations, *instruction);
    }
    EACH (allocation, cold_allocations) allocate_out_of_line(module, *allocation);
    arena_release(&pass.scratch);
}
