// evaluation.h: the state of one static constructor's run, and what this folder's files share.
//
// Memory is a set of cells that have no addresses. A pointer is a cell and an offset, also while it is held as an
// integer, so whatever would depend on a real address is noticed.
#pragma once
#include <setjmp.h>

#include "compiler/evaluate/evaluator.h"
#include "metadata/support/map.h"

struct Evaluator {
    Arena arena;
    Importer *importer; // Its own, which evaluates nothing, so no function is needed while it is being imported.
    TypeSystem *types;
    SymbolTable *symbols;
    Map outcomes; // By type.
    Map contents; // By symbol.
    uint32_t nesting;
    bool leaves_source; // Static constructors that a debugger can step through wait for run time.
};

// An object, a static, a stack slot, or whatever else a symbol names.
typedef struct Cell {
    const Symbol *symbol; // NULL for a slot, and for a new object until it is kept.
    Type *class;          // Of an object.
    bool is_own;          // This run may read and write all of it.
    bool is_permanent;    // Readonly fields lead to it from a readonly static.
    uint32_t size;
    uint8_t *bytes;        // NULL until a symbol's cell is first used. An object's header is not here.
    struct Cell **targets; // For each 8 bytes: the cell that they are an offset into, or NULL.
} Cell;

// Without a cell, a number, held as IR_CONSTANT holds it. A header is the cell of its method table.
typedef struct {
    Cell *cell;
    int64_t bits;
} Value;

typedef struct {
    Evaluator *evaluator;
    Type *type;
    Arena scratch;
    Map cells; // By symbol.
    uint64_t steps, allocated;
    uint32_t depth;
    const Symbol *function; // The one that is running.
    const char *obstacle;
    jmp_buf escape;
} Evaluation;

static inline Value number(int64_t bits) {
    return (Value){.bits = bits};
}

static inline Value value_plus(Value value, int64_t bytes) {
    return (Value){value.cell, (int64_t)((uint64_t)value.bits + (uint64_t)bytes)};
}

// evaluator.c

// The reason completes "it ...".
_Noreturn void give_up(Evaluation *evaluation, const char *reason);
void spend_steps(Evaluation *evaluation, uint64_t steps);

// Gives up unless the type's static constructor is this one, does nothing, or can be evaluated too.
void require_initialized(Evaluation *evaluation, Type *type);

// memory.c

void *allocate_scratch(Evaluation *evaluation, uint64_t size);
Value new_slot(Evaluation *evaluation, uint64_t size);
Value new_object(Evaluation *evaluation, Value table);
Value new_array(Evaluation *evaluation, Value table, int64_t length);
Value address_of_symbol(Evaluation *evaluation, const Symbol *symbol, int64_t addend);
Value address_of_table(Evaluation *evaluation, Type *type);
Type *type_of_table(Evaluation *evaluation, Value table);
Type *class_of(Evaluation *evaluation, Value object);

// Gives the cell its zeroed bytes.
void make_room(Evaluation *evaluation, Cell *cell, uint64_t size);

Value memory_load(Evaluation *evaluation, IrType type, Value address);
void memory_store(Evaluation *evaluation, IrType type, Value address, Value value);
void memory_copy(Evaluation *evaluation, Value destination, Value source, uint64_t size);
void memory_fill(Evaluation *evaluation, Value destination, uint8_t byte, uint64_t size);

// The number that memory of this type holds.
int64_t read_bits(const uint8_t *bytes, IrType type);

// symbols.c

// Fills in the cell of a symbol, as far as that is known before the program runs.
void load_symbol(Evaluation *evaluation, Cell *cell);

// Whether these bytes of a symbol's cell are known, and stay the same for as long as the program runs.
bool is_immutable(const Cell *cell, uint32_t offset, uint32_t size);
bool is_immutable_in_object(Type *class, uint32_t offset, uint32_t size);

// arithmetic.c

// Gives up on an address.
int64_t as_number(Evaluation *evaluation, Value value);
bool are_equal(Evaluation *evaluation, Value left, Value right);

// An operation that touches no memory. Gives up on one that it does not know.
Value compute(Evaluation *evaluation, const IrValue *instruction, const Value *operands);

// interpret.c

void interpret(Evaluation *evaluation, const Symbol *code, const Value *arguments, uint32_t count, Value *results);

// runtime_calls.c

Value call_runtime_model(Evaluation *evaluation, const Symbol *function, const Value *arguments, uint32_t count);

// results.c

// Turns the statics, and the objects that they lead to, into the evaluator's contents.
void keep_results(Evaluation *evaluation);
