#include "compiler/driver/diagnostic.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/progress.h"
#include "metadata/support/arena.h"

enum { CODE_LIMIT = 10000 };
static bool is_silenced[CODE_LIMIT];

__attribute__((format(printf, 3, 0))) static void print(const char *severity, ErrorCode code, const char *format,
                                                        va_list arguments) {
    Arena arena = {0};
    char *message = arena_vprintf(&arena, format, arguments);

    // Paths and names from a damaged image can hold line breaks and terminal escapes.
    for (char *c = message; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
    progress_print("cilc : %s CILC%04d: %s\n", severity, (int)code, message);
    arena_release(&arena);
}

bool report(ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print("error", code, format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(ErrorCode code, const char *format, ...) {
    if (is_silenced[code]) return;
    va_list arguments;
    va_start(arguments, format);
    print("warning", code, format, arguments);
    va_end(arguments);
}

bool warning_silence(const char *name) {
    const char *digits = strncasecmp(name, "CILC", 4) == 0 ? name + 4 : "";
    if (strlen(digits) != 4 || strspn(digits, "0123456789") != 4)
        return report(ERROR_USAGE,
                      "'%s' is not the code of a warning; give --no-warn the CILC and four digits that it shows", name);
    is_silenced[strtoul(digits, NULL, 10)] = true;
    return true;
}
