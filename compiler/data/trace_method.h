// trace_method.h: what a stack trace shows of a function.
#pragma once
#include "compiler/ir/ir.h"

typedef struct {
    const char *name, *signature, *assembly, *file; // Each may be NULL.
    uint32_t flags, token;
} TraceMethod;

// With no file, since that goes by the statement. The text lives as long as the type system, or a dynamic method's
// body.
TraceMethod trace_method_of(const IrFunction *function);
