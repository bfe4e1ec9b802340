// literals.h: the strings that the program's code names, with which String.Intern's pool starts.
#pragma once
#include "runtime/abi/object.h"

// The compiler emits this list, which ends with NULL, for programs that call cilc_string_literal.
extern CilcString *const cilc_string_literals[] __attribute__((visibility("hidden")));

// NULL just after the last one.
CilcString *cilc_string_literal(int32_t index);
