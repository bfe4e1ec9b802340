// clusters.h: the runs of functions that become partitions. An edit to the program changes only the runs that it
// touches, because where a run ends depends on names and local weights, never on a position in the whole.
#pragma once
#include "compiler/llvm/program_graph.h"

typedef VEC(NodeList) RunList;

// Each run is all hot or all cold. Within one, a function is followed by those that only it mentions. The program's own
// hot code comes first, and cold code last. `largest` is the weight above which a run is cut, where it can be.
RunList cut_into_runs(const ProgramGraph *graph, uint32_t largest, Arena *arena);
