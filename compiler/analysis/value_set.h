// value_set.h: the few constants that an integer or pointer can be, or else "any".
#pragma once
#include "compiler/ir/ir.h"

enum { VALUE_SET_CAPACITY = 8 };

// A zeroed one is empty.
typedef struct {
    bool is_any;
    uint8_t count;
    int32_t items[VALUE_SET_CAPACITY];
} ValueSet;

#define ANY_VALUE ((ValueSet){.is_any = true})

ValueSet value_set_of(int64_t constant);

// True if the set has grown.
bool value_set_join(ValueSet *set, ValueSet more);

bool value_set_may_be_zero(ValueSet set);
bool value_set_may_be_nonzero(ValueSet set);
ValueSet value_set_narrow(IrType memory_type, ValueSet set);

// The results of an instruction that computes, given those of its first three operands. "Any" for the other kinds.
ValueSet value_set_compute(const IrValue *instruction, const ValueSet *operands);
