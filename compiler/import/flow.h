// flow.h: the import of a method's IL: its blocks, variables, clauses and evaluation stack.
//
// Blocks are imported once each, in reverse postorder, from what all their imported predecessors agree on. A back edge
// that contradicts that, or that needs a wider stack slot, leaves a hint and starts the import again.
#pragma once
#include "compiler/import/import.h"

enum { MAX_TRACKED_VARIABLES = 96, UNTRACKED = UINT32_MAX };

// What a variable or stack entry holds at some point.
typedef struct {
    IrValue *value; // Only a leaf survives the end of a block. May be NULL.
    Knowledge known;
} Fact;

typedef struct {
    Type *type;
    bool is_pinned;
    bool is_exposed; // Its address is taken, or a filter uses it.
    bool is_shared;  // A filter uses it, so it lives in the filter frame.
    bool is_fixed;   // An argument that never changes: it needs no memory.
    uint32_t stores; // In the IL. An argument's own value counts.
    uint32_t last_store;
    uint32_t fact;       // Its index among the facts, or UNTRACKED.
    IrAddress home;      // Made on first use.
    IrValue *last_value; // That was stored, if it is tracked.
} Variable;

typedef struct {
    Type *struct_type; // NULL for a scalar.
    IrAddress home;
    Fact fact;
} StackSlot;

typedef struct Block {
    uint32_t start, order;
    bool is_loop_header, is_imported;
    IrBlock *ir; // NULL until control reaches it.
    uint32_t depth;
    StackSlot *stack;
    Fact *facts;
    const Initialized *initialized;
} Block;

typedef struct {
    const IlClause *il;
    IrRegion *region; // NULL until a block of the try is imported.
    IrSlot *caught;   // A catch's exception, or a finally's flight.
    IrSlot *continuation;
    IrBlock *end;                 // Where endfinally goes.
    VEC(IrBlock *) continuations; // The last is added at the end, for an exception.
} Clause;

struct Flow {
    IlBody body;
    uint32_t entry; // The offset where the function starts: 0, or a filter's.
    Variable *variables;
    uint32_t argument_count, variable_count, fact_count;
    Item *arguments;
    uint32_t frame_size, frame_alignment; // Of the filter frame; 0 without filters.
    IrValue *frame;
    Clause *clauses;
    IrSlot *statement_slot;

    Block **block_at; // By offset.
    VEC(Block *) ordered;
    uint32_t next_order; // No block before this one is waiting.
    Map *hints;
    bool must_restart, has_loop;
    bool exposes_frame; // The IL takes the address of a variable, or has a localloc.

    Item *stack;
    uint32_t depth;
    Fact *facts;
};

// blocks.c

// Checks that the IL decodes and that every edge lands on an instruction, and notes how variables are used.
void find_blocks(Import *import);
IlInstruction decode(Import *import, uint32_t offset);

// flow.c

void push(Import *import, Item item);
Item pop(Import *import);

// The top entries, first pushed first, after `spare` free ones.
Item *pop_many(Import *import, uint32_t count, uint32_t spare);

// Passes the current stack and facts to the block at an offset. The caller then branches to the result.
IrBlock *flow_to(Import *import, uint32_t offset);

// variables.c

void declare_variables(Import *import);
void note_variable_use(Import *import, const IlInstruction *instruction, bool in_filter);
void place_variables(Import *import);
void initialize_variables(Import *import);
Variable *variable_at(Import *import, const IlInstruction *instruction);
Item load_variable(Import *import, Variable *variable);
void store_variable(Import *import, Variable *variable, Item item);
Item address_of_variable(Import *import, Variable *variable);
void forget_variables_stored_from(Import *import, uint32_t offset);

// clauses.c

// The innermost region around an offset. It starts the handlers that control has not yet been able to reach.
const IrRegion *region_at(Import *import, uint32_t offset);
void start_handlers(Import *import);
bool is_in_handler(Import *import, uint32_t offset); // Or in a filter.

// Refuses a branch, or a fall into the next block, that crosses the bounds of a handler or a filter as it may not.
void check_edge(Import *import, const IlInstruction *source, uint32_t target);

void finish_clauses(Import *import);
void import_leave(Import *import, const IlInstruction *instruction);
void import_endfinally(Import *import, const IlInstruction *instruction);
void import_rethrow(Import *import, const IlInstruction *instruction);
void link_filter_frame(Import *import);
void unlink_filter_frame(Import *import);

// debugging.c

bool is_made_for_stepping(const Import *import);
void mark_statement(Import *import);     // Before each instruction of the IL.
void describe_variables(Import *import); // At the end of the entry block.

// instructions.c

void import_instruction(Import *import, const IlInstruction *instruction);
