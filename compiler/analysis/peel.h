// peel.h: peels the first iteration off small innermost loops that trigger a static constructor.
//
// Later iterations need not test for it, and the test would keep them from being vectorised.
#pragma once
#include "compiler/ir/ir.h"

// Requires a simplified function whose values are used only in their own block, as the importer leaves one from IL.
void peel_loops(IrFunction *function, Arena *arena);
