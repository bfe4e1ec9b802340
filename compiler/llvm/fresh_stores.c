// A value that exists before an object does needs no barrier to be stored in it. If a collection makes the object old
// in between, it also finds the value in a register or on the stack, and makes that old too.
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"

typedef struct {
    LLVMBasicBlockRef block;
    unsigned next_successor;
} Visit;

// Numbers the instructions in postorder, from 1, so that one has a higher number than all that it dominates.
static Map number_instructions(Arena *arena, LLVMValueRef function) {
    Map seen = {0}, numbers = {0};
    VEC(Visit) path = {0};
    VEC_PUSH(arena, path, (Visit){LLVMGetEntryBasicBlock(function), 0});
    for (uint32_t count = 0; path.count;) {
        Visit *visit = &path.items[path.count - 1];
        LLVMValueRef last = LLVMGetBasicBlockTerminator(visit->block);
        if (visit->next_successor < LLVMGetNumSuccessors(last)) {
            LLVMBasicBlockRef successor = LLVMGetSuccessor(last, visit->next_successor++);
            if (map_add(arena, &seen, MAP_KEY(successor, 0))) VEC_PUSH(arena, path, (Visit){successor, 0});
            continue;
        }
        for (LLVMValueRef instruction = last; instruction; instruction = LLVMGetPreviousInstruction(instruction)) {
            count++;
            map_put(arena, &numbers, MAP_KEY(instruction, 0), arena_copy(arena, &count, sizeof count));
        }
        path.count--;
    }
    return numbers;
}

// Both dominate the store, so one of them dominates the other.
static bool exists_before(const Map *numbers, LLVMValueRef value, LLVMValueRef allocation) {
    if (LLVMIsAArgument(value)) return true;
    const uint32_t *first = map_get(numbers, MAP_KEY(value, 0)), *second = map_get(numbers, MAP_KEY(allocation, 0));
    return first && second && *first > *second;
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
