// fatal.h: ending the process when the runtime cannot go on.
#pragma once

// Writes the message and a newline to standard error, then aborts. It takes no lock and allocates nothing, so it is
// safe while other threads are stopped.
_Noreturn void cilc_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Unbuffered, and safe in a signal handler.
void cilc_write_error(const char *text);
