// inline_cost.h: a forecast of what LLVM's inliner will make of each function, so that partitions are not given copies
// that it would refuse.
#pragma once
#include "compiler/llvm/program_graph.h"

// In LLVM's units, where a plain instruction costs 5.
enum { INLINE_THRESHOLD = 225 };

// Sets each node's inline_cost: that of its body, once the callees that are cheap enough have been inlined in it.
void inline_cost_estimate(ProgramGraph *graph, Arena *scratch);
