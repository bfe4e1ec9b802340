// Gives each variable its home. The one that saves most for the time that it holds a register chooses first, among the
// registers that are free wherever it is live.
#include <stdlib.h>

#include "compiler/ir/lanes.h"
#include "compiler/jit/plan.h"
#include "runtime/abi/calls.h"

// Those that a call destroys come first, since the others have to be saved.
static const Register integer_registers[] = {RSI, RDI, R8, R9, R10, R11, RBX, R12, R13, R14, R15};

Place next_argument(ArgumentCursor *cursor, IrType type) {
    static const Register integers[CILC_INTEGER_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};
    if (ir_is_float(type) && cursor->floats < CILC_FLOAT_REGISTERS) return in_register(XMM0 + cursor->floats++);
    if (!ir_is_float(type) && cursor->integers < CILC_INTEGER_REGISTERS)
        return in_register(integers[cursor->integers++]);
    Place place = cursor->stack;
    cursor->stack.number += sizeof(uint64_t);
    return place;
}

static uint64_t bits_in_word(LiveRange range, uint32_t word) {
    uint64_t bits = word == range.first / 64 ? UINT64_MAX << range.first % 64 : UINT64_MAX;
    return word == range.last / 64 ? bits & UINT64_MAX >> (63 - range.last % 64) : bits;
}

static bool overlaps(const uint64_t *positions, const Variable *variable) {
    EACH (range, variable->ranges)
        for (uint32_t word = range->first / 64; word <= range->last / 64; word++)
            if (positions[word] & bits_in_word(*range, word)) return true;
    return false;
}

static uint64_t *new_positions(Plan *plan) {
    return ARENA_ARRAY(plan->arena, uint64_t, plan->position_count / 64 + 1);
}

static void occupy(Plan *plan, Variable *variable, Register which) {
    if (!plan->occupied[which]) plan->occupied[which] = new_positions(plan);
    EACH (range, variable->ranges)
        for (uint32_t word = range->first / 64; word <= range->last / 64; word++)
            plan->occupied[which][word] |= bits_in_word(*range, word);
    plan->used_registers |= 1U << which;
    variable->home = in_register(which);
}

bool plan_is_live_across(const Plan *plan, Register which, const IrValue *instruction) {
    uint32_t position = plan->values[instruction->id].position + AT_CALL;
    return plan->occupied[which] && (plan->occupied[which][position / 64] >> position % 64 & 1);
}

static uint64_t *find_calls(Plan *plan) {
    uint64_t *calls = new_positions(plan);
    EACH_BLOCK (block, plan->function) {
        EACH_INSTRUCTION (value, block) {
            uint32_t position = plan->values[value->id].position + AT_CALL;
            if (value->op == IR_CALL && !call_preserves_registers(value))
                calls[position / 64] |= (uint64_t)1 << position % 64;
        }
    }
    return calls;
}

// The unwinder restores only the registers that a callee saves.
static uint32_t allowed_registers(const Variable *variable, const uint64_t *calls) {
    if (!variable->ranges.count || ir_is_vector(variable->type)) return 0;
    uint32_t allowed = ir_is_float(variable->type) ? (1U << XMM12) - (1U << XMM0) : 0;
    for (size_t i = 0; i < COUNT_OF(integer_registers) && !ir_is_float(variable->type); i++)
        allowed |= 1U << integer_registers[i];
    return variable->reaches_handler || overlaps(calls, variable) ? allowed & CALLEE_SAVED : allowed;
}

static bool try_register(Plan *plan, Variable *variable, uint32_t *untried, Register which) {
    if (which == NO_REGISTER || !(*untried >> which & 1)) return false;
    *untried &= ~(1U << which);
    if (plan->occupied[which] && overlaps(plan->occupied[which], variable)) return false;
    occupy(plan, variable, which);
    return true;
}

static void choose_register(Plan *plan, Variable *variable, uint32_t untried) {
    for (size_t i = COUNT_OF(variable->partners); i--;) {
        const Variable *partner = variable->partners[i];
        if (partner && partner->home.kind == PLACE_REGISTER &&
            try_register(plan, variable, &untried, partner->home.base))
            return;
    }
    if (try_register(plan, variable, &untried, variable->wish)) return;
    for (size_t i = 0; i < COUNT_OF(integer_registers); i++)
        if (try_register(plan, variable, &untried, integer_registers[i])) return;
    while (untried)
        if (try_register(plan, variable, &untried, __builtin_ctz(untried))) return;
}

static double density_of(const Variable *variable) {
    uint64_t length = POSITIONS_PER_INSTRUCTION;
    EACH (range, variable->ranges) length += range->last - range->first;
    return (double)variable->weight / (double)length;
}

static int densest_first(const void *first, const void *second) {
    const Variable *left = *(Variable *const *)first, *right = *(Variable *const *)second;
    if (left->density != right->density) return left->density > right->density ? -1 : 1;
    return left->id < right->id ? -1 : left->id > right->id;
}

// Code that takes the address of a vector allows for any alignment.
int32_t plan_frame_memory(Plan *plan, uint32_t size, uint32_t alignment) {
    enum { STACK_ALIGNMENT = 16 };
    plan->frame_size = align_up(plan->frame_size + size, alignment < STACK_ALIGNMENT ? alignment : STACK_ALIGNMENT);
    return (int32_t)-plan->frame_size;
}

static void lay_out_frame(Plan *plan) {
    plan->frame_size = __builtin_popcount(plan->used_registers & CALLEE_SAVED) * sizeof(uint64_t);
    EACH (variable, plan->variables) {
        uint32_t size = (uint32_t)align_up(ir_type_size((*variable)->type), sizeof(uint64_t));
        if ((*variable)->home.kind == PLACE_NONE)
            (*variable)->home = in_memory(RBP, plan_frame_memory(plan, size, size));
    }
    EACH (slot, plan->function->slots) {
        if (plan->slots[(*slot)->id].is_in_memory)
            plan->slots[(*slot)->id].frame_offset = plan_frame_memory(plan, (*slot)->size, (*slot)->alignment);
    }
}

void plan_registers(Plan *plan) {
    const uint64_t *calls = find_calls(plan);
    EACH (variable, plan->variables) (*variable)->density = density_of(*variable);
    if (plan->variables.count) qsort(plan->variables.items, plan->variables.count, sizeof(Variable *), densest_first);
    EACH (variable, plan->variables) choose_register(plan, *variable, allowed_registers(*variable, calls));
    lay_out_frame(plan);
}
