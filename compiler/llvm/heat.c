#include "compiler/llvm/heat.h"

#include <stdlib.h>

// In millionths of all counts. LLVM calls hot what makes up the first, and cold what the last leaves out.
static const uint32_t cutoffs[CUTOFF_COUNT] = {990000, 999000, 999999};

// A function that looked cold, but has a count this high, gets the full optimiser after all.
enum { WARM_COUNT = 1000 };

// With -Os, in IR instructions.
enum { LARGEST_HOT_LOOP = 200 };

static int descending(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a < b) - (a > b);
}

static uint64_t peak_count(const IrFunction *function) {
    uint64_t peak = 0;
    EACH (count, function->counts)
        if (*count > peak) peak = *count;
    return peak;
}

static CountSummary summarize(const ProgramGraph *graph, Arena *scratch) {
    CountSummary summary = {0};
    VEC(uint64_t) counts = {0};
    EACH (node, graph->nodes) {
        const IrFunction *function = node->function;
        if (!function->counts.count) continue;
        summary.function_count++;
        if (function->counts.items[0] > summary.most_entries) summary.most_entries = function->counts.items[0];
        EACH (count, function->counts) {
            VEC_PUSH(scratch, counts, *count);
            summary.total += *count;
        }
    }
    if (!counts.count) return summary;
    qsort(counts.items, counts.count, sizeof *counts.items, descending);
    summary.largest = counts.items[0];
    summary.count_count = counts.count;
    uint64_t sum = counts.items[0];
    for (uint32_t i = 0, used = 1; i < CUTOFF_COUNT; i++) {
        while (used < counts.count && (double)sum < (double)summary.total * cutoffs[i] / 1e6)
            sum += counts.items[used++];
        summary.least[i] = counts.items[used - 1];
        summary.needed[i] = used;
    }
    return summary;
}

static bool is_hot(const FunctionNode *node) {
    return node->is_hot;
}

void heat_prefer_size(ProgramGraph *graph) {
    graph->prefers_size = true;
    EACH (node, graph->nodes) node->is_hot &= node->is_own || (node->repeats && node->weight <= LARGEST_HOT_LOOP);
}

// What a new or edited method calls may run now, though it never ran before.
void heat_measure(ProgramGraph *graph, Arena *scratch) {
    graph->counts = summarize(graph, scratch);
    if (!graph->counts.total) return;
    bool *may_run = ARENA_ARRAY(scratch, bool, graph->nodes.count);
    NodeList reached = {0};
    EACH (node, graph->nodes)
        if (!node->function->counts.count) graph_walk(node, is_hot, may_run, scratch, &reached);
    EACH (node, graph->nodes) {
        uint64_t peak = peak_count(node->function);
        bool throws = node->function->flags & IR_FUNCTION_NO_RETURN;
        node->is_hot = may_run[node->index] || (node->is_hot ? peak > 0 : peak >= WARM_COUNT && !throws);
        node->is_busy = peak >= WARM_COUNT && peak >= graph->counts.least[0];
    }
}

static LLVMValueRef text(Module *module, const char *letters) {
    return LLVMMDStringInContext(module->context, letters, (unsigned)strlen(letters));
}

static LLVMValueRef tuple(Module *module, unsigned count, LLVMValueRef *operands) {
    return LLVMMDNodeInContext(module->context, operands, count);
}

static LLVMValueRef figure(Module *module, const char *name, uint64_t value) {
    return tuple(module, VALUE_LIST(text(module, name), module_integer(module, IR_I64, (int64_t)value)));
}

void heat_describe_module(Module *module) {
    static const char flag[] = "ProfileSummary";
    const CountSummary *counts = &module->graph->counts;
    if (!counts->total || module->effort != EFFORT_SPEED) return;
    LLVMValueRef rows[CUTOFF_COUNT];
    for (int i = 0; i < CUTOFF_COUNT; i++)
        rows[i] = tuple(module, VALUE_LIST(module_integer(module, IR_I32, cutoffs[i]),
                                           module_integer(module, IR_I64, (int64_t)counts->least[i]),
                                           module_integer(module, IR_I32, counts->needed[i])));
    LLVMValueRef members[] = {
        tuple(module, VALUE_LIST(text(module, "ProfileFormat"), text(module, "InstrProf"))),
        figure(module, "TotalCount", counts->total),
        figure(module, "MaxCount", counts->largest),
        figure(module, "MaxInternalCount", counts->largest),
        figure(module, "MaxFunctionCount", counts->most_entries),
        figure(module, "NumCounts", counts->count_count),
        figure(module, "NumFunctions", counts->function_count),
        tuple(module, VALUE_LIST(text(module, "DetailedSummary"), tuple(module, CUTOFF_COUNT, rows))),
    };
    LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorError, flag, sizeof flag - 1,
                      LLVMValueAsMetadata(tuple(module, COUNT_OF(members), members)));
}

void heat_describe_function(Module *module, LLVMValueRef function, const IrFunction *source) {
    if (!source->counts.count || !source->counts.items[0] || module->effort != EFFORT_SPEED) return;
    LLVMGlobalSetMetadata(function, module->metadata_kinds[METADATA_PROFILE],
                          LLVMValueAsMetadata(figure(module, "function_entry_count", source->counts.items[0])));
}

// Weights have 32 bits and are never zero. LLVM's switch has its default first, and ours last.
void heat_describe_choice(Module *module, LLVMValueRef lowered, const IrValue *choice) {
    if (!choice->counts || !module_is_optimized(module)) return;
    uint32_t count = choice->target_count, first = choice->op == IR_SWITCH ? count - 1 : 0;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += choice->counts[i];
    if (!total) return;
    uint64_t scale = total / INT32_MAX + 1;
    LLVMValueRef *weights = ARENA_ARRAY(&module->arena, LLVMValueRef, count + 1);
    weights[0] = text(module, "branch_weights");
    for (uint32_t i = 0; i < count; i++) {
        uint64_t weight = choice->counts[(first + i) % count] / scale;
        weights[i + 1] = module_integer(module, IR_I32, weight ? (int64_t)weight : 1);
    }
    module_set_metadata(module, lowered, METADATA_PROFILE, count + 1, weights);
}
