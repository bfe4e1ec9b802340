// expansion.h: the rules by which the compiler expands high operations.
#pragma once
#include "compiler/analysis/expand.h"
#include "compiler/import/expansion.h"

// expand_calls.c

IrValue *expand_virtual_target(Expansion *expansion, const IrValue *target);
void check_virtual_target(Expansion *expansion, const IrValue *target);
bool expand_guarded_call(Expansion *expansion, const IrValue *call, const IrValue *target);

// expand_casts.c

IrValue *expand_is_instance(Expansion *expansion, const IrValue *test);
void expand_check_store(Expansion *expansion, const IrValue *check);
