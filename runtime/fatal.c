#include "runtime/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void cilc_write_error(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

void cilc_fatal(const char *format, ...) {
    char message[1024] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    size_t length = strlen(message);
    message[length] = '\n';
    (void)!write(STDERR_FILENO, message, length + 1);
    abort();
}
