// expansion.h: what the files that expand one function share.
#pragma once
#include "compiler/analysis/expand.h"
#include "compiler/ir/builder.h"

typedef struct {
    const Expander *expander;
    IrBuilder builder;
    IrValue **replacements; // By the id of an original value.
    IrSlot ***result_slots; // By the id of a call that has become several: where its results are.
    uint32_t original_count;
    Arena scratch;
} Expansion;

// expand.c

IrValue *table_symbol(Expansion *expansion, IrType as, Type *type);
IrValue *load_constant(IrBuilder *builder, IrType type, IrValue *base, size_t offset);
IrValue *call_external(Expansion *expansion, const char *name, IrType result, uint32_t flags, uint32_t count,
                       IrValue *const *arguments);

// Starts a block that runs only if the condition holds. end_if goes on after it.
IrBlock *begin_if(IrBuilder *builder, IrValue *condition);
void end_if(IrBuilder *builder, IrBlock *after);

// expand_calls.c

IrValue *expand_virtual_target(Expansion *expansion, const IrValue *target);
void check_virtual_target(Expansion *expansion, const IrValue *target);

// Emits a call through a virtual or delegate target as tests and direct calls. False when none is worth making.
bool expand_guarded_call(Expansion *expansion, const IrValue *call, const IrValue *target);

// expand_casts.c

IrValue *expand_is_instance(Expansion *expansion, const IrValue *test);
void expand_check_store(Expansion *expansion, const IrValue *check);
