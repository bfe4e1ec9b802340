// report.h: the stack as .NET lists it after a fatal error: no lines, and a recursion's frames only once.
//
// Both write to standard error, and are safe in a signal handler.
#pragma once
#include <ucontext.h>

// From the caller up.
void cilc_report_stack(void);

// From the instruction that a signal interrupted. If the stack is corrupt, reading it may fault.
void cilc_report_interrupted_stack(const ucontext_t *context);
