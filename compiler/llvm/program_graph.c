#include "compiler/llvm/program_graph.h"

#include "compiler/llvm/inline_cost.h"
#include "metadata/support/bytes.h"
#include "metadata/types/mentions.h"
#include "metadata/types/type_system.h"

typedef struct {
    ProgramGraph *graph;
    Arena *arena, scratch;
    TypeSearch own_types;
    Failure *failure;
} GraphBuilder;

static bool is_outside_framework(const void *context, Type *type) {
    (void)context;
    return type->assembly && !type->assembly->is_framework;
}

static Origin origin_of(GraphBuilder *builder, const Method *method) {
    if (!method) return ORIGIN_FRAMEWORK;
    if (!method->array_method && !method->owner->assembly->is_framework) return ORIGIN_PROGRAM;
    return method_mentions(&builder->own_types, method) ? ORIGIN_INSTANTIATION : ORIGIN_FRAMEWORK;
}

// NULL when the symbol is not one of the image's functions.
static FunctionNode *resolve(GraphBuilder *builder, const Symbol *user, const Symbol *symbol) {
    const Definition *definition = graph_definition(builder->graph, symbol);
    if (!definition->node && !definition->data && symbol->kind != SYMBOL_EXTERNAL)
        fail(builder->failure, FAILURE_NOT_SUPPORTED, "%s uses %s, which is not defined", user->name, symbol->name);
    return definition->node;
}

static void add_edge(GraphBuilder *builder, FunctionNode *node, const Symbol *symbol, EdgeKind kind) {
    FunctionNode *target = resolve(builder, node->function->symbol, symbol);
    if (!target) return;
    if (kind == EDGE_ADDRESS) target->is_address_taken = true;
    VEC_PUSH(builder->arena, node->edges, (Edge){target, kind});
}

static EdgeKind operand_role(const IrBlock *block, const IrValue *user, uint32_t operand) {
    if (user->op == IR_CHECK && operand == 1) return EDGE_COLD_CALL;
    if (user->op != IR_CALL || operand != 0) return EDGE_ADDRESS;
    bool is_cold = (user->flags & (IR_COLD | IR_NO_RETURN)) || block->last->op == IR_UNREACHABLE;
    return is_cold ? EDGE_COLD_CALL : EDGE_CALL;
}

static void scan_instruction(GraphBuilder *builder, FunctionNode *node, const IrBlock *block, const IrValue *value) {
    node->weight++;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->op == IR_SYMBOL)
            add_edge(builder, node, value->operands[i]->symbol, operand_role(block, value, i));
    if (value->op == IR_ALLOCATE && block->last->op != IR_UNREACHABLE) {
        const DataObject *table = graph_definition(builder->graph, value->operands[0]->symbol)->data;
        if (table) VEC_PUSH(builder->arena, node->allocated_tables, table);
    }
}

static void scan_function(GraphBuilder *builder, FunctionNode *node) {
    const IrFunction *function = node->function;
    const Method *method = function->symbol->method;
    node->origin = origin_of(builder, method);
    node->is_generic = method && (method->arguments.count || method->owner->arguments.count);
    node->is_own = node->origin != ORIGIN_FRAMEWORK;
    node->repeats = ir_find_loop_headers(function, &builder->scratch);
    EACH_BLOCK (block, function) {
        EACH_INSTRUCTION (value, block) scan_instruction(builder, node, block, value);
    }
    EACH (region, function->regions)
        if ((*region)->selector) add_edge(builder, node, (*region)->selector, EDGE_ADDRESS);
}

static void scan_data(GraphBuilder *builder, const DataObject *object) {
    EACH (relocation, object->relocations) {
        FunctionNode *target = resolve(builder, object->symbol, relocation->target);
        if (!target) continue;
        target->is_in_data = true;
        target->is_address_taken |= !object->is_directory;
    }
}

typedef struct {
    FunctionNode *node;
    uint32_t next_edge;
} WalkFrame;

// Call chains can be as long as the program, so the stack is explicit. With `active`, it also marks recursion.
static void walk(FunctionNode *root, bool (*accepts)(const FunctionNode *), bool *visited, bool *active, Arena *arena,
                 NodeList *list) {
    VEC(WalkFrame) stack = {0};
    for (FunctionNode *found = root; found || stack.count;) {
        if (found && active && active[found->index]) found->repeats = true;
        if (found && !visited[found->index] && accepts(found)) {
            visited[found->index] = true;
            VEC_PUSH(arena, *list, found);
            VEC_PUSH(arena, stack, (WalkFrame){found, 0});
        }
        found = NULL;
        if (!stack.count) break;
        WalkFrame *top = &stack.items[stack.count - 1];
        bool is_finished = top->next_edge == top->node->edges.count;
        if (active) active[top->node->index] = !is_finished;
        if (is_finished) {
            stack.count--;
        } else {
            const Edge *edge = &top->node->edges.items[top->next_edge++];
            if (edge->kind == EDGE_CALL) found = edge->target;
        }
    }
}

