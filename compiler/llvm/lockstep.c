// Emits the rounds that lockstep_plan.c has allowed:
//
//     latch -> first time? -> round: foresee, test, a copy of the body, store -> round
//                  |                           |
//                header  <----------------  dropped
#include "compiler/llvm/lockstep.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "compiler/llvm/late_passes.h"

// What a round is to store at one offset of a group.
typedef struct {
    const Step *store;
    LLVMValueRef values, is_due; // Stack slots.
} Pending;

typedef struct {
    Lockstep *loop;
    Module *module;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMBasicBlockRef gate, start, end, dropped;
    LLVMBasicBlockRef *heads, *tails; // Of each block's copy, by its index.
    LLVMValueRef distance;            // In iterations, from the ordinary one to lane 0.
    VEC(Pending) pending;
} Round;

#define EACH_LANE(lane, round) for (uint32_t lane = 0; lane < (round)->loop->lane_count; lane++)

static Step *step_of(const Round *round, LLVMValueRef value) {
    return lockstep_step(round->loop, value);
}

static LLVMValueRef number(const Round *round, int64_t value) {
    return module_integer(round->module, IR_I64, value);
}

static LLVMBasicBlockRef new_block(const Round *round) {
    return LLVMInsertBasicBlockInContext(round->module->context, round->loop->shape.header->llvm, "");
}

static LLVMTypeRef vector_type(const Round *round, LLVMValueRef value) {
    return LLVMVectorType(LLVMTypeOf(value), round->loop->lane_count);
}

static LLVMValueRef advance(const Round *round, LLVMValueRef value, LLVMValueRef amount) {
    if (LLVMTypeOf(value) == round->module->types[IR_PTR])
        return LLVMBuildGEP2(round->builder, round->module->types[IR_U8], value, &amount, 1, "");
    amount = LLVMBuildTruncOrBitCast(round->builder, amount, LLVMTypeOf(value), "");
    return LLVMBuildAdd(round->builder, value, amount, "");
}

static LLVMValueRef lane_of(const Round *round, LLVMValueRef value, uint32_t lane) {
    const Step *step = step_of(round, value);
    if (step->spread == SPREAD_AFFINE) {
        LLVMValueRef first = step->first ? step->first : value;
        return step->stride && lane ? advance(round, first, number(round, step->stride * lane)) : first;
    }
    return step->vector ? LLVMBuildExtractElement(round->builder, step->vector, number(round, lane), "")
                        : step->lanes[lane];
}

static LLVMValueRef vector_of(const Round *round, LLVMValueRef value) {
    LLVMValueRef vector = step_of(round, value)->vector;
    if (vector) return vector;
    vector = LLVMGetPoison(vector_type(round, value));
    EACH_LANE (lane, round)
        vector = LLVMBuildInsertElement(round->builder, vector, lane_of(round, value, lane), number(round, lane), "");
    return vector;
}

static LLVMValueRef copy_for_lane(const Round *round, LLVMValueRef instruction, uint32_t lane) {
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, lane_of(round, LLVMGetOperand(instruction, i), lane));
    insert_copy(round->module, copy);
    return copy;
}

static LLVMValueRef copy_for_vectors(const Round *round, LLVMValueRef instruction) {
    LLVMBuilderRef builder = round->builder;
    LLVMTypeRef type = vector_type(round, instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    unsigned count = (unsigned)LLVMGetNumOperands(instruction) - (opcode == LLVMCall);
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < count; i++) operands[i] = vector_of(round, LLVMGetOperand(instruction, i));
    if (LLVMIsACastInst(instruction)) return LLVMBuildCast(builder, opcode, operands[0], type, "");
    switch (opcode) {
    case LLVMICmp: return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMFCmp: return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMSelect: return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMFNeg: return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMCall: {
        unsigned id = LLVMGetIntrinsicID(LLVMGetCalledValue(instruction));
        return module_call(round->module, LLVMGetIntrinsicDeclaration(round->module->llvm, id, &type, 1), count,
                           operands);
    }
    default: return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    }
}

// Indexes stay scalars, since each lane's address needs its own.
static bool suits_vectors(const Round *round, LLVMValueRef instruction) {
    bool is_wanted = LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        is_wanted |= step_of(round, LLVMGetOperand(instruction, i))->vector != NULL;
    return is_wanted && is_lanewise(instruction);
}

static bool is_contiguous(const Round *round, LLVMValueRef access) {
    return step_of(round, accessed_address(access))->stride == accessed_size(round->module, access) &&
           LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic &&
           LLVMGetTypeKind(LLVMTypeOf(access)) != LLVMPointerTypeKind;
}

