#include "metadata/support/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(Failure *failure, FailureKind kind, const char *format, ...) {
    if (failure->kind != FAILURE_NONE) return false;
    failure->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    return false;
}
