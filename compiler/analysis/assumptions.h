// assumptions.h: which instructions can run, given only the code that has been reached so far.
//
// The analysis starts from the best case, and gives each assumption up when reached code contradicts it:
//   - a static keeps its first value, until something takes its address other than to load from it
//   - a parameter is one of the constants that direct calls pass, until the function is reached in any other way
//   - a type test fails, until a class that passes it is constructed
//   - an enum's element type is that of some enum with a table
//   - in the framework, nothing equals one of its own plain types, until that has a table
// Whatever relied on the assumption is then visited again. What stays dead to the end is removed.
#pragma once
#include "compiler/evaluate/evaluator.h"

typedef struct Assumptions Assumptions;

typedef struct {
    Arena *arena;
    SymbolTable *symbols;
    Evaluator *evaluator;
    void *context;
    void (*visit)(void *context, const IrValue *instruction); // Once for each, when it is found to be live.
    void (*revisit)(void *context, const Symbol *function);   // Asks for another assumptions_scan, later.
    bool is_open; // Code that is made at run time may contradict anything, so nothing is assumed.
} AssumptionsClient;

Assumptions *assumptions_create(const AssumptionsClient *client);
void assumptions_scan(Assumptions *assumptions, IrFunction *function);

// A function may be called with anything, or a static written.
void assumptions_expose(Assumptions *assumptions, const Symbol *symbol);
void assumptions_admit_instance(Assumptions *assumptions, Type *tested);
void assumptions_admit_table(Assumptions *assumptions, Type *type);

// Once nothing more is reached, removes the code that is still dead.
void assumptions_apply(Assumptions *assumptions);
bool assumptions_is_exposed(const Assumptions *assumptions, const Symbol *symbol);
bool assumptions_saw_exposure(const Assumptions *assumptions, const Symbol *symbol); // In the code that was reached.
