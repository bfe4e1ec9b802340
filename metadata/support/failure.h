// failure.h: why something could not be read, loaded or compiled. The libraries report; their callers print or throw.
#pragma once
#include <stdbool.h>

// Each kind is the exception that .NET raises for it. corlib-stubs/Cilc/Throw.cs has the same numbers.
typedef enum {
    FAILURE_NONE,
    FAILURE_BAD_IMAGE,
    FAILURE_FILE_NOT_FOUND,
    FAILURE_TYPE_LOAD,
    FAILURE_MISSING_METHOD,
    FAILURE_MISSING_FIELD,
    FAILURE_INVALID_PROGRAM,
    FAILURE_ENTRY_POINT_NOT_FOUND,
    FAILURE_AMBIGUOUS_IMPLEMENTATION,
    FAILURE_INVALID_OPERATION,
    FAILURE_NOT_SUPPORTED, // What cilc cannot do: PlatformNotSupportedException.
} FailureKind;

typedef struct {
    FailureKind kind;
    char message[1020];
} Failure;

// Keeps the first cause only. Always false, for `return fail(...)`.
bool fail(Failure *failure, FailureKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
