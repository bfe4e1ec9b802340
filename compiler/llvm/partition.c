// Functions are put in an order where callees follow their callers, and that order is cut into runs of equal weight.
#include "compiler/llvm/partition.h"

#include "runtime/abi/object.h"

// All in IR instructions.
enum {
    SMALLEST_PARTITION = 4000,
    LARGEST_OPTIMIZED_PARTITION = 400000, // Beyond this, LLVM's time grows faster than the module.
    LARGEST_PLAIN_PARTITION = 60000,      // Cutting unoptimised code loses nothing, and evens out the threads' work.
    LARGEST_OWN_GROUP = 150000,           // The program's own code is not cut below this.
    SMALLEST_COPY_BUDGET = 50000,
    COPY_LIMIT_COLD = 20,
    COPY_LIMIT_FRAMEWORK = 60,
    COPY_LIMIT_OWN = 200,
    COPY_LIMIT_HINTED = 2000,
};

typedef struct {
    const ProgramGraph *graph;
    uint32_t threads;
    Arena *arena;
    PartitionPlan plan;
    const Partition **last_holder; // By node: the partition that was last given its body.
} Planner;

static bool is_hot_and_own(const FunctionNode *node) {
    return node->is_hot && node->is_own;
}

static bool is_hot(const FunctionNode *node) {
    return node->is_hot;
}

static bool is_cold(const FunctionNode *node) {
    return !node->is_hot;
}

static void append_all(Planner *planner, bool (*accepts)(const FunctionNode *), bool *visited, NodeList *order) {
    EACH (node, planner->graph->nodes) graph_walk(node, accepts, visited, planner->arena, order);
}

// The program's own code, then what it calls, then the rest.
static NodeList order_hot_functions(Planner *planner, bool *visited) {
    NodeList order = {0};
    append_all(planner, is_hot_and_own, visited, &order);
    EACH (own, order)
        EACH (edge, (*own)->edges)
            if (edge->kind == EDGE_CALL) graph_walk(edge->target, is_hot, visited, planner->arena, &order);
    append_all(planner, is_hot, visited, &order);
    return order;
}

static uint64_t divide_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

static uint64_t count_partitions(const Planner *planner, uint64_t weight, Effort effort) {
    uint64_t largest = effort == EFFORT_NONE ? LARGEST_PLAIN_PARTITION : LARGEST_OPTIMIZED_PARTITION;
    uint64_t for_all_threads = divide_up(weight, largest * planner->threads) * planner->threads;
    uint64_t worthwhile = divide_up(weight, SMALLEST_PARTITION);
    return for_all_threads < worthwhile ? for_all_threads : worthwhile;
}

static void cut(Planner *planner, NodeList order, Effort effort) {
    uint64_t remaining = 0;
    EACH (node, order) remaining += (*node)->weight;
    uint64_t count = count_partitions(planner, remaining, effort);
    for (uint32_t next = 0; next < order.count;) {
        Partition partition = {.effort = effort};
        uint64_t share = count > 1 ? remaining / count-- : remaining;
        for (; next < order.count; next++) {
            FunctionNode *node = order.items[next];
            bool stays = effort == EFFORT_SPEED && node->is_own && partition.weight < LARGEST_OWN_GROUP;
            if (partition.functions.count && partition.weight >= share && !stays) break;
            VEC_PUSH(planner->arena, partition.functions, node);
            partition.weight += node->weight;
        }
        remaining -= partition.weight;
        VEC_PUSH(planner->arena, planner->plan.partitions, partition);
    }
}

typedef struct {
    Planner *planner;
    Partition *partition;
    int64_t budget;
    uint32_t limit;
    bool is_caller_busy;
} Copier;

static bool is_worth_copying(const Copier *copier, const FunctionNode *callee) {
    uint32_t flags = callee->function->flags;
    if (flags & (IR_FUNCTION_NO_INLINE | IR_FUNCTION_NO_RETURN | IR_FUNCTION_COLD)) return false;
    if (copier->partition->effort == EFFORT_SIZE) return !callee->repeats && callee->weight <= COPY_LIMIT_COLD;
    bool is_wanted = (flags & IR_FUNCTION_INLINE_HINT) || (copier->is_caller_busy && callee->is_busy);
    return callee->weight <= (is_wanted ? COPY_LIMIT_HINTED : copier->limit);
}

