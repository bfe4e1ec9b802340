// sites.h: what is counted in a function's unexpanded IR, and how a profile names it.
#pragma once
#include "compiler/ir/ir.h"

// The first count is of entries. Each branch and switch follows, in the order of the blocks, with one for each target.
typedef struct {
    uint32_t count_count, site_count;
    uint64_t checksum; // Of the control flow, and of what each site calls.
} FunctionShape;

FunctionShape shape_of_function(const IrFunction *function, Arena *scratch);

static inline bool is_counted_choice(const IrValue *value) {
    return value->op == IR_BRANCH || value->op == IR_SWITCH;
}

static inline bool is_counted_call(const IrValue *value) {
    return value->op == IR_CALL &&
           (value->operands[0]->op == IR_VIRTUAL_TARGET || value->operands[0]->op == IR_DELEGATE_TARGET);
}

// The symbol's name in ASCII: metadata need not be valid UTF-8, but JSON must.
const char *name_in_profile(const Symbol *symbol, Arena *arena);
