// pad.h: a call's landing pad and clauses, from the table that LLVM writes for the Itanium C++ ABI (the LSDA).
#pragma once
#include "runtime/abi/calls.h"

typedef struct {
    uintptr_t code;         // 0 if the call has no pad.
    const uint8_t *actions; // The clauses still to be read, innermost first, or NULL.
    const uint8_t *clauses; // The end of the type table, which selectors index backwards.
    uint8_t clause_encoding;
    bool cleans_up; // A finally or fault block has to run.
} CilcPad;

CilcPad cilc_find_pad(const uint8_t *table, uintptr_t function, uintptr_t return_address);

// Takes the next clause off a copy of the pad, and gives its selector. 0 when none is left.
int32_t cilc_next_clause(CilcPad *pad, const CilcClause **clause);
