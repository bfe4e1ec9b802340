#include "compiler/llvm/inline_cost.h"

enum { INSTRUCTION_COST = 5, CALL_COST = 30, HIGHEST_COST = 1 << 20 };

// Slots become registers, and addresses fold into the accesses that use them.
static uint32_t instruction_cost(const IrValue *value) {
    switch (value->op) {
    case IR_LOAD:
    case IR_STORE: return value->operands[0]->op == IR_SLOT ? 0 : INSTRUCTION_COST;
    case IR_OFFSET:
    case IR_REINTERPRET:
    case IR_RESULT:
    case IR_JUMP:
    case IR_RETURN:
    case IR_UNREACHABLE: return 0;
    case IR_ALLOCATE:
    case IR_ALLOCATE_ARRAY:
    case IR_CALL: return CALL_COST;
    case IR_CHECK: return 2 * INSTRUCTION_COST;
    default: return INSTRUCTION_COST;
    }
}

static bool will_be_inlined(const FunctionNode *node) {
    uint32_t flags = node->function->flags;
    if (flags & (IR_FUNCTION_NO_INLINE | IR_FUNCTION_NO_RETURN | IR_FUNCTION_COLD)) return false;
    return node->inline_cost && node->inline_cost <= INLINE_THRESHOLD;
}

// A callee that has no cost yet is on a cycle, and stays a call.
static uint32_t function_cost(const FunctionNode *node) {
    int64_t cost = INSTRUCTION_COST;
    EACH_BLOCK (block, node->function)
        EACH_INSTRUCTION (value, block) cost += instruction_cost(value);
    EACH (edge, node->edges)
        if (edge->kind == EDGE_CALL && will_be_inlined(edge->target))
            cost += (int64_t)edge->target->inline_cost - CALL_COST;
    return cost < HIGHEST_COST ? (uint32_t)cost : HIGHEST_COST;
}

typedef struct {
    FunctionNode *node;
    uint32_t next_edge;
} Frame;

void inline_cost_estimate(ProgramGraph *graph, Arena *scratch) {
    bool *visited = ARENA_ARRAY(scratch, bool, graph->nodes.count);
    VEC(Frame) stack = {0};
    EACH (root, graph->nodes) {
        if (!visited[root->index]) VEC_PUSH(scratch, stack, (Frame){root, 0});
        while (stack.count) {
            Frame *top = &stack.items[stack.count - 1];
            visited[top->node->index] = true;
            if (top->next_edge == top->node->edges.count) {
                top->node->inline_cost = function_cost(top->node);
                stack.count--;
                continue;
            }
            const Edge *edge = &top->node->edges.items[top->next_edge++];
            if (edge->kind == EDGE_CALL && !visited[edge->target->index])
                VEC_PUSH(scratch, stack, (Frame){edge->target, 0});
        }
    }
}
