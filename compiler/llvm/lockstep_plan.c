// Which loops can run in rounds, and how each of their values differs between lanes.
#include <llvm-c/Target.h>
#include <stdlib.h>

#include "compiler/llvm/alias.h"
#include "compiler/llvm/lockstep.h"

enum { MOST_STEPS = 400, MOST_STORE_GROUPS = 4, LONGEST_STRIDE = 1 << 16 };

// Two vectors, so that one is worked on while the other waits for its last result.
enum { ROUND_BYTES = 64 };

Step *lockstep_step(Lockstep *loop, LLVMValueRef value) {
    Step *step = map_get(&loop->by_llvm, MAP_KEY(value, 0));
    if (step) return step;
    step = arena_copy(loop->arena, &(Step){.llvm = value, .spread = SPREAD_AFFINE, .is_foreseen = true}, sizeof *step);
    map_put(loop->arena, &loop->by_llvm, MAP_KEY(value, 0), step);
    return step;
}

static Step *operand_of(Lockstep *loop, LLVMValueRef user, unsigned index) {
    return lockstep_step(loop, LLVMGetOperand(user, index));
}

LLVMValueRef accessed_address(LLVMValueRef access) {
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

static int64_t size_of(const Module *module, LLVMTypeRef type) {
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module->llvm), type);
}

