// rules.h: how the JIT expands high operations, knowing nothing of the rest of the program.
#pragma once
#include "compiler/ir/ir.h"
#include "runtime/abi/object.h"

void jit_expand(IrFunction *function, Arena *arena);

// Throws what a call to the method would, if objects of the table have no implementation of it.
void cilc_jit_check_target(const CilcMethodTable *table, Method *method);
