// peel.h: peels the first iteration off small innermost loops that index arrays or spans.
//
// The null checks, row loads and length loads of later iterations are then redundant, and the bounds checks that remain
// are countable exits, which LLVM can vectorise around with exceptions still exact.
#pragma once
#include "compiler/ir/ir.h"

// Requires a simplified function whose values are used only in their own block, as the importer leaves one from IL.
void peel_loops(IrFunction *function, Arena *arena);