static LLVMValueRef access_like(const Round *round, LLVMValueRef access, LLVMValueRef original) {
    unsigned kind = round->module->metadata_kinds[METADATA_TBAA];
    LLVMSetAlignment(access, LLVMGetAlignment(original));
    LLVMSetMetadata(access, kind, LLVMGetMetadata(original, kind));
    return access;
}

static void copy_step(const Round *round, Step *step) {
    LLVMValueRef instruction = step->llvm;
    if (step->spread == SPREAD_AFFINE) {
        step->first = copy_for_lane(round, instruction, 0);
    } else if (LLVMIsALoadInst(instruction) && is_contiguous(round, instruction)) {
        LLVMValueRef address = lane_of(round, accessed_address(instruction), 0);
        step->vector = LLVMBuildLoad2(round->builder, vector_type(round, instruction), address, "");
        access_like(round, step->vector, instruction);
    } else if (suits_vectors(round, instruction)) {
        step->vector = copy_for_vectors(round, instruction);
    } else {
        EACH_LANE (lane, round) step->lanes[lane] = copy_for_lane(round, instruction, lane);
    }
}

// Lanes past the loop's end may compute poison, which must not decide a branch.
static void drop_unless(const Round *round, LLVMValueRef condition, bool expected) {
    LLVMBasicBlockRef next = new_block(round);
    LLVMValueRef branch = LLVMBuildCondBr(round->builder, LLVMBuildFreeze(round->builder, condition, ""),
                                          expected ? next : round->dropped, expected ? round->dropped : next);
    module_set_likelihood(round->module, branch, expected ? 0.999F : 0.001F);
    LLVMPositionBuilderAtEnd(round->builder, next);
}

// If an index does not wrap round between lanes, the highest one speaks for all in a bounds check.
static bool test_highest_index(const Round *round, LLVMValueRef condition, bool expected) {
    if (!LLVMIsAICmpInst(condition)) return false;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    bool is_less = predicate == LLVMIntULT || predicate == LLVMIntULE;
    if (!is_less && predicate != LLVMIntUGT && predicate != LLVMIntUGE) return false;
    unsigned side = is_less == expected ? 0 : 1;
    LLVMValueRef index = LLVMGetOperand(condition, side);
    int64_t stride = step_of(round, index)->stride;
    if (!stride || !is_uniform(step_of(round, LLVMGetOperand(condition, 1 - side)))) return false;
    uint32_t last = round->loop->lane_count - 1, highest = stride > 0 ? last : 0;
    LLVMValueRef low = lane_of(round, index, last - highest), high = lane_of(round, index, highest);
    drop_unless(round, LLVMBuildICmp(round->builder, LLVMIntULT, low, high, ""), true);
    // Not a copy: past the loop's end its `samesign` may not hold, and no other lane is tested.
    LLVMValueRef left = lane_of(round, LLVMGetOperand(condition, 0), highest);
    LLVMValueRef right = lane_of(round, LLVMGetOperand(condition, 1), highest);
    drop_unless(round, LLVMBuildICmp(round->builder, predicate, left, right, ""), expected);
    return true;
}

static void test_exit(const Round *round, LLVMValueRef exit) {
    LLVMValueRef condition = LLVMGetCondition(exit);
    bool expected = loop_stays_when_true(&round->loop->shape, exit);
    if (is_uniform(step_of(round, condition)))
        drop_unless(round, lane_of(round, condition, 0), expected);
    else if (!test_highest_index(round, condition, expected))
        EACH_LANE (lane, round) drop_unless(round, lane_of(round, condition, lane), expected);
}

typedef struct {
    LLVMValueRef start; // An integer.
    int64_t size;
} Extent;

// Of all lanes, given that of lane 0.
static Extent extent_of(const Round *round, LLVMValueRef base, int64_t start, int64_t end, int64_t stride) {
    int64_t span = stride * (round->loop->lane_count - 1);
    LLVMValueRef address = LLVMBuildPtrToInt(round->builder, base, round->module->types[IR_I64], "");
    return (Extent){advance(round, address, number(round, start + (span < 0 ? span : 0))), end - start + llabs(span)};
}

static Extent extent_of_group(const Round *round, const AccessGroup *group) {
    return extent_of(round, lane_of(round, group->base, 0), group->start, group->end, group->stride);
}

