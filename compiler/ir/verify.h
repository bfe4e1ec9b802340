// verify.h: checks what ir.h and operations.def promise about a function, and what back ends rely on.
#pragma once
#include "compiler/ir/ir.h"

// A broken rule is our own bug, whatever the input was: this prints the rule and the function, and aborts. Expects a
// function that has been through ir_simplify.
void ir_verify(const IrFunction *function);
