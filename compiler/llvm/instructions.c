#include "compiler/llvm/instructions.h"

#include <llvm-c/DebugInfo.h>

ValueList users_of(Arena *arena, LLVMValueRef value) {
    ValueList users = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        VEC_PUSH(arena, users, LLVMGetUser(use));
    return users;
}

ValueList instructions_of(Arena *arena, LLVMValueRef function) {
    ValueList instructions = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next))
            VEC_PUSH(arena, instructions, next);
    return instructions;
}

bool has_metadata(const Module *module, LLVMValueRef instruction, MetadataKind kind) {
    return LLVMGetMetadata(instruction, module->metadata_kinds[kind]) != NULL;
}

bool is_call(LLVMValueRef value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

bool calls_intrinsic(LLVMValueRef value, const char *name) {
    if (!LLVMIsAIntrinsicInst(value)) return false;
    size_t length;
    const char *own = LLVMGetValueName2(LLVMGetCalledValue(value), &length) + strlen("llvm.");
    length = strlen(name);
    return strncmp(own, name, length) == 0 && (own[length] == '.' || own[length] == 0);
}

bool is_offset(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

LLVMValueRef address_root(LLVMValueRef address) {
    while (is_offset(address)) address = LLVMGetOperand(address, 0);
    return address;
}

bool is_outside_heap(LLVMValueRef root) {
    return LLVMIsAAllocaInst(root) || LLVMIsConstant(root);
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef call_in_place_of(Module *module, LLVMValueRef call, LLVMValueRef function, unsigned count,
                              LLVMValueRef *arguments) {
    LLVMPositionBuilderBefore(module->builder, call);
    LLVMValueRef replacement =
        LLVMIsAInvokeInst(call)
            ? LLVMBuildInvoke2(module->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                               LLVMGetNormalDest(call), LLVMGetUnwindDest(call), "")
            : module_call(module, function, count, arguments);
    LLVMInstructionSetDebugLoc(replacement, LLVMInstructionGetDebugLoc(call));
    return replacement;
}

ValueList definitions_of(Module *module) {
    ValueList functions = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module->llvm); function; function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function)) VEC_PUSH(&module->arena, functions, function);
    return functions;
}

bool is_length_load(const Module *module, LLVMValueRef instruction) {
    if (!LLVMIsALoadInst(instruction) || !has_metadata(module, instruction, METADATA_INVARIANT_LOAD)) return false;
    return has_metadata(module, instruction, METADATA_TBAA);
}
