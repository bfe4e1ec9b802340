#include "compiler/driver/progress.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TICK_MS = 200, SILENT_TICKS = 5 };

static struct {
    pthread_mutex_t lock; // Held to draw, and to change `pauses`.
    int pauses;
    atomic_bool is_shown, is_stopped, is_abandoned;
    const char *_Atomic phase;
    _Atomic uint32_t percent; // Shown once it is above 0.
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void put(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0) line.is_stopped = true;
}

static void erase(void) {
    if (atomic_exchange(&line.is_shown, false)) put("\r\33[K");
}

// A job in the background would write over its shell's prompt.
static bool is_in_foreground(void) {
    return tcgetpgrp(STDERR_FILENO) == getpgrp();
}

static void draw(unsigned seconds) {
    char share[16] = "", status[80], text[96];
    uint32_t percent = line.percent;
    if (percent) snprintf(share, sizeof share, " %u%%", percent);
    snprintf(status, sizeof status, "cilc: %s%s (%u s)", line.phase, share, seconds);

    // A line that wraps could not be erased.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    snprintf(text, sizeof text, "\r%.*s\33[K", window.ws_col ? window.ws_col - 1 : (int)sizeof status, status);
    line.is_shown = true;
    put(text);
}

static void *tick(void *unused) {
    for (unsigned ticks = 0; !line.is_stopped; ticks++) {
        pthread_mutex_lock(&line.lock);
        if (ticks >= SILENT_TICKS && !line.pauses && !line.is_stopped && is_in_foreground())
            draw(ticks * TICK_MS / 1000);
        pthread_mutex_unlock(&line.lock);
        usleep(TICK_MS * 1000);
    }
    return unused;
}

void progress_start(void) {
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || !terminal || strcmp(terminal, "dumb") == 0) return;
    progress_set_phase("start");
    pthread_t thread;
    if (pthread_create(&thread, NULL, tick, NULL) == 0) pthread_detach(thread);
}

void progress_set_phase(const char *name) {
    line.percent = 0;
    line.phase = name;
}

void progress_set_percent(uint32_t percent) {
    line.percent = percent;
}

static void add_pauses(int count) {
    while (line.is_abandoned) pause();
    pthread_mutex_lock(&line.lock);
    line.pauses += count;
    erase();
    pthread_mutex_unlock(&line.lock);
}

void progress_pause(void) {
    add_pauses(1);
}

void progress_resume(void) {
    add_pauses(-1);
}

void progress_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    progress_pause();
    vfprintf(stderr, format, arguments);
    progress_resume();
    va_end(arguments);
}

void progress_abandon(void) {
    line.is_stopped = line.is_abandoned = true;
    erase();
}
