// Finds where each variable is live by walking back from its uses, which costs no more than the answer's size.
#include "compiler/ir/builder.h"
#include "compiler/ir/simplify.h"
#include "compiler/jit/plan.h"

// Past this many visits to blocks, the remaining variables live in memory.
enum { MAX_STEPS = 1 << 21 };

typedef struct {
    const Variable *variable; // That the rest is about.
    bool is_mentioned, is_defined, is_live_in, is_live_out;
    bool is_live_throughout; // A handler may need it.
} BlockState;

typedef struct {
    Plan *plan;
    Variable *variable;
    BlockState *states;
    VEC(uint32_t) touched, pending;
    uint32_t steps;
} Liveness;

static bool may_throw(const IrBlock *block) {
    EACH_INSTRUCTION (value, block)
        if (ir_may_throw(value)) return true;
    return false;
}

static void find_edges(Plan *plan) {
    EACH_BLOCK (block, plan->function) {
        for (uint32_t i = 0; ir_has_targets(block->last) && i < block->last->target_count; i++)
            VEC_PUSH(plan->arena, plan->blocks[block->last->targets[i]->id].predecessors, block->id);
        if (!block->region || !may_throw(block)) continue;
        for (const IrRegion *region = block->region; region; region = region->parent)
            VEC_PUSH(plan->arena, plan->blocks[region->handler->id].throwers, block->id);
    }
}

// A loop is taken to be the blocks from the target of a backward jump up to the last such jump.
static void find_loop_depths(Plan *plan) {
    uint32_t depth = 0, *endings = ARENA_ARRAY(plan->arena, uint32_t, plan->function->block_count);
    EACH_BLOCK (block, plan->function) {
        BlockPlan *facts = &plan->blocks[block->id];
        const uint32_t *last =
            facts->predecessors.count ? &facts->predecessors.items[facts->predecessors.count - 1] : NULL;
        if (last && plan->blocks[*last].first >= facts->first) {
            depth++;
            endings[*last]++;
        }
        facts->loop_depth = depth;
        depth -= endings[block->id];
    }
}

static bool is_definition(const Mention *mention) {
    return mention->position % POSITIONS_PER_INSTRUCTION == AT_DEFINITION;
}

static void weigh(const Plan *plan, Variable *variable) {
    enum { DEEPEST = 8 };
    EACH (mention, variable->mentions) {
        uint32_t depth = plan->blocks[mention->block].loop_depth;
        variable->weight += (uint64_t)(1 + is_definition(mention)) << 3 * (depth < DEEPEST ? depth : DEEPEST);
    }
}

static BlockState *state_of(Liveness *liveness, uint32_t block) {
    BlockState *state = &liveness->states[block];
    if (state->variable != liveness->variable) {
        *state = (BlockState){.variable = liveness->variable};
        VEC_PUSH(liveness->plan->arena, liveness->touched, block);
    }
    return state;
}

static void make_live_in(Liveness *liveness, uint32_t block) {
    BlockState *state = state_of(liveness, block);
    if (!state->is_live_in) VEC_PUSH(liveness->plan->arena, liveness->pending, block);
    state->is_live_in = true;
}

static void spread(Liveness *liveness) {
    while (liveness->pending.count) {
        const BlockPlan *block = &liveness->plan->blocks[liveness->pending.items[--liveness->pending.count]];
        liveness->steps += block->predecessors.count + block->throwers.count;
        liveness->variable->is_live_at_entry |= block->first == 0;
        EACH (predecessor, block->predecessors) {
            BlockState *state = state_of(liveness, *predecessor);
            state->is_live_out = true;
            if (!state->is_defined) make_live_in(liveness, *predecessor);
        }
        EACH (thrower, block->throwers) {
            state_of(liveness, *thrower)->is_live_throughout = liveness->variable->reaches_handler = true;
            make_live_in(liveness, *thrower);
        }
    }
}

static void add_range(Liveness *liveness, uint32_t first, uint32_t last) {
    VEC_PUSH(liveness->plan->arena, liveness->variable->ranges, (LiveRange){first, last});
}

// Backwards through the mentions. `until` is the last position that needs the present value, or 0 for none.
static void add_mentioned_ranges(Liveness *liveness) {
    const Variable *variable = liveness->variable;
    for (uint32_t left = variable->mentions.count; left;) {
        uint32_t id = variable->mentions.items[left - 1].block;
        const BlockPlan *block = &liveness->plan->blocks[id];
        uint32_t until = liveness->states[id].is_live_out ? block->last : 0;
        for (; left && variable->mentions.items[left - 1].block == id; left--) {
            const Mention *mention = &variable->mentions.items[left - 1];
            if (!until) until = mention->position;
            if (!is_definition(mention)) continue;
            add_range(liveness, mention->position, until);
            until = 0;
        }
        if (until) add_range(liveness, block->first, until);
    }
}

static void find_ranges(Liveness *liveness) {
    liveness->touched.count = 0;
    EACH (mention, liveness->variable->mentions) {
        BlockState *state = state_of(liveness, mention->block);
        state->is_mentioned = true;
        state->is_defined |= is_definition(mention);
        if (!state->is_defined) make_live_in(liveness, mention->block);
    }
    spread(liveness);
    add_mentioned_ranges(liveness);
    EACH (id, liveness->touched) {
        if (!liveness->states[*id].is_mentioned || liveness->states[*id].is_live_throughout)
            add_range(liveness, liveness->plan->blocks[*id].first, liveness->plan->blocks[*id].last);
    }
}

void plan_liveness(Plan *plan) {
    find_edges(plan);
    find_loop_depths(plan);
    Liveness liveness = {.plan = plan, .states = ARENA_ARRAY(plan->arena, BlockState, plan->function->block_count)};
    EACH (variable, plan->variables) {
        liveness.variable = *variable;
        weigh(plan, *variable);
        if (liveness.steps < MAX_STEPS) find_ranges(&liveness);
    }
}
