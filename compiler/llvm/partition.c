// Gives each run of functions the copies that it may inline, and then drops whatever those have left unused.
#include "compiler/llvm/partition.h"

#include "compiler/llvm/clusters.h"
#include "compiler/llvm/inline_cost.h"
#include "runtime/abi/object.h"

// All in IR instructions.
enum {
    FINEST_CUT = 2500,           // Smaller partitions make rebuilds quicker, but more of their work is on copies.
    FINEST_CUT_FOR_SIZE = 32000, // A function with one caller disappears into it only within a partition.
    COARSEST_CUT = 64000,        // Beyond this, LLVM's time grows faster than the module.
    PLAIN_CUT = 40000,           // Cutting unoptimised code loses nothing, and evens out the threads' work.
    SMALLEST_COPY_BUDGET = 50000,
    COPY_LIMIT_COLD = 20,
    COPY_LIMIT_GENERIC = 200,
    COPY_LIMIT_HINTED = 2000,
};

enum { ENOUGH_PARTITIONS = 128 };

// LLVM inlines a chain of copies into one function however long it is, in time that grows faster than the chain.
enum { LONGEST_COPY_CHAIN = 8 };

// From a partition's own functions to a copy. Callees that ask to be inlined are not counted.
typedef struct {
    uint8_t calls, leaps;
} Distance;

typedef struct {
    const Partition *partition;
    const FunctionNode *node;
} Body;

typedef struct {
    const ProgramGraph *graph;
    Arena *arena, scratch;
    PartitionPlan plan;
    const Partition **home, **last_holder; // By node: where it is defined, and where it was last given a body.
    Distance *distances;                   // By node, in its last holder.
    Map bodies, used_bodies;               // Sets, of a partition and a node.
    VEC(Body) unscanned;
} Planner;

// The size grows in steps, so that few edits change it.
static uint32_t largest_partition(const ProgramGraph *graph) {
    uint64_t weight = 0;
    EACH (node, graph->nodes) weight += node->weight;
    uint32_t largest = graph->prefers_size ? FINEST_CUT_FOR_SIZE : FINEST_CUT;
    while (largest < COARSEST_CUT && weight / largest > ENOUGH_PARTITIONS) largest *= 2;
    return largest;
}

typedef struct {
    Planner *planner;
    Partition *partition;
    int64_t budget;
    bool is_for_own_code;
    const FunctionNode *caller;
} Copier;

static bool share_a_class(const FunctionNode *first, const FunctionNode *second) {
    const Method *one = first->function->symbol->method, *other = second->function->symbol->method;
    return one && other && one->owner == other->owner;
}

// The forecast is high when arguments are constant or checks fold, so the calls that matter most get the benefit of the
// doubt.
static bool is_likely_inlined(const Copier *copier, const FunctionNode *callee) {
    if (copier->partition->effort == EFFORT_SIZE) return !callee->repeats && callee->weight <= COPY_LIMIT_COLD;
    if (graph_honours_hint(copier->planner->graph, callee) || (copier->caller->is_busy && callee->is_busy))
        return callee->weight <= COPY_LIMIT_HINTED;
    if (copier->planner->graph->prefers_size) return callee->inline_cost <= INLINE_THRESHOLD / 2;
    bool is_close = copier->is_for_own_code || share_a_class(copier->caller, callee);
    return callee->inline_cost <= INLINE_THRESHOLD + INLINE_THRESHOLD / (is_close ? 1 : 4);
}

// LLVM inlines a copy at any cost if it has one caller, and otherwise still learns from it what a call may do. That
// pays for the program's own functions, and for the collections that they use. `leaps` such copies lead to the caller.
static bool is_worth_a_leap(const Copier *copier, const FunctionNode *callee, uint32_t leaps) {
    if (!copier->is_for_own_code || copier->partition->effort == EFFORT_SIZE || callee->weight > COPY_LIMIT_GENERIC)
        return false;
    if (copier->planner->graph->prefers_size) return false;
    return callee->is_own ? leaps < 2 : callee->is_generic && leaps < 1;
}

static void consider_copy(Copier *copier, FunctionNode *callee) {
    Planner *planner = copier->planner;
    if (planner->last_holder[callee->index] == copier->partition || callee->weight > copier->budget ||
        (callee->function->flags & (IR_FUNCTION_NO_INLINE | IR_FUNCTION_NO_RETURN | IR_FUNCTION_COLD)))
        return;
    Distance distance = planner->distances[copier->caller->index];
    if (!graph_honours_hint(planner->graph, callee) && ++distance.calls > LONGEST_COPY_CHAIN) return;
    bool is_leap = !is_likely_inlined(copier, callee);
    if (is_leap && !is_worth_a_leap(copier, callee, distance.leaps++)) return;
    planner->last_holder[callee->index] = copier->partition;
    planner->distances[callee->index] = distance;
    copier->budget -= callee->weight;
    VEC_PUSH(planner->arena, copier->partition->copies, callee);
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
    copier->caller = caller;
    EACH (edge, caller->edges)
        if (edge->kind == EDGE_CALL || (edge->kind == EDGE_ADDRESS && caller->is_own))
            consider_copy(copier, edge->target);
    if (copier->partition->effort != EFFORT_SPEED || !caller->is_own) return;
    EACH (table, caller->allocated_tables) consider_table(copier, *table);
}

