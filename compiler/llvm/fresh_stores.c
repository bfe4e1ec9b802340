// A value that exists before an object does needs no barrier to be stored in it. If a collection makes the object old
// in between, it also finds the value in a register or on the stack, and makes that old too.
#include "compiler/llvm/flow.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"

// In reverse postorder, so that an instruction has a lower number than all that it dominates.
static Map number_instructions(Arena *arena, LLVMValueRef function) {
    Flow flow = flow_of(arena, function);
    Map numbers = {0};
    uint32_t count = 0;
    EACH (block, flow.blocks) {
        EACH_LLVM_INSTRUCTION (instruction, (*block)->llvm) {
            map_put(arena, &numbers, MAP_KEY(instruction, 0), arena_copy(arena, &count, sizeof count));
            count++;
        }
    }
    return numbers;
}

// Both dominate the store, so one of them dominates the other.
static bool exists_before(const Map *numbers, LLVMValueRef value, LLVMValueRef allocation) {
    if (LLVMIsAArgument(value)) return true;
    const uint32_t *first = map_get(numbers, MAP_KEY(value, 0)), *second = map_get(numbers, MAP_KEY(allocation, 0));
    return first && second && *first < *second;
}

void drop_barriers_into_fresh_objects(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Map numbers = {0};
    ValueList instructions = instructions_of(&scratch, function);
    EACH (store, instructions) {
        if (!LLVMIsAStoreInst(*store) || LLVMGetOrdering(*store) == LLVMAtomicOrderingNotAtomic) continue;
        LLVMValueRef value = LLVMGetOperand(*store, 0), object = address_root(LLVMGetOperand(*store, 1));
        if (LLVMTypeOf(value) != module->types[IR_REF] || !runtime_is_allocation(module, object)) continue;
        if (!numbers.count) numbers = number_instructions(&scratch, function);
        if (value != object && !exists_before(&numbers, value, object)) continue;
        // A load must not be put off until after the allocation, when another thread may have stored a newer object.
        LLVMPositionBuilderBefore(module->builder, object);
        if (LLVMIsALoadInst(value)) module_keep_alive(module, value);
        LLVMSetOrdering(*store, LLVMAtomicOrderingNotAtomic);
        LLVMSetVolatile(*store, true);
    }
    arena_release(&scratch);
}
