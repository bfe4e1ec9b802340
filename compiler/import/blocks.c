// Finds a method's basic blocks and the order to import them in.
#include "compiler/import/flow.h"

IlInstruction decode(Import *import, uint32_t offset) {
    IlInstruction instruction;
    Failure ignored = {.kind = FAILURE_BAD_IMAGE};
    if (offset >= import->flow->body.code.size || !il_decode(import->flow->body.code, offset, &instruction, &ignored))
        import_invalid(import);
    return instruction;
}

static void mark_block(Import *import, uint32_t offset) {
    Flow *flow = import->flow;
    if (offset >= flow->body.code.size || flow->block_at[offset]) return;
    flow->block_at[offset] = ARENA_NEW(&import->scratch, Block);
    flow->block_at[offset]->start = offset;
}

static void mark_clause_blocks(Import *import, bool *in_filter) {
    EACH (clause, import->flow->body.clauses) {
        mark_block(import, clause->try_start);
        mark_block(import, clause->try_end);
        mark_block(import, clause->handler_start);
        mark_block(import, clause->handler_end);
        if (clause->kind != CLAUSE_FILTER) continue;
        // Each filter is a function of its own, which scans the whole body again.
        import_spend(import, import->flow->body.code.size);
        mark_block(import, clause->filter_start);
        for (uint32_t offset = clause->filter_start; offset < clause->handler_start; offset++) in_filter[offset] = true;
    }
}

static void mark_blocks(Import *import) {
    Flow *flow = import->flow;
    uint32_t size = flow->body.code.size;
    bool *starts = ARENA_ARRAY(&import->scratch, bool, size), *in_filter = ARENA_ARRAY(&import->scratch, bool, size);
    mark_block(import, 0);
    mark_clause_blocks(import, in_filter);
    for (uint32_t offset = 0; offset < size;) {
        IlInstruction instruction = decode(import, offset);
        starts[offset] = true;
        note_variable_use(import, &instruction, in_filter[offset]);
        OpcodeFlow kind = opcode_flow(instruction.opcode);
        bool has_target = kind == FLOW_BRANCH || kind == FLOW_CONDITIONAL_BRANCH;
        if (has_target) mark_block(import, instruction.target);
        // A bad filter makes the whole method invalid, though its blocks are another function's.
        if (has_target && in_filter[offset]) check_edge(import, &instruction, instruction.target);
        for (uint32_t i = 0; kind == FLOW_SWITCH && i < instruction.cases.count; i++)
            mark_block(import, il_switch_target(&instruction, i));
        if (kind != FLOW_NEXT && kind != FLOW_PREFIX) mark_block(import, instruction.next);
        offset = instruction.next;
    }
    for (uint32_t offset = 0; offset < size; offset++)
        if (flow->block_at[offset] && !starts[offset]) import_invalid(import);
}

typedef struct {
    Block *block;
    VEC(uint32_t) successors;
    uint32_t next;
} Visit;

// Successors are listed in the order that they should be imported in.
static Visit begin_visit(Import *import, Block *block) {
    Flow *flow = import->flow;
    Arena *arena = &import->scratch;
    Visit visit = {.block = block};
    IlInstruction last = decode(import, block->start);
    while (last.next < flow->body.code.size && !flow->block_at[last.next]) last = decode(import, last.next);
    OpcodeFlow kind = opcode_flow(last.opcode);
    if (kind != FLOW_BRANCH && kind != FLOW_END && last.next < flow->body.code.size)
        VEC_PUSH(arena, visit.successors, last.next);
    if (kind == FLOW_BRANCH || kind == FLOW_CONDITIONAL_BRANCH) VEC_PUSH(arena, visit.successors, last.target);
    for (uint32_t i = 0; kind == FLOW_SWITCH && i < last.cases.count; i++)
        VEC_PUSH(arena, visit.successors, il_switch_target(&last, i));
    EACH (successor, visit.successors) check_edge(import, &last, *successor);
    import_spend(import, flow->body.clauses.count);
    EACH (clause, flow->body.clauses)
        if (clause->try_start == block->start) VEC_PUSH(arena, visit.successors, clause->handler_start);
    visit.next = visit.successors.count;
    return visit;
}

static void order_blocks(Import *import) {
    enum { UNSEEN, OPEN, CLOSED };
    Flow *flow = import->flow;
    uint8_t *states = ARENA_ARRAY(&import->scratch, uint8_t, flow->body.code.size);
    VEC(Visit) path = {0};
    states[flow->entry] = OPEN;
    VEC_PUSH(&import->scratch, path, begin_visit(import, flow->block_at[flow->entry]));
    while (path.count) {
        Visit *visit = &path.items[path.count - 1];
        if (visit->next == 0) {
            states[visit->block->start] = CLOSED;
            VEC_PUSH(&import->scratch, flow->ordered, visit->block);
            path.count--;
            continue;
        }
        uint32_t offset = visit->successors.items[--visit->next];
        if (states[offset] == OPEN) flow->has_loop = flow->block_at[offset]->is_loop_header = true;
        if (states[offset] != UNSEEN) continue;
        states[offset] = OPEN;
        VEC_PUSH(&import->scratch, path, begin_visit(import, flow->block_at[offset]));
    }
    Block **blocks = flow->ordered.items;
    for (uint32_t first = 0, last = flow->ordered.count - 1; first < last; first++, last--) {
        Block *swapped = blocks[first];
        blocks[first] = blocks[last];
        blocks[last] = swapped;
    }
    for (uint32_t i = 0; i < flow->ordered.count; i++) blocks[i]->order = i + 1;
}

void find_blocks(Import *import) {
    Flow *flow = import->flow;
    if (!flow->body.code.size) import_invalid(import);
    flow->block_at = ARENA_ARRAY(&import->scratch, Block *, flow->body.code.size);
    mark_blocks(import);
    order_blocks(import);
}
