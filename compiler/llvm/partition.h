// partition.h: the division of a program's functions into modules that are compiled independently.
#pragma once
#include "compiler/llvm/backend.h"
#include "compiler/llvm/program_graph.h"
#include "metadata/support/map.h"

typedef enum {
    EFFORT_NONE, // No IR passes, and the fast instruction selector.
    EFFORT_SIZE, // A short pipeline, for cold code.
    EFFORT_SPEED,
} Effort;

typedef struct {
    Effort effort;
    NodeList functions; // A function is here in one partition, or in none if only its copies are used.
    NodeList copies;    // Functions of other partitions, repeated so that they can be inlined.
    uint32_t weight;    // With the copies.

    // The method tables whose contents the optimiser may read.
    bool sees_all_tables;
    Map seen_tables;
    bool gets_side_exits; // They pay only in an open world, and where the program spends its time.
} Partition;

typedef struct {
    VEC(Partition) partitions; // In the order of their code in the program.
    bool *is_exported;         // By FunctionNode.index: whether another module refers to the definition.
} PartitionPlan;

PartitionPlan partition_program(const ProgramGraph *graph, const BackendOptions *options, Arena *arena);
