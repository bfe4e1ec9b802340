// An object that passes through no phi, select or memory has one live instance at a time, so one slot serves a loop.
// The conservative scan of the stack finds the references in it.
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"
#include "compiler/llvm/runtime_interface.h"
#include "runtime/abi/object.h"

enum { LARGEST_STACK_OBJECT = 256, STACK_BUDGET = 1024 };

// The payload of `captures` has four bits for the result and four for all other ways out: two that say that the
// address may be compared, and two that it may be kept.
static bool keeps_nothing(LLVMAttributeRef captures) {
    enum { PROVENANCE_BITS = 0xCC };
    return captures && !(LLVMGetEnumAttributeValue(captures) & PROVENANCE_BITS);
}

static bool call_only_borrows(const Module *module, LLVMValueRef call, LLVMValueRef pointer) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee) || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call)) return false;
    if (LLVMIsACallInst(call) && LLVMIsTailCall(call) && !LLVMIsAIntrinsicInst(call)) return false;
    unsigned captures = module->attribute_kinds[ATTRIBUTE_CAPTURES];
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMGetOperand(call, i) == pointer && !keeps_nothing(LLVMGetEnumAttributeAtIndex(callee, i + 1, captures)))
            return false;
    return true;
}

// Collects the calls that borrow the pointer.
static bool stays_local(const Module *module, Arena *scratch, LLVMValueRef pointer, ValueList *calls) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) || LLVMIsAICmpInst(user)) continue;
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) continue;
        if (is_offset(user) && stays_local(module, scratch, user, calls)) continue;
        if (!is_call(user) || !call_only_borrows(module, user, pointer)) return false;
        VEC_PUSH(scratch, *calls, user);
    }
    return true;
}

// No load of a length is seen to read the first store, so LLVM may have dropped it.
static void store_length(Module *module, LLVMValueRef allocation, LLVMValueRef slot) {
    LLVMValueRef offset = module_integer(module, IR_I64, offsetof(CilcArray, length));
    LLVMValueRef length = LLVMBuildTrunc(module->builder, LLVMGetOperand(allocation, 2), module->types[IR_I32], "");
    LLVMBuildStore(module->builder, length, LLVMBuildGEP2(module->builder, module->types[IR_U8], slot, &offset, 1, ""));
}

static void replace_with_slot(Module *module, LLVMValueRef function, LLVMValueRef allocation, uint64_t size) {
    LLVMValueRef slot =
        module_entry_alloca(module, function, LLVMArrayType2(module->types[IR_U8], size), sizeof(void *));
    LLVMPositionBuilderBefore(module->builder, allocation);
    LLVMBuildMemSet(module->builder, slot, LLVMConstNull(module->types[IR_U8]), LLVMGetOperand(allocation, 1),
                    sizeof(void *));
    if (LLVMGetCalledValue(allocation) == runtime_function(module, NEW_ARRAY)) store_length(module, allocation, slot);
    // The C API cannot take an edge from a phi, so an invoke keeps its edges until simplifycfg runs.
    if (LLVMIsAInvokeInst(allocation))
        call_in_place_of(module, allocation, module_intrinsic(module, "llvm.donothing", 0, NULL), 0, NULL);
    replace_instruction(allocation, slot);
}

bool move_objects_to_stack(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    uint64_t used = 0;
    ValueList instructions = instructions_of(&scratch, function);
    // From here on the stores that make an array are in plain sight, and its length must be loaded after them.
    EACH (instruction, instructions)
        if (is_length_load(module, *instruction))
            LLVMSetMetadata(*instruction, module->metadata_kinds[METADATA_INVARIANT_LOAD], NULL);
    EACH (instruction, instructions) {
        if (!runtime_is_allocation(module, *instruction) || !LLVMIsAConstantInt(LLVMGetOperand(*instruction, 1)))
            continue;
        uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(*instruction, 1));
        ValueList calls = {0};
        if (size > LARGEST_STACK_OBJECT || used + size > STACK_BUDGET ||
            !stays_local(module, &scratch, *instruction, &calls))
            continue;
        // `tail` promises that the callee does not touch this frame.
        EACH (call, calls)
            if (LLVMIsACallInst(*call)) LLVMSetTailCallKind(*call, LLVMTailCallKindNoTail);
        replace_with_slot(module, function, *instruction, size);
        used += size;
    }
    arena_release(&scratch);
    return used != 0;
}
