// program_graph.h: who mentions whom in a program image, and which functions deserve the optimiser's time.
#pragma once
#include "compiler/image/program_image.h"
#include "metadata/support/map.h"

typedef struct FunctionNode FunctionNode;

typedef enum { EDGE_CALL, EDGE_COLD_CALL, EDGE_ADDRESS } EdgeKind;

typedef struct {
    FunctionNode *target;
    EdgeKind kind;
} Edge;

typedef enum {
    ORIGIN_PROGRAM,       // Written in the program or its libraries.
    ORIGIN_INSTANTIATION, // The framework's, over the program's types.
    ORIGIN_FRAMEWORK,
} Origin;

struct FunctionNode {
    const IrFunction *function;
    uint32_t index;  // In ProgramImage.functions.
    uint32_t weight; // Its number of instructions.
    uint32_t inline_cost;
    VEC(Edge) edges;
    VEC(const DataObject *) allocated_tables; // Other than on the way to a throw.
    Origin origin;
    bool is_own; // Its origin is not the framework alone.
    bool is_generic;
    bool is_address_taken;
    bool is_in_data; // Data holds its address.
    bool repeats;    // It has a loop, or closes a cycle of calls.
    bool is_hot;
    bool joins_caller; // In an open world: its one call is from a hot loop, and is worth inlining whatever it costs.
    bool is_busy;      // A profile counts it among the code that does nearly all the work.
};

typedef struct {
    FunctionNode *node;
    const DataObject *data;
    uint32_t header; // A method table's offset from cilc_type_base.
} Definition;

enum { CUTOFF_COUNT = 3 };

// Of a profile's counts. To make up the share of the total that is cutoff i, the `needed[i]` largest are needed, down
// to `least[i]`.
typedef struct {
    uint64_t total, largest, most_entries, least[CUTOFF_COUNT];
    uint32_t function_count, count_count, needed[CUTOFF_COUNT];
} CountSummary;

// Immutable once built, so all threads read it.
typedef struct {
    const ProgramImage *image;
    struct {
        FunctionNode *items;
        uint32_t count;
    } nodes;
    Definition *definitions; // By Symbol.id.
    CountSummary counts;     // Zero without a profile.
    bool prefers_size;
    bool has_header_symbols; // Otherwise code has header words as numbers.
    Map debug_names;         // See debug_types.h.
} ProgramGraph;

// cilc_type_base is this many bytes, so that no table has the header 0.
enum { TYPE_BASE_SIZE = 8, TABLE_ALIGNMENT = 8 };

// Fails when the image mentions a symbol that it does not define.
bool program_graph_build(ProgramGraph *graph, const ProgramImage *image, Arena *arena, Failure *failure);

static inline const Definition *graph_definition(const ProgramGraph *graph, const Symbol *symbol) {
    return &graph->definitions[symbol->id];
}

// Whether the function asks to be inlined, and will be.
bool graph_honours_hint(const ProgramGraph *graph, const FunctionNode *node);

typedef VEC(FunctionNode *) NodeList;

// Appends, callers first and depth first, what ordinary calls reach from `root` through the nodes that `accepts` takes.
// `visited` is indexed by node, and is shared between the walks that fill one list.
void graph_walk(FunctionNode *root, bool (*accepts)(const FunctionNode *), bool *visited, Arena *arena, NodeList *list);
