// A cluster is a function with the light ones that only it mentions, which LLVM inlines whatever their size. Clusters
// are sorted by name, which keeps a class together, and the list is halved until its pieces are light enough.
#include "compiler/llvm/clusters.h"

#include <stdlib.h>

#include "metadata/support/map.h"
#include "metadata/types/names.h"

// In IR instructions.
enum {
    HEAVIEST_MEMBER = 1000,     // With its own members.
    LARGEST_PROGRAM_RUN = 12000 // The program's hot code gains most from being seen at once.
};

typedef struct Cluster {
    FunctionNode *node;
    struct Cluster *sole_user;
    bool is_shared, is_member, has_framework_user;
    VEC(struct Cluster *) members;
    uint64_t weight;
    const char *name;
    uint64_t cut_cost; // Of ending a run just before it.
} Cluster;

typedef VEC(Cluster *) ClusterList;

typedef struct {
    Arena *arena, scratch;
    uint32_t largest;
    RunList runs;
} Cutter;

static Cluster *find_sole_users(const ProgramGraph *graph, Arena *scratch) {
    Cluster *clusters = ARENA_ARRAY(scratch, Cluster, graph->nodes.count);
    EACH (node, graph->nodes)
        clusters[node->index] = (Cluster){.node = node, .is_shared = node->is_in_data, .weight = node->weight};
    EACH (node, graph->nodes) {
        EACH (edge, node->edges) {
            Cluster *target = &clusters[edge->target->index], *user = &clusters[node->index];
            if (target == user) continue;
            target->is_shared |= target->sole_user && target->sole_user != user;
            target->sole_user = user;
            target->has_framework_user |= !node->is_own;
        }
    }
    return clusters;
}

// An edit to the program's code must leave the framework's partitions alone, so they take none of it. Of the
// framework's code, the program's partitions take only what is generic, since each edit compiles one of them again.
static bool can_join(const Cutter *cutter, const Cluster *member, const Cluster *user) {
    if (user->node->is_own && !member->node->is_own && !member->node->is_generic) return false;
    return member->sole_user == user && !member->is_shared && !member->is_member &&
           member->node->is_hot == user->node->is_hot && member->node->origin >= user->node->origin &&
           member->weight <= HEAVIEST_MEMBER && user->weight + member->weight <= cutter->largest;
}

// Each function comes after its sole user.
static ClusterList order_by_use(const ProgramGraph *graph, Cluster *clusters, Arena *scratch) {
    ClusterList order = {0};
    bool *is_listed = ARENA_ARRAY(scratch, bool, graph->nodes.count);
    EACH (node, graph->nodes) {
        Cluster *cluster = &clusters[node->index];
        is_listed[node->index] = cluster->is_shared || !cluster->sole_user;
        if (is_listed[node->index]) VEC_PUSH(scratch, order, cluster);
    }
    for (uint32_t next = 0; next < order.count; next++) {
        EACH (edge, order.items[next]->node->edges) {
            if (is_listed[edge->target->index]) continue;
            is_listed[edge->target->index] = true;
            VEC_PUSH(scratch, order, &clusters[edge->target->index]);
        }
    }
    return order;
}

static ClusterList gather_clusters(Cutter *cutter, const ProgramGraph *graph) {
    Cluster *clusters = find_sole_users(graph, &cutter->scratch);
    ClusterList order = order_by_use(graph, clusters, &cutter->scratch), heads = {0};
    for (uint32_t i = order.count; i-- > 0;) {
        Cluster *user = order.items[i];
        EACH (edge, user->node->edges) {
            Cluster *member = &clusters[edge->target->index];
            if (!can_join(cutter, member, user)) continue;
            member->is_member = true;
            user->weight += member->weight;
            VEC_PUSH(&cutter->scratch, user->members, member);
        }
    }
    EACH (cluster, order)
        if (!(*cluster)->is_member) VEC_PUSH(&cutter->scratch, heads, *cluster);
    return heads;
}

