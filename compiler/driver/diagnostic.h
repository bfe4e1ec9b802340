// diagnostic.h: errors and warnings for the user, one line each in the form that MSBuild and editors recognise.
#pragma once
#include <stdbool.h>

// The numbers are stable; docs/usage.md lists them.
typedef enum {
    ERROR_UNREADABLE_FILE = 1,
    ERROR_NATIVE_FILE = 2,
    ERROR_NO_ENTRY_POINT = 3,
    ERROR_REFERENCE_ASSEMBLY = 4,
    ERROR_BAD_IMAGE = 5,
    ERROR_MISSING_DEPENDENCY = 6,
    ERROR_NEWER_FRAMEWORK = 7,
    ERROR_OTHER_FRAMEWORK = 8,
    ERROR_BAD_JSON = 9,
    ERROR_USAGE = 10,
    ERROR_OUTPUT = 11,
    ERROR_INSTALLATION = 12,
    ERROR_COMPILATION = 13,
    ERROR_LINK = 14,
    ERROR_BAD_PROFILE = 15,
    ERROR_SDK = 16,
    ERROR_EXPORT = 17,
    ERROR_SYSROOT = 18,
    ERROR_ARCHITECTURE = 19,
    ERROR_NO_MATCH = 20,
    WARNING_NO_LINES = 21,
    WARNING_MAY_NEED_JIT = 30,
    WARNING_NO_ASSEMBLY = 31,
    WARNING_NO_PINVOKE = 32,
} ErrorCode;

// The message names the cause, then the mend after a semicolon. Always false, for `return report(...)`.
bool report(ErrorCode code, const char *format, ...) __attribute__((format(printf, 2, 3)));

// As report, but the build goes on, and --no-warn can silence it.
void report_warning(ErrorCode code, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Takes a code as it is printed, or reports that it is none.
bool warning_silence(const char *name);
