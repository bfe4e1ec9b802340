// expansion.h: replaces a function's high operations with loads, tests and calls. Those whose best form depends on what
// is known of the program are left to rules, of which the compiler and the JIT each have a set.
#pragma once
#include "compiler/import/importer.h"
#include "compiler/ir/builder.h"

typedef struct Expansion Expansion;

typedef struct {
    IrValue *(*virtual_target)(Expansion *expansion, const IrValue *target);
    void (*check_virtual_target)(Expansion *expansion, const IrValue *target);
    IrValue *(*is_instance)(Expansion *expansion, const IrValue *test);
    void (*check_store)(Expansion *expansion, const IrValue *check);

    // Emits a call through a virtual or delegate target as tests and direct calls. False, or NULL, when none is worth
    // making.
    bool (*guarded_call)(Expansion *expansion, const IrValue *call, const IrValue *target);

    // Emits the body of a direct call's callee. False, or NULL, when the call stays.
    bool (*inlined_call)(Expansion *expansion, const IrValue *call);
} ExpansionRules;

struct Expansion {
    const ExpansionRules *rules;
    const struct Expander *expander; // For the compiler's rules.
    Importer *importer;
    SymbolTable *symbols;
    IrBuilder builder;

    IrValue **replacements; // By the id of an original value.
    IrSlot ***result_slots; // By the id of a call that was replaced: where its results are.
    uint32_t original_count;
    Arena scratch;
};

// The caller fills in the first group of members, with the builder's arena and function.
void expansion_run(Expansion *expansion);

IrValue *table_symbol(Expansion *expansion, IrType as, Type *type);
IrValue *load_constant(IrBuilder *builder, IrType type, IrValue *base, size_t offset);
IrValue *call_external(Expansion *expansion, const char *name, IrType result, uint32_t flags, uint32_t count,
                       IrValue *const *arguments);

// For a call that is replaced: where what replaces it must leave the results.
IrSlot **new_result_slots(Expansion *expansion, const IrValue *call);

// Starts a block that runs only if the condition holds. end_if goes on after it.
IrBlock *begin_if(IrBuilder *builder, IrValue *condition);
void end_if(IrBuilder *builder, IrBlock *after);

// The code in a slot of the object's vtable or, for NO_SLOT, under a key of its dispatch map.
IrValue *load_virtual_code(Expansion *expansion, IrValue *object, int32_t slot, uint64_t key);

// An IR_IS_INSTANCE, from a test that wants an object.
typedef IrValue *ObjectTest(Expansion *expansion, IrValue *object, Type *target);
IrValue *test_unless_null(Expansion *expansion, const IrValue *test, ObjectTest *test_object);

// An IR_CHECK_STORE, as a call that an array of exactly the type `usual` skips. That may be NULL.
void check_store_unless(Expansion *expansion, const IrValue *check, Type *usual);
