#include "compiler/analysis/peel.h"

#include "compiler/ir/builder.h"

enum { MAX_LOOP_INSTRUCTIONS = 160, MAX_LOOP_BLOCKS = 24, MAX_LOOP_CALLS = 2, MAX_OPERANDS = 16 };

typedef VEC(IrBlock *) BlockList;

typedef struct {
    Arena scratch;
    IrBuilder builder;
    BlockList *predecessors; // By block id, for the original blocks.
    IrValue **copies;        // By value id.
} Peeler;

typedef struct {
    IrBlock *blocks[MAX_LOOP_BLOCKS]; // The header is first.
    uint32_t count;
} Loop;

static int position_in(const Loop *loop, const IrBlock *block) {
    for (uint32_t i = 0; i < loop->count; i++)
        if (loop->blocks[i] == block) return (int)i;
    return -1;
}

// Walks back from the latches. Blocks are in reverse postorder, so an edge from a later block closes a loop.
static bool find_innermost_loop(const Peeler *peeler, IrBlock *header, Loop *loop) {
    *loop = (Loop){.blocks = {header}, .count = 1};
    bool has_latch = false;
    for (uint32_t i = 0; i < loop->count; i++) {
        IrBlock *block = loop->blocks[i];
        if (block->region != header->region || block->first->op == IR_CAUGHT) return false;
        EACH (from, peeler->predecessors[block->id]) {
            bool goes_back = (*from)->id >= block->id;
            if (i == 0 && !goes_back) continue;
            if ((i > 0 && goes_back) || (*from)->id < header->id) return false;
            has_latch = true;
            if (position_in(loop, *from) >= 0) continue;
            if (loop->count == MAX_LOOP_BLOCKS) return false;
            loop->blocks[loop->count++] = *from;
        }
    }
    return has_latch;
}

static bool is_worth_peeling(const Loop *loop) {
    uint32_t size = 0, calls = 0;
    bool initializes = false;
    for (uint32_t i = 0; i < loop->count; i++) {
        EACH_INSTRUCTION (value, loop->blocks[i]) {
            if (value->operand_count > MAX_OPERANDS || value->op == IR_VIRTUAL_TARGET || value->op == IR_STACK_ALLOCATE)
                return false;
            size++;
            initializes |= value->op == IR_INITIALIZE;
            calls += (value->op == IR_CALL && !(value->flags & IR_PURE)) || value->op == IR_ALLOCATE ||
                     value->op == IR_ALLOCATE_ARRAY;
        }
    }
    return initializes && size <= MAX_LOOP_INSTRUCTIONS && calls <= MAX_LOOP_CALLS;
}

static void copy_block(Peeler *peeler, const IrBlock *original) {
    EACH_INSTRUCTION (value, original) {
        IrValue *operands[MAX_OPERANDS];
        for (uint32_t i = 0; i < value->operand_count; i++)
            operands[i] = ir_is_leaf(value->operands[i]) ? value->operands[i] : peeler->copies[value->operands[i]->id];
        peeler->builder.method = value->method;
        peeler->builder.il_offset = value->il_offset;
        peeler->copies[value->id] = ir_clone(&peeler->builder, value, operands);
    }
}

static void redirect(IrValue *terminator, const IrBlock *from, IrBlock *to) {
    for (uint32_t i = 0; ir_has_targets(terminator) && i < terminator->target_count; i++)
        if (terminator->targets[i] == from) terminator->targets[i] = to;
}

// The copies go after `before`, and their back edges enter the loop itself.
static void peel(Peeler *peeler, const Loop *loop, IrBlock *before) {
    IrBuilder *builder = &peeler->builder;
    IrBlock *copies[MAX_LOOP_BLOCKS] = {0}, *header = loop->blocks[0];
    builder->block = before;
    for (uint32_t i = 0; i < loop->count; i++) {
        copies[i] = ir_new_block(builder, header->region);
        ir_start_block(builder, copies[i]);
        copy_block(peeler, loop->blocks[i]);
    }
    for (uint32_t i = 0; i < loop->count; i++)
        for (uint32_t j = 1; j < loop->count; j++) redirect(copies[i]->last, loop->blocks[j], copies[j]);
    EACH_BLOCK (block, builder->function)
        if (position_in(loop, block) < 0 && block->id < copies[0]->id) redirect(block->last, header, copies[0]);
}

// Whether the loop can go round from this block without passing through the avoided one.
static bool can_go_round(const Loop *loop, const IrBlock *block, const IrBlock *avoided, bool *seen) {
    int position = position_in(loop, block);
    if (position < 0 || block == avoided || seen[position]) return false;
    seen[position] = true;
    const IrValue *last = block->last;
    for (uint32_t i = 0; ir_has_targets(last) && i < last->target_count; i++)
        if (last->targets[i] == loop->blocks[0] || can_go_round(loop, last->targets[i], avoided, seen)) return true;
    return false;
}

// The peeled iteration has triggered each static constructor that every iteration does.
static void drop_repeated_triggers(const Loop *loop) {
    for (uint32_t i = 0; i < loop->count; i++) {
        bool seen[MAX_LOOP_BLOCKS] = {0};
        if (can_go_round(loop, loop->blocks[0], loop->blocks[i], seen)) continue;
        for (IrValue **link = &loop->blocks[i]->first; *link;) {
            if ((*link)->op == IR_INITIALIZE)
                *link = (*link)->next;
            else
                link = &(*link)->next;
        }
    }
}

void peel_loops(IrFunction *function, Arena *arena) {
    Peeler peeler = {.builder = {.arena = arena, .function = function}};
    peeler.predecessors = ARENA_ARRAY(&peeler.scratch, BlockList, function->block_count);
    peeler.copies = ARENA_ARRAY(&peeler.scratch, IrValue *, function->value_count);
    EACH_BLOCK (block, function) {
        for (uint32_t i = 0; ir_has_targets(block->last) && i < block->last->target_count; i++)
            VEC_PUSH(&peeler.scratch, peeler.predecessors[block->last->targets[i]->id], block);
    }
    for (IrBlock *before = function->blocks, *header; (header = before->next); before = header) {
        Loop loop;
        if (!find_innermost_loop(&peeler, header, &loop) || !is_worth_peeling(&loop)) continue;
        peel(&peeler, &loop, before);
        drop_repeated_triggers(&loop);
    }
    arena_release(&peeler.scratch);
}