void graph_walk(FunctionNode *root, bool (*accepts)(const FunctionNode *), bool *visited, Arena *arena,
                NodeList *list) {
    walk(root, accepts, visited, NULL, arena, list);
}

// It never returns, but not because it throws at once: a thread's main loop, say.
static bool runs_for_ever(const FunctionNode *node) {
    return (node->function->flags & IR_FUNCTION_NO_RETURN) && node->repeats;
}

static bool is_not_thrower(const FunctionNode *node) {
    return !(node->function->flags & IR_FUNCTION_NO_RETURN) || runs_for_ever(node);
}

static bool can_be_hot(const FunctionNode *node) {
    return !(node->function->flags & (IR_FUNCTION_COLD | IR_FUNCTION_NO_RETURN)) || runs_for_ever(node);
}

static bool is_root(const FunctionNode *node) {
    return node->is_address_taken || node->is_own || runs_for_ever(node);
}

// What only throw paths reach is cold, however long it runs. What only run-once functions reach is cold up to the first
// loop or recursion. The program's own code is cold only where it says so.
static void find_hot_functions(ProgramGraph *graph, Arena *scratch) {
    bool *is_ordinary = ARENA_ARRAY(scratch, bool, graph->nodes.count);
    bool *active = ARENA_ARRAY(scratch, bool, graph->nodes.count);
    NodeList reached = {0};
    EACH (node, graph->nodes)
        if (is_root(node)) walk(node, is_not_thrower, is_ordinary, active, scratch, &reached);

    bool *is_hot = ARENA_ARRAY(scratch, bool, graph->nodes.count);
    NodeList hot = {0};
    EACH (node, graph->nodes)
        if (is_root(node) || (node->repeats && is_ordinary[node->index]))
            graph_walk(node, can_be_hot, is_hot, scratch, &hot);
    EACH (node, hot) (*node)->is_hot = true;
}

// LLVM inlines a function into its only caller if that makes it disappear. One that the loader can find never does.
static void find_sole_calls(ProgramGraph *graph, Arena *scratch) {
    enum { LARGEST_COPIED = 1000 };
    uint32_t *calls = ARENA_ARRAY(scratch, uint32_t, graph->nodes.count);
    EACH (node, graph->nodes) {
        EACH (edge, node->edges)
            if (edge->kind == EDGE_CALL) calls[edge->target->index] += node->repeats && node->is_hot ? 1 : 2;
    }
    EACH (node, graph->nodes)
        node->joins_caller = calls[node->index] == 1 && node->origin == ORIGIN_PROGRAM && node->is_hot &&
                             !node->repeats && node->weight <= LARGEST_COPIED;
}

bool graph_honours_hint(const ProgramGraph *graph, const FunctionNode *node) {
    if (!(node->function->flags & IR_FUNCTION_INLINE_HINT)) return false;
    return !graph->prefers_size || node->is_busy || node->inline_cost <= INLINE_THRESHOLD / 2;
}

static void index_definitions(ProgramGraph *graph) {
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const IrFunction *function = graph->image->functions.items[i];
        graph->nodes.items[i] = (FunctionNode){.function = function, .index = i};
        graph->definitions[function->symbol->id].node = &graph->nodes.items[i];
    }
    uint32_t next_header = TYPE_BASE_SIZE;
    EACH (object, graph->image->data) {
        Definition *definition = &graph->definitions[(*object)->symbol->id];
        definition->data = *object;
        if ((*object)->kind != DATA_METHOD_TABLE) continue;
        definition->header = next_header;
        next_header += (uint32_t)align_up((*object)->size, TABLE_ALIGNMENT);
    }
}

bool program_graph_build(ProgramGraph *graph, const ProgramImage *image, Arena *arena, Failure *failure) {
    *graph = (ProgramGraph){.image = image,
                            .nodes = {ARENA_ARRAY(arena, FunctionNode, image->functions.count), image->functions.count},
                            .definitions = ARENA_ARRAY(arena, Definition, image->symbol_count)};
    index_definitions(graph);

    Failure undefined = {0};
    GraphBuilder builder = {.graph = graph, .arena = arena, .failure = &undefined};
    builder.own_types = (TypeSearch){.arena = &builder.scratch, .matches = is_outside_framework};
    EACH (node, graph->nodes) scan_function(&builder, node);
    EACH (object, image->data) scan_data(&builder, *object);
    find_hot_functions(graph, &builder.scratch);
    if (image->metadata.size) find_sole_calls(graph, &builder.scratch);
    inline_cost_estimate(graph, &builder.scratch);
    arena_release(&builder.scratch);
    return undefined.kind == FAILURE_NONE || fail(failure, undefined.kind, "%s", undefined.message);
}
