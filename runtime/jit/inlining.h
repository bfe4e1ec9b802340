// inlining.h: puts small callees in place of their calls, where no stack trace could tell.
#pragma once
#include "compiler/import/expansion.h"

// An ExpansionRules.inlined_call. The caller holds the loader's lock.
bool jit_inline_call(Expansion *expansion, const IrValue *call);