static void consider_copy(Copier *copier, FunctionNode *callee) {
    const Partition **holder = &copier->planner->last_holder[callee->index];
    if (*holder == copier->partition || callee->weight > copier->budget || !is_worth_copying(copier, callee)) return;
    *holder = copier->partition;
    copier->budget -= callee->weight;
    VEC_PUSH(copier->planner->arena, copier->partition->copies, callee);
}

// Calls through the table of a fresh object become direct, so its virtual and interface methods count as callees.
static void consider_table(Copier *copier, const DataObject *table) {
    EACH (relocation, table->relocations) {
        const Definition *target = graph_definition(copier->planner->graph, relocation->target);
        if (target->node) consider_copy(copier, target->node);
        if (table->kind == DATA_METHOD_TABLE && relocation->offset == offsetof(CilcMethodTable, dispatch) &&
            target->data)
            consider_table(copier, target->data);
    }
}

static void consider_callees(Copier *copier, const FunctionNode *caller) {
    copier->is_caller_busy = caller->is_busy;
    EACH (edge, caller->edges)
        if (edge->kind == EDGE_CALL || (edge->kind == EDGE_ADDRESS && caller->is_own))
            consider_copy(copier, edge->target);
    if (copier->partition->effort != EFFORT_SPEED) return;
    EACH (table, caller->allocated_tables) consider_table(copier, *table);
}

// Earlier functions have first call on the budget, for all their transitive callees.
static void choose_copies(Planner *planner, Partition *partition) {
    Copier copier = {.planner = planner, .partition = partition, .budget = SMALLEST_COPY_BUDGET + partition->weight};
    uint32_t next_copy = 0;
    EACH (node, partition->functions) {
        copier.limit = (*node)->is_own ? COPY_LIMIT_OWN : COPY_LIMIT_FRAMEWORK;
        consider_callees(&copier, *node);
        while (next_copy < partition->copies.count) consider_callees(&copier, partition->copies.items[next_copy++]);
    }
}

static void export_absent_targets(Planner *planner, const Partition *partition, NodeList users) {
    EACH (user, users)
        EACH (edge, (*user)->edges)
            if (planner->last_holder[edge->target->index] != partition)
                planner->plan.is_exported[edge->target->index] = true;
}

static void complete(Planner *planner, Partition *partition) {
    EACH (node, partition->functions) planner->last_holder[(*node)->index] = partition;
    if (partition->effort != EFFORT_NONE) choose_copies(planner, partition);
    export_absent_targets(planner, partition, partition->functions);
    export_absent_targets(planner, partition, partition->copies);
    // Such a copy is only a model for the inliner: the address is that of the one definition.
    EACH (copy, partition->copies)
        if ((*copy)->is_address_taken) planner->plan.is_exported[(*copy)->index] = true;
}

PartitionPlan partition_program(const ProgramGraph *graph, const BackendOptions *options, Arena *arena) {
    uint32_t count = graph->nodes.count;
    Planner planner = {.graph = graph,
                       .threads = options->threads,
                       .arena = arena,
                       .plan.is_exported = ARENA_ARRAY(arena, bool, count),
                       .last_holder = ARENA_ARRAY(arena, const Partition *, count)};
    bool *visited = ARENA_ARRAY(arena, bool, count);
    NodeList order = order_hot_functions(&planner, visited);
    if (options->optimize) {
        cut(&planner, order, EFFORT_SPEED);
        order = (NodeList){0};
    }
    append_all(&planner, is_cold, visited, &order);
    cut(&planner, order, options->optimize ? EFFORT_SIZE : EFFORT_NONE);

    EACH (node, graph->nodes) planner.plan.is_exported[node->index] = node->is_in_data;
    EACH (partition, planner.plan.partitions) complete(&planner, partition);
    return planner.plan;
}
