#include "compiler/ir/simplify.h"

#include "compiler/ir/builder.h"

enum { PURE, EFFECT };
static const uint8_t effects[] = {
#define IR_OP(name, text, effect) effect,
#include "compiler/ir/operations.def"
#undef IR_OP
};

bool ir_may_throw(const IrValue *value) {
    switch (value->op) {
    case IR_CALL: return !(value->flags & (IR_NO_UNWIND | IR_PURE));
    case IR_CHECK:
    case IR_ALLOCATE:
    case IR_ALLOCATE_ARRAY:
    case IR_CHECK_STORE:
    case IR_INITIALIZE:
    case IR_VIRTUAL_TARGET:
    case IR_RESUME: return true;
    default: return false;
    }
}

typedef struct {
    Arena *scratch;
    uint32_t
        *entries; // For each block, how many edges enter it. A handler or the entry has two, so it is never joined.
    bool *live_regions;
    VEC(IrBlock *) pending;
} Reach;

static void reach(Reach *state, IrBlock *block, uint32_t edges) {
    if (!state->entries[block->id]) VEC_PUSH(state->scratch, state->pending, block);
    state->entries[block->id] += edges;
}

static bool block_may_throw(const IrBlock *block) {
    EACH_INSTRUCTION (value, block)
        if (ir_may_throw(value)) return true;
    return false;
}

// Skips blocks that only jump. The count bounds the walk, since they may form a loop.
static IrBlock *final_target(IrBlock *block) {
    for (int steps = 0; steps < 16 && block->first->op == IR_JUMP; steps++) block = block->first->targets[0];
    return block;
}

static void find_reachable(Reach *state, IrFunction *function) {
    reach(state, function->blocks, 2);
    while (state->pending.count) {
        IrBlock *block = state->pending.items[--state->pending.count];
        IrValue *last = block->last;
        for (uint32_t i = 0; ir_has_targets(last) && i < last->target_count; i++) {
            last->targets[i] = final_target(last->targets[i]);
            reach(state, last->targets[i], 1);
        }
        if (!block->region || state->live_regions[block->region->id] || !block_may_throw(block)) continue;
        for (const IrRegion *region = block->region; region && !state->live_regions[region->id];
             region = region->parent) {
            state->live_regions[region->id] = true;
            reach(state, region->handler, 2);
        }
    }
}

static void drop_dead_regions(IrFunction *function, const bool *live) {
    EACH_BLOCK (block, function)
        while (block->region && !live[block->region->id]) block->region = block->region->parent;
    uint32_t kept = 0;
    EACH (region, function->regions)
        if (live[(*region)->id]) function->regions.items[kept++] = *region;
    function->regions.count = kept;
    for (uint32_t i = 0; i < kept; i++) function->regions.items[i]->id = i;
}

static void absorb_successors(IrBlock *block, uint32_t *entries) {
    while (block->last->op == IR_JUMP) {
        IrBlock *next = block->last->targets[0];
        if (entries[next->id] != 1 || next->region != block->region || next == block) return;
        entries[next->id] = 0;
        // The jump stays as an unused pure instruction, which saves finding the one before it.
        *block->last = (IrValue){.op = IR_THREAD, .type = IR_PTR, .id = block->last->id, .next = next->first};
        block->last = next->last;
    }
}

static void simplify_blocks(IrFunction *function, Arena *scratch) {
    Reach state = {.scratch = scratch,
                   .entries = ARENA_ARRAY(scratch, uint32_t, function->block_count),
                   .live_regions = ARENA_ARRAY(scratch, bool, function->regions.count)};
    find_reachable(&state, function);
    drop_dead_regions(function, state.live_regions);
    EACH_BLOCK (block, function)
        if (state.entries[block->id]) absorb_successors(block, state.entries);
    EACH_BLOCK (block, function)
        while (block->next && !state.entries[block->next->id]) block->next = block->next->next;
    function->block_count = 0;
    EACH_BLOCK (block, function) block->id = function->block_count++;
}

typedef struct {
    Arena *scratch;
    bool *live_values, *live_slots;
    VEC(IrValue *) pending, *stores; // For each slot, the stores that matter only if the slot does.
} Liveness;

static void mark_value(Liveness *state, IrValue *value) {
    if (state->live_values[value->id]) return;
    state->live_values[value->id] = true;
    VEC_PUSH(state->scratch, state->pending, value);
}

static IrSlot *slot_only_written_by(const IrValue *value) {
    if (value->op != IR_STORE && value->op != IR_FILL && value->op != IR_COPY) return NULL;
    const IrValue *address = value->operands[0];
    return address->op == IR_SLOT && !address->slot->is_pinning ? address->slot : NULL;
}

static bool has_effect(const IrValue *value) {
    if (value->op == IR_LOAD) return value->flags & IR_VOLATILE;
    if (value->op == IR_VIRTUAL_TARGET) return value->flags & IR_CHECKED_TARGET;
    return effects[value->op] == EFFECT && !(value->flags & IR_PURE);
}

static void find_live_values(Liveness *state, IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) {
            IrSlot *slot = slot_only_written_by(value);
            if (slot)
                VEC_PUSH(state->scratch, state->stores[slot->id], value);
            else if (has_effect(value))
                mark_value(state, value);
        }
    }
    while (state->pending.count) {
        IrValue *value = state->pending.items[--state->pending.count];
        for (uint32_t i = 0; i < value->operand_count; i++) mark_value(state, value->operands[i]);
        if (value->op != IR_SLOT || state->live_slots[value->slot->id]) continue;
        state->live_slots[value->slot->id] = true;
        EACH (store, state->stores[value->slot->id]) mark_value(state, *store);
    }
}

static void simplify_values(IrFunction *function, Arena *scratch) {
    Liveness state = {.scratch = scratch,
                      .live_values = ARENA_ARRAY(scratch, bool, function->value_count),
                      .live_slots = ARENA_ARRAY(scratch, bool, function->slots.count)};
    state.stores = arena_allocate(scratch, function->slots.count * sizeof *state.stores);
    find_live_values(&state, function);
    EACH_BLOCK (block, function) {
        IrValue **link = &block->first;
        EACH_INSTRUCTION (value, block) {
            if (!state.live_values[value->id]) continue;
            *link = value;
            link = &value->next;
        }
    }
    uint32_t kept = 0;
    EACH (slot, function->slots)
        if (state.live_slots[(*slot)->id]) function->slots.items[kept++] = *slot;
    function->slots.count = kept;
    for (uint32_t i = 0; i < kept; i++) function->slots.items[i]->id = i;
}

// An endless loop does not count: it is not cold.
static bool only_throws(const IrFunction *function) {
    EACH_BLOCK (block, function) {
        const IrValue *last = block->last;
        if (last->op == IR_RETURN) return false;
        for (uint32_t i = 0; ir_has_targets(last) && i < last->target_count; i++)
            if (last->targets[i]->id <= block->id) return false;
    }
    return true;
}

void ir_simplify(IrFunction *function) {
    Arena scratch = {0};
    // Dead stores leave empty blocks, and dropping blocks leaves dead stores.
    simplify_values(function, &scratch);
    simplify_blocks(function, &scratch);
    simplify_values(function, &scratch);
    if (only_throws(function)) function->flags |= IR_FUNCTION_NO_RETURN;
    arena_release(&scratch);
}
