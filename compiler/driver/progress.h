// progress.h: one line on a terminal that says what a long build is doing. Standard error has one such line, so this
// is global; it stays empty in a pipe, and for a build that ends soon.
#pragma once
#include <stdint.h>

void progress_start(void);
void progress_set_phase(const char *name);

// How far the phase has come. Any thread may say.
void progress_set_percent(uint32_t percent);

// Clears the line and keeps it clear, so that something else can be printed. Calls nest.
void progress_pause(void);
void progress_resume(void);

// Prints to standard error, above the line.
void progress_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Clears the line for good, from the handler of a fatal signal. A thread that would print after that waits for the end,
// because its failure is only the signal's doing.
void progress_abandon(void);
