// A thread is stopped at any instruction, and its registers and stack are then all that the collector sees of it.
//
// LLVM splits an address into parts that may lie outside its object, and the code generator's loop passes do so again
// after this one. Such an address is loose. Wherever one is used, its base is used too: a pointer that came from
// outside the function's arithmetic, and so is inside the object.
#include "compiler/llvm/instructions.h"
#include "compiler/llvm/late_passes.h"

typedef struct {
    Module *module;
    Arena scratch;
    Map loose; // The phis and selects that are.
    Map bases; // For each of those whose base has been needed, the phi or select of its inputs' bases.
    Map kept;  // Pairs of a block and a base that is kept alive further down in it.
} Pass;

static bool is_step(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) || LLVMIsAFreezeInst(value);
}

static bool is_merge(LLVMValueRef value) {
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static bool is_pointer(const Pass *pass, LLVMValueRef value) {
    return LLVMTypeOf(value) == pass->module->types[IR_PTR];
}

static LLVMValueRef origin_of(LLVMValueRef address) {
    while (is_step(address)) address = LLVMGetOperand(address, 0);
    return address;
}

static bool is_loose(const Pass *pass, LLVMValueRef address) {
    for (; is_step(address); address = LLVMGetOperand(address, 0)) {
        for (int i = 1; i < LLVMGetNumOperands(address); i++) {
            LLVMValueRef index = LLVMGetOperand(address, (unsigned)i);
            if (!LLVMIsAConstantInt(index) || LLVMConstIntGetSExtValue(index) < 0) return true;
        }
    }
    return map_get(&pass->loose, MAP_KEY(address, 0)) != NULL;
}

// A pointer that steps through a loop is rewritten like an index, however small its steps.
static bool has_loose_input(const Pass *pass, LLVMValueRef merge) {
    for (int i = 0; i < LLVMGetNumOperands(merge); i++) {
        LLVMValueRef input = LLVMGetOperand(merge, (unsigned)i), origin = origin_of(input);
        if (is_outside_heap(origin)) continue;
        if (is_loose(pass, input) || (origin == merge && input != merge)) return true;
    }
    return false;
}

static void find_loose_merges(Pass *pass, ValueList instructions) {
    ValueList merges = {0};
    EACH (instruction, instructions)
        if (is_merge(*instruction) && is_pointer(pass, *instruction)) VEC_PUSH(&pass->scratch, merges, *instruction);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (merge, merges) {
            if (is_loose(pass, *merge) || !has_loose_input(pass, *merge)) continue;
            map_put(&pass->scratch, &pass->loose, MAP_KEY(*merge, 0), *merge);
            changed = true;
        }
    }
}

// A copy of a merge has its blocks or its condition. The code generator drops one whose inputs prove all the same.
static LLVMValueRef base_of(Pass *pass, LLVMValueRef address) {
    LLVMValueRef origin = origin_of(address);
    if (!is_loose(pass, origin)) return origin;
    LLVMValueRef base = map_get(&pass->bases, MAP_KEY(origin, 0));
    if (base) return base;
    base = LLVMInstructionClone(origin);
    LLVMPositionBuilderBefore(pass->module->builder, origin);
    LLVMInsertIntoBuilder(pass->module->builder, base);
    map_put(&pass->scratch, &pass->bases, MAP_KEY(origin, 0), base);
    for (unsigned i = LLVMIsASelectInst(base) ? 1 : 0; i < (unsigned)LLVMGetNumOperands(base); i++)
        LLVMSetOperand(base, i, base_of(pass, LLVMGetOperand(base, i)));
    return base;
}

// Leaves the builder before `position`. NULL if nothing more needs keeping there.
static LLVMValueRef base_to_keep(Pass *pass, LLVMValueRef address, LLVMValueRef position) {
    LLVMValueRef base = base_of(pass, address);
    if (is_outside_heap(base) || !is_pointer(pass, base)) return NULL;
    if (!map_add(&pass->scratch, &pass->kept, MAP_KEY(LLVMGetInstructionParent(position), base))) return NULL;
    LLVMPositionBuilderBefore(pass->module->builder, position);
    return base;
}

static void keep_through(Pass *pass, LLVMValueRef address, LLVMValueRef access) {
    LLVMValueRef base = base_to_keep(pass, address, LLVMGetNextInstruction(access));
    if (base) module_keep_alive(pass->module, base);
}

// What is passed on or returned is inside its object, so the base may go once it is complete and in a register.
static void keep_until_computed(Pass *pass, LLVMValueRef address, LLVMValueRef user) {
    LLVMValueRef base = base_to_keep(pass, address, user);
    if (!base) return;
    if (is_pointer(pass, address)) module_keep_alive(pass->module, address);
    module_keep_alive(pass->module, base);
}

// An intrinsic may become a plain access.
static bool is_access(LLVMValueRef instruction) {
    return LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
           LLVMIsAAtomicCmpXchgInst(instruction) || LLVMIsAIntrinsicInst(instruction);
}

// See cilc_move_bytes.
static bool may_call_libc(LLVMValueRef instruction) {
    enum { SURELY_INLINE = 32 };
    if (!LLVMIsAMemIntrinsic(instruction)) return false;
    LLVMValueRef size = LLVMGetOperand(instruction, 2);
    return !LLVMIsAConstantInt(size) || LLVMConstIntGetZExtValue(size) > SURELY_INLINE;
}

static bool needs_no_object(const Pass *pass, LLVMValueRef instruction) {
    return is_step(instruction) || is_merge(instruction) || LLVMIsAICmpInst(instruction) ||
           LLVMIsACastInst(instruction) || has_metadata(pass->module, instruction, METADATA_INVARIANT_LOAD);
}

static void keep_operands_alive(Pass *pass, LLVMValueRef instruction) {
    if (needs_no_object(pass, instruction)) return;
    bool hides_operands = may_call_libc(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (!hides_operands && !is_loose(pass, operand)) continue;
        if (is_access(instruction))
            keep_through(pass, operand, instruction);
        else
            keep_until_computed(pass, operand, instruction);
    }
}

void keep_bases_alive(Module *module, LLVMValueRef function) {
    Pass pass = {.module = module};
    ValueList instructions = instructions_of(&pass.scratch, function);
    find_loose_merges(&pass, instructions);
    for (uint32_t i = instructions.count; i-- > 0;) keep_operands_alive(&pass, instructions.items[i]);
    arena_release(&pass.scratch);
}