static void drop_if_overlapping(const Round *round, Extent extent, const AccessGroup *group) {
    Extent stored = extent_of_group(round, group);
    LLVMValueRef earliest = advance(round, stored.start, number(round, 1 - extent.size));
    LLVMValueRef gap = LLVMBuildSub(round->builder, extent.start, earliest, "");
    drop_unless(round, LLVMBuildICmp(round->builder, LLVMIntULT, gap, number(round, extent.size + stored.size - 1), ""),
                false);
}

static bool may_clobber_group(const Lockstep *loop, const AccessGroup *stored, const AccessGroup *other) {
    EACH (access, other->accesses)
        if (lockstep_may_clobber(loop, stored, *access)) return true;
    return false;
}

static void test_groups(const Round *round) {
    const Lockstep *loop = round->loop;
    EACH (first, loop->groups)
        for (AccessGroup *const *second = loop->groups.items; second < first; second++)
            if (may_clobber_group(loop, *first, *second) || may_clobber_group(loop, *second, *first))
                drop_if_overlapping(round, extent_of_group(round, *first), *second);
}

static void test_load(const Round *round, const Step *load) {
    const Step *address = step_of(round, accessed_address(load->llvm));
    int64_t size = accessed_size(round->module, load->llvm);
    EACH (group, round->loop->groups) {
        if (!lockstep_may_clobber(round->loop, *group, load)) continue;
        EACH_LANE (lane, round)
            if (lane == 0 || address->spread != SPREAD_AFFINE)
                drop_if_overlapping(
                    round, extent_of(round, lane_of(round, address->llvm, lane), 0, size, address->stride), *group);
    }
}

static Pending pending_for(Round *round, const Step *store) {
    EACH (pending, round->pending)
        if (pending->store->group == store->group && pending->store->offset == store->offset) return *pending;
    LLVMTypeRef values = vector_type(round, LLVMGetOperand(store->llvm, 0));
    LLVMTypeRef flag = LLVMInt1TypeInContext(round->module->context);
    Pending pending = {store, module_entry_alloca(round->module, round->function, values, 1),
                       module_entry_alloca(round->module, round->function, flag, 1)};
    VEC_PUSH(round->loop->arena, round->pending, pending);
    return pending;
}

static void set_due(const Round *round, Pending pending, bool is_due) {
    LLVMBuildStore(round->builder, LLVMConstInt(LLVMGetAllocatedType(pending.is_due), is_due, false), pending.is_due);
}

static bool is_postponed_store(const Step *step) {
    return LLVMIsAStoreInst(step->llvm) && step->spread != SPREAD_SERIAL;
}

// LLVM may have removed one iteration's check because of an earlier one's exit, so those exits are tested first.
static void emit_start(Round *round) {
    EACH (entry, round->loop->steps) {
        Step *step = *entry;
        if (is_postponed_store(step)) set_due(round, pending_for(round, step), false);
        if (!step->is_foreseen || (is_uniform(step) && step->is_certain)) continue;
        if (!step->is_carried) {
            copy_step(round, step);
            continue;
        }
        LLVMValueRef amount = LLVMBuildMul(round->builder, round->distance, number(round, step->stride), "");
        step->first = advance(round, step->llvm, amount);
    }
    EACH (step, round->loop->steps) {
        if (!loop_is_exit(&round->loop->shape, (*step)->llvm) ||
            !step_of(round, LLVMGetCondition((*step)->llvm))->is_foreseen)
            continue;
        if (!is_uniform(*step) || !(*step)->is_certain) test_exit(round, (*step)->llvm);
    }
    test_groups(round);
    LLVMBuildBr(round->builder, round->heads[round->loop->shape.header->index]);
}

static LLVMBasicBlockRef copy_of_target(const Round *round, LLVMValueRef branch, unsigned index) {
    const FlowBlock *target = flow_block(round->loop->shape.flow, LLVMGetSuccessor(branch, index));
    return target == round->loop->shape.header ? round->end : round->heads[target->index];
}

static void copy_branch(const Round *round, const Step *step) {
    LLVMValueRef branch = step->llvm;
    if (loop_is_exit(&round->loop->shape, branch)) {
        if (!step_of(round, LLVMGetCondition(branch))->is_foreseen) test_exit(round, branch);
        LLVMBuildBr(round->builder, copy_of_target(round, branch, !loop_stays_when_true(&round->loop->shape, branch)));
    } else if (LLVMIsConditional(branch)) {
        LLVMBuildCondBr(round->builder, lane_of(round, LLVMGetCondition(branch), 0), copy_of_target(round, branch, 0),
                        copy_of_target(round, branch, 1));
    } else {
        LLVMBuildBr(round->builder, copy_of_target(round, branch, 0));
    }
    round->tails[step->block->index] = LLVMGetInsertBlock(round->builder);
}

