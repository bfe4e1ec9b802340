#include "runtime/environment.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/fatal.h"

static char **snapshot;

// setenv changes the list, but never frees or overwrites a string.
static void take_snapshot(void) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    snapshot = (char **)calloc(count + 1, sizeof *snapshot);
    if (!snapshot) cilc_fatal("Out of memory.");
    for (size_t i = 0; i < count; i++) snapshot[i] = environ[i];
}

char *const *cilc_environment(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_snapshot);
    return snapshot;
}

const char *cilc_environment_value(const char *name) {
    size_t length = strlen(name);
    if (length == 0 || strchr(name, '=')) return NULL;
    for (char *const *entry = cilc_environment(); *entry; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') return *entry + length + 1;
    }
    return NULL;
}
