// print.h: IR as text, for people.
#pragma once
#include <stdio.h>

#include "compiler/ir/ir.h"

void ir_print(FILE *out, const IrFunction *function);