static void begin_phi(const Round *round, Step *step) {
    LLVMTypeRef type = LLVMTypeOf(step->llvm);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (step->spread == SPREAD_AFFINE)
        step->first = LLVMBuildPhi(round->builder, type, "");
    else if (kind != LLVMPointerTypeKind && kind != LLVMStructTypeKind)
        step->vector = LLVMBuildPhi(round->builder, vector_type(round, step->llvm), "");
    else
        EACH_LANE (lane, round) step->lanes[lane] = LLVMBuildPhi(round->builder, type, "");
}

static void finish_phi(const Round *round, const Step *step) {
    EACH (from, step->block->predecessors) {
        LLVMBasicBlockRef tail = round->tails[(*from)->index];
        LLVMValueRef value = incoming_value(step->llvm, (*from)->llvm);
        LLVMPositionBuilderBefore(round->builder, LLVMGetBasicBlockTerminator(tail));
        if (step->first)
            add_incoming(step->first, lane_of(round, value, 0), tail);
        else if (step->vector)
            add_incoming(step->vector, vector_of(round, value), tail);
        else
            EACH_LANE (lane, round) add_incoming(step->lanes[lane], lane_of(round, value, lane), tail);
    }
}

static void emit_body(Round *round) {
    const FlowBlock *block = NULL;
    EACH (entry, round->loop->steps) {
        Step *step = *entry;
        if (step->block != block) LLVMPositionBuilderAtEnd(round->builder, round->heads[(block = step->block)->index]);
        if (step->is_foreseen || step->spread == SPREAD_SERIAL) continue;
        if (LLVMIsAPHINode(step->llvm)) {
            begin_phi(round, step);
        } else if (LLVMIsABranchInst(step->llvm)) {
            copy_branch(round, step);
        } else if (LLVMIsAStoreInst(step->llvm)) {
            Pending pending = pending_for(round, step);
            LLVMSetAlignment(
                LLVMBuildStore(round->builder, vector_of(round, LLVMGetOperand(step->llvm, 0)), pending.values), 1);
            set_due(round, pending, true);
        } else {
            if (LLVMIsALoadInst(step->llvm) && !step->group) test_load(round, step);
            copy_step(round, step);
        }
    }
    EACH (step, round->loop->steps)
        if (LLVMIsAPHINode((*step)->llvm) && !(*step)->is_carried) finish_phi(round, *step);
}

static LLVMValueRef next_value(const Round *round, const Step *carried) {
    return incoming_value(carried->llvm, round->loop->shape.latch->llvm);
}

static void emit_serial_steps(const Round *round) {
    EACH_LANE (lane, round) {
        EACH (entry, round->loop->steps) {
            Step *step = *entry;
            if (step->spread != SPREAD_SERIAL) continue;
            if (!step->is_carried)
                step->lanes[lane] = copy_for_lane(round, step->llvm, lane);
            else if (lane)
                step->lanes[lane] = lane_of(round, next_value(round, step), lane - 1);
        }
    }
}

