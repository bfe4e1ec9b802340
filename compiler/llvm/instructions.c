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
        EACH_LLVM_INSTRUCTION (instruction, block) VEC_PUSH(arena, instructions, instruction);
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

static bool is_plain(LLVMValueRef access) {
    return !LLVMGetVolatile(access) && LLVMGetOrdering(access) <= LLVMAtomicOrderingUnordered;
}

bool is_plain_load(LLVMValueRef instruction) {
    return LLVMIsALoadInst(instruction) && is_plain(instruction);
}

bool is_plain_store(LLVMValueRef instruction) {
    return LLVMIsAStoreInst(instruction) && is_plain(instruction);
}

bool is_pure(const Module *module, LLVMValueRef instruction) {
    if (LLVMIsAIntrinsicInst(instruction))
        return LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(instruction), LLVMAttributeFunctionIndex,
                                           module->attribute_kinds[ATTRIBUTE_SPECULATABLE]);
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsASelectInst(instruction) || LLVMIsAGetElementPtrInst(instruction) || LLVMIsAFreezeInst(instruction) ||
           LLVMIsAExtractValueInst(instruction) || LLVMGetInstructionOpcode(instruction) == LLVMFNeg;
}

bool is_on_throw_path(LLVMBasicBlockRef block) {
    enum { LONGEST_PATH = 8 };
    for (int length = 0; length < LONGEST_PATH; length++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAUnreachableInst(terminator)) return true;
        if (!LLVMIsAInvokeInst(terminator) && LLVMGetNumSuccessors(terminator) != 1) break;
        block = LLVMGetSuccessor(terminator, 0);
    }
    return false;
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

bool can_copy(LLVMValueRef instruction) {
    return !LLVMIsAAllocaInst(instruction) && !LLVMIsAInvokeInst(instruction) && !LLVMIsALandingPadInst(instruction) &&
           !calls_intrinsic(instruction, "experimental.noalias.scope.decl");
}

void insert_copy(Module *module, LLVMValueRef copy) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(copy);
    LLVMInsertIntoBuilder(module->builder, copy);
    LLVMInstructionSetDebugLoc(copy, location);
}

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != from) index++;
    return LLVMGetIncomingValue(phi, index);
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMValueRef replace_phi_without(Module *module, LLVMValueRef phi, LLVMBasicBlockRef from) {
    LLVMPositionBuilderBefore(module->builder, phi);
    LLVMValueRef replacement = LLVMBuildPhi(module->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) != from)
            add_incoming(replacement, LLVMGetIncomingValue(phi, i), LLVMGetIncomingBlock(phi, i));
    replace_instruction(phi, replacement);
    return replacement;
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