// Earlier functions have first call on the budget, for all their transitive callees.
static void choose_copies(Planner *planner, Partition *partition) {
    Copier copier = {.planner = planner, .partition = partition, .budget = SMALLEST_COPY_BUDGET + partition->weight};
    copier.is_for_own_code = partition->functions.items[0]->is_own;
    uint32_t next_copy = 0;
    EACH (node, partition->functions) {
        consider_callees(&copier, *node);
        while (next_copy < partition->copies.count) consider_callees(&copier, partition->copies.items[next_copy++]);
    }
}

static void use_body(Planner *planner, const Partition *partition, const FunctionNode *node) {
    if (map_add(&planner->scratch, &planner->used_bodies, MAP_KEY(partition, node)))
        VEC_PUSH(&planner->scratch, planner->unscanned, (Body){partition, node});
}

static void export(Planner *planner, const FunctionNode *node) {
    planner->plan.is_exported[node->index] = true;
    use_body(planner, planner->home[node->index], node);
}

// A copy of a function whose address is taken is only a model for the inliner: the address is that of the definition.
static void mention(Planner *planner, const Partition *partition, const FunctionNode *node) {
    bool has_body = map_get(&planner->bodies, MAP_KEY(partition, node));
    if (has_body) use_body(planner, partition, node);
    if (!has_body || (node->is_address_taken && planner->home[node->index] != partition)) export(planner, node);
}

static void find_used_bodies(Planner *planner) {
    EACH (node, planner->graph->nodes)
        if (node->is_in_data) export(planner, node);
    // Nothing calls these directly until LLVM has read a method table.
    EACH (partition, planner->plan.partitions)
        EACH (copy, partition->copies)
            if ((*copy)->is_in_data) use_body(planner, partition, *copy);
    while (planner->unscanned.count) {
        Body body = planner->unscanned.items[--planner->unscanned.count];
        EACH (edge, body.node->edges) mention(planner, body.partition, edge->target);
    }
}

// Gives the weight of what stays.
static uint32_t drop_unused(const Planner *planner, const Partition *partition, NodeList *nodes) {
    uint32_t count = 0, weight = 0;
    EACH (node, *nodes) {
        if (!map_get(&planner->used_bodies, MAP_KEY(partition, *node))) continue;
        weight += (*node)->weight;
        nodes->items[count++] = *node;
    }
    nodes->count = count;
    return weight;
}

static void show_allocated_tables(Planner *planner, Partition *partition, NodeList users) {
    EACH (user, users)
        EACH (table, (*user)->allocated_tables) map_add(planner->arena, &partition->seen_tables, MAP_KEY(*table, 0));
}

// Tables change with most edits. So the framework's code sees only those of the objects that it makes.
static void show_tables(Planner *planner, Partition *partition) {
    if (partition->effort != EFFORT_SPEED) return;
    EACH (node, partition->functions) partition->sees_all_tables |= (*node)->is_own || (*node)->is_busy;
    show_allocated_tables(planner, partition, partition->functions);
    show_allocated_tables(planner, partition, partition->copies);
}

static void drop_unused_bodies(Planner *planner) {
    uint32_t count = 0;
    EACH (partition, planner->plan.partitions) {
        partition->weight = drop_unused(planner, partition, &partition->functions) +
                            drop_unused(planner, partition, &partition->copies);
        show_tables(planner, partition);
        partition->gets_side_exits =
            partition->sees_all_tables && planner->graph->image->metadata.size && !planner->graph->prefers_size;
        if (partition->functions.count) planner->plan.partitions.items[count++] = *partition;
    }
    planner->plan.partitions.count = count;
}

static void give_bodies(Planner *planner, Partition *partition) {
    EACH (node, partition->functions) {
        planner->home[(*node)->index] = planner->last_holder[(*node)->index] = partition;
        planner->distances[(*node)->index] = (Distance){0};
        partition->weight += (*node)->weight;
    }
    if (partition->effort != EFFORT_NONE) choose_copies(planner, partition);
    EACH (node, partition->functions) map_add(&planner->scratch, &planner->bodies, MAP_KEY(partition, *node));
    EACH (node, partition->copies) map_add(&planner->scratch, &planner->bodies, MAP_KEY(partition, *node));
}

PartitionPlan partition_program(const ProgramGraph *graph, const BackendOptions *options, Arena *arena) {
    uint32_t count = graph->nodes.count;
    Planner planner = {.graph = graph, .arena = arena, .plan.is_exported = ARENA_ARRAY(arena, bool, count)};
    planner.home = ARENA_ARRAY(&planner.scratch, const Partition *, count);
    planner.last_holder = ARENA_ARRAY(&planner.scratch, const Partition *, count);
    planner.distances = ARENA_ARRAY(&planner.scratch, Distance, count);
    RunList runs = cut_into_runs(graph, options->optimize ? largest_partition(graph) : PLAIN_CUT, arena);
    EACH (run, runs) {
        Effort effort = !options->optimize ? EFFORT_NONE : run->items[0]->is_hot ? EFFORT_SPEED : EFFORT_SIZE;
        VEC_PUSH(arena, planner.plan.partitions, (Partition){.effort = effort, .functions = *run});
    }
    EACH (partition, planner.plan.partitions) give_bodies(&planner, partition);
    find_used_bodies(&planner);
    drop_unused_bodies(&planner);
    arena_release(&planner.scratch);
    return planner.plan;
}
