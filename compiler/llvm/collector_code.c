// Barriers and the choice of allocator. Both wait until the optimiser has removed what stores and objects it can.
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"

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
    Arena scratch = {0};
    ValueList instructions = instructions_of(&scratch, function), cold_allocations = {0};
    EACH (instruction, instructions) {
        if (LLVMIsAStoreInst(*instruction))
            finish_store(module, *instruction);
        else if (runtime_is_allocation(module, *instruction) && is_cold(module, *instruction))
            VEC_PUSH(&scratch, cold_allocations, *instruction);
    }
    EACH (allocation, cold_allocations) allocate_out_of_line(module, *allocation);
    arena_release(&scratch);
}