static void emit_pending_store(const Round *round, const Pending *pending) {
    LLVMBuilderRef builder = round->builder;
    const Step *store = pending->store;
    LLVMBasicBlockRef due = new_block(round), after = new_block(round);
    LLVMBuildCondBr(builder, LLVMBuildLoad2(builder, LLVMGetAllocatedType(pending->is_due), pending->is_due, ""), due,
                    after);
    LLVMPositionBuilderAtEnd(builder, due);
    LLVMValueRef values = LLVMBuildLoad2(builder, LLVMGetAllocatedType(pending->values), pending->values, "");
    LLVMSetAlignment(values, 1);
    bool is_whole = is_contiguous(round, store->llvm);
    EACH_LANE (lane, round) {
        if (is_whole && lane) break;
        LLVMValueRef address = advance(round, lane_of(round, store->group->base, lane), number(round, store->offset));
        LLVMValueRef value = is_whole ? values : LLVMBuildExtractElement(builder, values, number(round, lane), "");
        access_like(round, LLVMBuildStore(builder, value, address), store->llvm);
    }
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

static bool is_carried_serially(const Step *step) {
    return step->is_carried && step->spread == SPREAD_SERIAL;
}

static void emit_end(const Round *round) {
    LLVMPositionBuilderAtEnd(round->builder, round->end);
    emit_serial_steps(round);
    EACH (pending, round->pending) emit_pending_store(round, pending);
    LLVMBasicBlockRef tail = LLVMGetInsertBlock(round->builder);
    uint32_t count = round->loop->lane_count;
    add_incoming(round->distance, advance(round, round->distance, number(round, count)), tail);
    EACH (step, round->loop->steps)
        if (is_carried_serially(*step))
            add_incoming((*step)->lanes[0], lane_of(round, next_value(round, *step), count - 1), tail);
    LLVMBuildBr(round->builder, round->start);
}

static void reroute_header_phis(const Round *round) {
    EACH (entry, round->loop->steps) {
        const Step *step = *entry;
        if (!step->is_carried) break;
        add_incoming(step->llvm, next_value(round, step), round->gate);
        add_incoming(step->llvm, lane_of(round, step->llvm, 0), round->dropped);
        replace_phi_without(round->module, step->llvm, round->loop->shape.latch->llvm);
    }
}

// Rounds are tried once each time that the loop is entered.
static void connect(const Round *round) {
    const Lockstep *loop = round->loop;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->shape.latch->llvm);
    LLVMSetSuccessor(branch, LLVMGetSuccessor(branch, 0) != loop->shape.header->llvm, round->gate);
    LLVMTypeRef flag = LLVMInt1TypeInContext(round->module->context);
    LLVMPositionBuilderBefore(round->builder, LLVMGetFirstInstruction(loop->shape.header->llvm));
    LLVMValueRef is_first = LLVMBuildPhi(round->builder, flag, "");
    EACH (from, loop->shape.header->predecessors)
        add_incoming(is_first, LLVMConstInt(flag, *from != loop->shape.latch, false),
                     *from == loop->shape.latch ? round->gate : (*from)->llvm);
    add_incoming(is_first, LLVMConstNull(flag), round->dropped);
    reroute_header_phis(round);
    LLVMPositionBuilderAtEnd(round->builder, round->gate);
    LLVMBuildCondBr(round->builder, is_first, round->start, loop->shape.header->llvm);
    LLVMPositionBuilderAtEnd(round->builder, round->dropped);
    LLVMBuildBr(round->builder, loop->shape.header->llvm);
}

static void add_rounds(Lockstep *loop, LLVMValueRef function) {
    Round round = {.loop = loop, .module = loop->module, .builder = loop->module->builder, .function = function};
    round.heads = ARENA_ARRAY(loop->arena, LLVMBasicBlockRef, loop->shape.flow->blocks.count);
    round.tails = ARENA_ARRAY(loop->arena, LLVMBasicBlockRef, loop->shape.flow->blocks.count);
    round.gate = new_block(&round);
    round.start = new_block(&round);
    EACH (block, loop->shape.blocks) round.heads[(*block)->index] = new_block(&round);
    round.end = new_block(&round);
    round.dropped = new_block(&round);

    LLVMPositionBuilderAtEnd(round.builder, round.start);
    LLVMSetCurrentDebugLocation2(round.builder, NULL);
    round.distance = LLVMBuildPhi(round.builder, loop->module->types[IR_I64], "");
    add_incoming(round.distance, number(&round, 1), round.gate);
    EACH (step, loop->steps) {
        if (!is_carried_serially(*step)) continue;
        (*step)->lanes[0] = LLVMBuildPhi(round.builder, LLVMTypeOf((*step)->llvm), "");
        add_incoming((*step)->lanes[0], next_value(&round, *step), round.gate);
    }
    emit_start(&round);
    emit_body(&round);
    emit_end(&round);
    connect(&round);
}

// Outer loops come first. One that has rounds keeps its inner loops as they are.
bool run_loops_in_lockstep(Module *module, LLVMValueRef function) {
    enum { MOST_BLOCKS = 64 };
    Arena scratch = {0};
    Flow flow = flow_of(&scratch, function);
    bool *is_taken = ARENA_ARRAY(&scratch, bool, flow.blocks.count), changed = false;
    EACH (header, flow.blocks) {
        Lockstep loop = {.module = module, .arena = &scratch};
        if (is_taken[(*header)->index] || !loop_find(&loop.shape, &scratch, &flow, *header, MOST_BLOCKS) ||
            !lockstep_plan(&loop))
            continue;
        add_rounds(&loop, function);
        EACH (block, loop.shape.blocks) is_taken[(*block)->index] = true;
        changed = true;
    }
    arena_release(&scratch);
    return changed;
}