// Clusters of different ranks never share a run. What only the program mentions comes and goes with its edits.
enum { RANK_PROGRAM, RANK_INSTANTIATION, RANK_FOR_PROGRAM, RANK_FRAMEWORK, RANK_COLD_OWN, RANK_COLD };

static int rank_of(const Cluster *cluster) {
    const FunctionNode *node = cluster->node;
    if (!node->is_hot) return node->is_own ? RANK_COLD_OWN : RANK_COLD;
    if (node->is_own) return node->origin == ORIGIN_PROGRAM ? RANK_PROGRAM : RANK_INSTANTIATION;
    return cluster->has_framework_user || node->is_in_data ? RANK_FRAMEWORK : RANK_FOR_PROGRAM;
}

static int compare_clusters(const void *left, const void *right) {
    const Cluster *first = *(Cluster *const *)left, *second = *(Cluster *const *)right;
    if (rank_of(first) != rank_of(second)) return rank_of(first) - rank_of(second);
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->node->function->symbol->name, second->node->function->symbol->name);
}

static Type *class_of(const Cluster *cluster) {
    const Method *method = cluster->node->function->symbol->method;
    return method ? method->owner : NULL;
}

// The costs are arbitrary but repeatable, and lower between classes than within one.
static void sort_clusters(ClusterList heads) {
    EACH (head, heads) {
        const Symbol *symbol = (*head)->node->function->symbol;
        (*head)->name = symbol->method ? method_unique_name(symbol->method) : symbol->name;
    }
    if (heads.count) qsort((void *)heads.items, heads.count, sizeof(Cluster *), compare_clusters);
    for (uint32_t i = 1; i < heads.count; i++) {
        Type *class = class_of(heads.items[i]);
        bool starts_class = class && class != class_of(heads.items[i - 1]);
        uint64_t hash = map_key_of_text(starts_class ? type_unique_name(class) : heads.items[i]->name).first;
        heads.items[i]->cut_cost = hash >> (starts_class ? 8 : 1);
    }
}

static void append_cluster(Arena *arena, NodeList *run, const Cluster *cluster) {
    VEC_PUSH(arena, *run, cluster->node);
    EACH (member, cluster->members) append_cluster(arena, run, *member);
}

// The cheapest cut that leaves a quarter of the weight on each side, or else the one beside the cluster in the way.
static uint32_t choose_cut(Cluster *const *heads, uint32_t count, uint64_t weight) {
    uint32_t best = 1;
    uint64_t before = heads[0]->weight;
    for (; before < weight / 4 && best + 1 < count; best++) before += heads[best]->weight;
    for (uint32_t next = best; next < count && before <= weight - weight / 4; before += heads[next++]->weight)
        if (heads[next]->cut_cost < heads[best]->cut_cost) best = next;
    return best;
}

static void cut(Cutter *cutter, Cluster *const *heads, uint32_t count, uint32_t largest) {
    uint64_t weight = 0;
    for (uint32_t i = 0; i < count; i++) weight += heads[i]->weight;
    if (weight > largest && count > 1) {
        uint32_t place = choose_cut(heads, count, weight);
        cut(cutter, heads, place, largest);
        cut(cutter, heads + place, count - place, largest);
        return;
    }
    NodeList run = {0};
    for (uint32_t i = 0; i < count; i++) append_cluster(cutter->arena, &run, heads[i]);
    VEC_PUSH(cutter->arena, cutter->runs, run);
}

RunList cut_into_runs(const ProgramGraph *graph, uint32_t largest, Arena *arena) {
    Cutter cutter = {.arena = arena, .largest = largest};
    ClusterList heads = gather_clusters(&cutter, graph);
    sort_clusters(heads);
    for (uint32_t start = 0, end = 0; start < heads.count; start = end) {
        int rank = rank_of(heads.items[start]);
        while (end < heads.count && rank_of(heads.items[end]) == rank) end++;
        bool stays_whole = rank == RANK_PROGRAM && largest < LARGEST_PROGRAM_RUN;
        cut(&cutter, heads.items + start, end - start, stays_whole ? LARGEST_PROGRAM_RUN : largest);
    }
    arena_release(&cutter.scratch);
    return cutter.runs;
}