static LLVMTypeRef accessed_type(LLVMValueRef access) {
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

int64_t accessed_size(const Module *module, LLVMValueRef access) {
    return size_of(module, accessed_type(access));
}

static bool is_float(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

static bool is_number(LLVMTypeRef type) {
    return is_float(type) || (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}

static bool is_division(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

bool is_lanewise(LLVMValueRef instruction) {
    static const char *const intrinsics[] = {"sqrt",  "fabs", "fma",  "floor", "ceil",    "roundeven", "copysign",
                                             "trunc", "smin", "smax", "umin",  "minimum", "maximum",   "umax"};
    if (!is_number(LLVMTypeOf(instruction))) return false;
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (calls_intrinsic(instruction, intrinsics[i])) return true;
    if (LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction))
        return is_number(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    return (LLVMIsABinaryOperator(instruction) && !is_division(instruction)) || LLVMIsASelectInst(instruction) ||
           LLVMGetInstructionOpcode(instruction) == LLVMFNeg;
}

static bool is_allowed(const Module *module, LLVMValueRef instruction) {
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind) return false;
    if (is_plain_store(instruction)) return is_number(accessed_type(instruction));
    return is_plain_load(instruction) || LLVMIsAPHINode(instruction) || LLVMIsABranchInst(instruction) ||
           is_pure(module, instruction);
}

static bool list_steps(Lockstep *loop) {
    EACH (block, loop->shape.blocks) {
        Step shared = {.block = *block,
                       .is_repeated = loop_repeats_within(&loop->shape, *block),
                       .is_certain = flow_dominates(*block, loop->shape.latch)};
        EACH_LLVM_INSTRUCTION (instruction, (*block)->llvm) {
            if (calls_intrinsic(instruction, "assume")) continue;
            if (loop->steps.count == MOST_STEPS || !is_allowed(loop->module, instruction)) return false;
            shared.llvm = instruction;
            shared.is_carried = *block == loop->shape.header && LLVMIsAPHINode(instruction);
            Step *step = lockstep_step(loop, instruction);
            *step = shared;
            VEC_PUSH(loop->arena, loop->steps, step);
        }
    }
    return true;
}

static bool read_factor(LLVMValueRef value, int64_t *factor) {
    if (!LLVMIsAConstantInt(value) || !is_number(LLVMTypeOf(value))) return false;
    *factor = LLVMConstIntGetSExtValue(value);
    return *factor >= -LONGEST_STRIDE && *factor <= LONGEST_STRIDE;
}

// What an offset's one index is multiplied by, or 0.
static int64_t scale_of(const Module *module, LLVMValueRef offset) {
    if (!LLVMIsAGetElementPtrInst(offset) || LLVMGetNumOperands(offset) != 2) return 0;
    return LLVMTypeOf(LLVMGetOperand(offset, 1)) == module->types[IR_I64]
               ? size_of(module, LLVMGetGEPSourceElementType(offset))
               : 0;
}

// All operands are affine, and one is not uniform. An extension is exact because no lane is negative.
static bool find_stride(Lockstep *loop, LLVMValueRef instruction, int64_t *stride) {
    bool is_binary = LLVMGetNumOperands(instruction) == 2;
    int64_t left = operand_of(loop, instruction, 0)->stride, factor = 0;
    int64_t right = is_binary ? operand_of(loop, instruction, 1)->stride : 0;
    bool has_factor = is_binary && read_factor(LLVMGetOperand(instruction, 1), &factor);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMOr: *stride = left + right; return LLVMGetIsDisjoint(instruction);
    case LLVMAdd: *stride = left + right; return true;
    case LLVMSub: *stride = left - right; return true;
    case LLVMMul: *stride = left * factor; return has_factor;
    case LLVMShl: *stride = left * (1 << (factor & 15)); return has_factor && factor == (factor & 15);
    case LLVMZExt: *stride = left; return LLVMGetNNeg(instruction);
    case LLVMTrunc: *stride = left; return true;
    case LLVMGetElementPtr:
        *stride = left + right * scale_of(loop->module, instruction);
        return scale_of(loop->module, instruction) != 0;
    default: return false;
    }
}

static bool can_be_affine(const Module *module, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return type == module->types[IR_I32] || type == module->types[IR_I64] || type == module->types[IR_PTR];
}

static bool follows_from_first_lane(Lockstep *loop, const Step *step, int64_t *stride) {
    return !step->is_guarded && can_be_affine(loop->module, step->llvm) && find_stride(loop, step->llvm, stride);
}

// Moves the step up the lattice. True if that changes it.
static bool widen(Step *step, Spread spread, int64_t stride) {
    if (spread == SPREAD_AFFINE &&
        (llabs(stride) > LONGEST_STRIDE || (step->spread == spread && step->stride != stride)))
        spread = SPREAD_VARYING;
    if (spread <= step->spread) return false;
    step->spread = spread;
    step->stride = spread == SPREAD_AFFINE ? stride : 0;
    return true;
}

static bool follow_operands(Lockstep *loop, Step *step) {
    Spread widest = SPREAD_AFFINE;
    bool all_uniform = true, changed = false, was_from_data = step->is_from_data;
    for (int i = 0; i < LLVMGetNumOperands(step->llvm); i++) {
        const Step *operand = operand_of(loop, step->llvm, (unsigned)i);
        step->is_from_data |= operand->is_from_data;
        all_uniform &= is_uniform(operand);
        if (operand->spread > widest) widest = operand->spread;
        if (LLVMIsAPHINode(step->llvm)) changed |= widen(step, operand->spread, operand->stride);
    }
    step->is_from_data |= LLVMIsALoadInst(step->llvm) && !all_uniform;
    int64_t stride = 0;
    if (!LLVMIsAPHINode(step->llvm)) {
        if (widest == SPREAD_AFFINE && !all_uniform && !follows_from_first_lane(loop, step, &stride))
            widest = SPREAD_VARYING;
        changed = widen(step, widest, stride);
    }
    return changed || step->is_from_data != was_from_data;
}

// Gives the base of an address, and adds up the constant offsets from it.
static LLVMValueRef strip_constants(const Module *module, LLVMValueRef address, int64_t *offset) {
    for (int64_t index; scale_of(module, address) && read_factor(LLVMGetOperand(address, 1), &index);
         address = LLVMGetOperand(address, 0))
        *offset += index * scale_of(module, address);
    return address;
}

static void classify_carried(Lockstep *loop, Step *phi) {
    LLVMValueRef next = incoming_value(phi->llvm, loop->shape.latch->llvm), previous = NULL;
    int64_t stride = 0;
    if (LLVMIsAGetElementPtrInst(next))
        previous = strip_constants(loop->module, next, &stride);
    else if (LLVMGetInstructionOpcode(next) == LLVMAdd && read_factor(LLVMGetOperand(next, 1), &stride))
        previous = LLVMGetOperand(next, 0);
    phi->is_foreseen = previous == phi->llvm && can_be_affine(loop->module, next) && llabs(stride) <= LONGEST_STRIDE;
    widen(phi, phi->is_foreseen ? SPREAD_AFFINE : SPREAD_SERIAL, stride);
}

static bool stays_unchanged(Lockstep *loop, LLVMValueRef load) {
    EACH (step, loop->steps)
        if (LLVMIsAStoreInst((*step)->llvm) && alias_may_overlap(loop->module, (*step)->llvm, load)) return false;
    return is_uniform(operand_of(loop, load, 0));
}

static bool can_foresee(Lockstep *loop, const Step *step) {
    bool all_uniform = true;
    if (!LLVMIsALoadInst(step->llvm) && !is_pure(loop->module, step->llvm)) return false;
    for (int i = 0; i < LLVMGetNumOperands(step->llvm); i++) {
        const Step *operand = operand_of(loop, step->llvm, (unsigned)i);
        if (!operand->is_foreseen) return false;
        all_uniform &= is_uniform(operand);
    }
    if (LLVMIsALoadInst(step->llvm)) return step->is_certain && stays_unchanged(loop, step->llvm);
    return !is_division(step->llvm) || (all_uniform && step->is_certain);
}

// An address that is loaded from is never poison.
static void guard_operands(Lockstep *loop, const Step *user) {
    for (int i = 0; i < LLVMGetNumOperands(user->llvm); i++) {
        Step *step = operand_of(loop, user->llvm, (unsigned)i);
        if (step->is_guarded || step->is_foreseen || LLVMIsALoadInst(step->llvm)) continue;
        step->is_guarded = true;
        guard_operands(loop, step);
    }
}

static void find_foreseen(Lockstep *loop) {
    EACH (step, loop->steps)
        if ((*step)->is_carried) classify_carried(loop, *step);
    EACH (step, loop->steps)
        if (LLVMIsASelectInst((*step)->llvm) || LLVMIsAFreezeInst((*step)->llvm)) guard_operands(loop, *step);
    EACH (step, loop->steps) {
        if ((*step)->is_carried || !can_foresee(loop, *step)) continue;
        (*step)->is_foreseen = true;
        follow_operands(loop, *step);
    }
}

static AccessGroup *group_at(Lockstep *loop, const Step *base) {
    EACH (group, loop->groups)
        if ((*group)->base == base->llvm) return *group;
    AccessGroup group = {.base = base->llvm, .stride = base->stride, .start = INT64_MAX, .end = INT64_MIN};
    VEC_PUSH(loop->arena, loop->groups, (AccessGroup *)arena_copy(loop->arena, &group, sizeof group));
    return loop->groups.items[loop->groups.count - 1];
}

// A round must know from its start what it will store to.
static bool group_accesses(Lockstep *loop) {
    uint32_t store_groups = 0;
    EACH (entry, loop->steps) {
        Step *step = *entry;
        bool is_store = LLVMIsAStoreInst(step->llvm);
        if (!is_store && (!LLVMIsALoadInst(step->llvm) || step->is_foreseen)) continue;
        const Step *base =
            lockstep_step(loop, strip_constants(loop->module, accessed_address(step->llvm), &step->offset));
        if (!base->is_foreseen || base->spread != SPREAD_AFFINE) {
            if (is_store) return false;
            continue;
        }
        AccessGroup *group = step->group = group_at(loop, base);
        int64_t end = step->offset + accessed_size(loop->module, step->llvm);
        if (step->offset < group->start) group->start = step->offset;
        if (end > group->end) group->end = end;
        VEC_PUSH(loop->arena, group->accesses, step);
        store_groups += is_store && !group->stores.count;
        if (is_store) VEC_PUSH(loop->arena, group->stores, step);
    }
    return store_groups <= MOST_STORE_GROUPS;
}

bool lockstep_may_clobber(const Lockstep *loop, const AccessGroup *group, const Step *access) {
    EACH (store, group->stores)
        if (alias_may_overlap(loop->module, (*store)->llvm, access->llvm)) return true;
    return false;
}

static bool overlap(const Module *module, const Step *first, const Step *second) {
    return first->offset < second->offset + accessed_size(module, second->llvm) &&
           second->offset < first->offset + accessed_size(module, first->llvm);
}

// What all lanes store to is serial. Otherwise each lane has bytes of its own, and reads them before it writes them.
static bool order_group(Lockstep *loop, const AccessGroup *group) {
    if (group->stride && group->stores.count && group->end - group->start > llabs(group->stride)) return false;
    EACH (store, group->stores) {
        bool follows_store = false;
        EACH (entry, group->accesses) {
            Step *access = *entry;
            follows_store |= access == *store;
            if (!overlap(loop->module, access, *store)) continue;
            if (!group->stride)
                widen(access, SPREAD_SERIAL, 0);
            else if (LLVMIsALoadInst(access->llvm) ? follows_store || access->is_repeated
                                                   : access->offset != (*store)->offset ||
                                                         accessed_type(access->llvm) != accessed_type((*store)->llvm))
                return false;
        }
    }
    return true;
}

static void find_spreads(Lockstep *loop) {
    for (bool changed = true; changed;) {
        changed = false;
        EACH (step, loop->steps)
            if (!(*step)->is_foreseen && !(*step)->is_carried) changed |= follow_operands(loop, *step);
    }
}

static bool can_run(const Lockstep *loop, const Step *step) {
    if (LLVMIsABranchInst(step->llvm))
        return is_uniform(step) || (step->spread != SPREAD_SERIAL && loop_is_exit(&loop->shape, step->llvm));
    if (step->spread != SPREAD_SERIAL || step->is_carried) return true;
    bool is_access = LLVMIsALoadInst(step->llvm) || LLVMIsAStoreInst(step->llvm);
    if (is_access && (!step->group || step->group->stride)) return false;
    return step->is_certain && !step->is_repeated && !LLVMIsAPHINode(step->llvm);
}

static bool is_check(const Lockstep *loop, const Step *exit) {
    LLVMBasicBlockRef outside = LLVMGetSuccessor(exit->llvm, loop_stays_when_true(&loop->shape, exit->llvm));
    return exit->block != loop->shape.latch && is_on_throw_path(outside);
}

// Whether one of the tests that the condition merges is of an index alone.
static bool merges_index_test(Lockstep *loop, const Step *condition) {
    if (condition->is_foreseen) return !is_uniform(condition);
    if (LLVMIsACmpInst(condition->llvm) || !is_pure(loop->module, condition->llvm)) return false;
    for (int i = 0; i < LLVMGetNumOperands(condition->llvm); i++)
        if (merges_index_test(loop, operand_of(loop, condition->llvm, (unsigned)i))) return true;
    return false;
}

// A lane loads before the one before it has passed the exits that are not foreseen. So none of those may be what keeps
// an index in bounds, as the loop's own test is once LLVM has merged it with a `break`.
static bool may_bound_an_index(Lockstep *loop, const Step *step) {
    if (!loop_is_exit(&loop->shape, step->llvm)) return false;
    const Step *condition = lockstep_step(loop, LLVMGetCondition(step->llvm));
    if (condition->is_foreseen) return false;
    if (is_check(loop, step)) return merges_index_test(loop, condition);
    return !(condition->is_from_data && LLVMIsAFCmpInst(condition->llvm));
}

// Where data ends a loop, only a bounds check makes it safe to read ahead: a pointer may stop at a terminator.
static bool can_read_ahead(Lockstep *loop) {
    bool data_decides = false, reads_unchecked = false;
    EACH (step, loop->steps) {
        if (may_bound_an_index(loop, *step)) return false;
        if (!(*step)->is_from_data) continue;
        data_decides |= LLVMIsABranchInst((*step)->llvm) != NULL;
        reads_unchecked |= LLVMIsALoadInst((*step)->llvm) && !alias_is_checked(loop->module, (*step)->llvm);
    }
    return !(data_decides && reads_unchecked);
}

static bool is_scattered(Lockstep *loop, const Step *access) {
    const Step *address = lockstep_step(loop, accessed_address(access->llvm));
    return !is_number(accessed_type(access->llvm)) || address->stride != accessed_size(loop->module, access->llvm);
}

// Lanes hide the latency of a sum of floats, and make the loads of a column those of a row.
static uint32_t lanes_for_nest(Lockstep *loop) {
    LLVMTypeRef sum = NULL;
    uint32_t whole_loads = 0, scattered_loads = 0;
    EACH (entry, loop->steps) {
        const Step *step = *entry;
        if (!step->is_repeated || step->spread != SPREAD_VARYING) continue;
        LLVMTypeRef type = LLVMTypeOf(step->llvm);
        if (LLVMIsAPHINode(step->llvm) && is_number(type) && (!sum || is_float(type))) sum = type;
        if (LLVMIsALoadInst(step->llvm)) (*(is_scattered(loop, step) ? &scattered_loads : &whole_loads))++;
    }
    if (!sum) return 0;
    if (scattered_loads || !whole_loads) return is_float(sum) ? 4 : 0;
    return size_of(loop->module, sum) == sizeof(int64_t) ? MOST_LANES / 2 : MOST_LANES;
}

// The arithmetic that is saved must pay for moving values into and out of lanes.
static uint32_t lanes_for_sum(Lockstep *loop) {
    enum { DIVISION_COST = 8, LEAST_GAIN = 4 };
    int gain = 0;
    int64_t widest = 0;
    EACH (entry, loop->steps) {
        LLVMValueRef instruction = (*entry)->llvm;
        bool gives_float = is_float(LLVMTypeOf(instruction));
        int64_t size = gives_float ? size_of(loop->module, LLVMTypeOf(instruction)) : 0;
        if ((*entry)->spread == SPREAD_SERIAL && size > widest) widest = size;
        if ((*entry)->spread != SPREAD_VARYING) continue;
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
            gain -= is_scattered(loop, *entry) ? 2 : 0;
        else if (LLVMGetInstructionOpcode(instruction) == LLVMFDiv || calls_intrinsic(instruction, "sqrt"))
            gain += DIVISION_COST;
        else if (gives_float)
            gain += is_lanewise(instruction) ? 1 : -1;
    }
    return widest && gain >= LEAST_GAIN ? (uint32_t)(ROUND_BYTES / widest) : 0;
}

bool lockstep_plan(Lockstep *loop) {
    if (!list_steps(loop)) return false;
    find_foreseen(loop);
    if (!group_accesses(loop)) return false;
    EACH (group, loop->groups)
        if (!order_group(loop, *group)) return false;
    find_spreads(loop);
    bool is_nest = false;
    EACH (step, loop->steps) {
        if (!can_run(loop, *step)) return false;
        is_nest |= (*step)->is_repeated;
    }
    loop->lane_count = is_nest ? lanes_for_nest(loop) : lanes_for_sum(loop);
    return loop->lane_count && can_read_ahead(loop);
}
