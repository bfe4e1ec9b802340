// main.c: the cilc command.
#include <pthread.h>
#include <stdlib.h>

#include "compiler/driver/commands.h"
#include "compiler/driver/diagnostic.h"

// Importing and folding recurse along chains of calls and types. Only the pages that they touch cost memory.
enum { STACK_SIZE = 512 << 20 };

typedef struct {
    int argc;
    char **argv;
    bool ok;
} Invocation;

static void *command_thread(void *argument) {
    Invocation *invocation = argument;
    Arena arena = {0};
    invocation->ok = commands_run(invocation->argc, invocation->argv, &arena);
    arena_release(&arena);
    return NULL;
}

static bool run_on_large_stack(Invocation *invocation) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, command_thread, invocation);
    pthread_attr_destroy(&attributes);
    if (error)
        return report(ERROR_COMPILATION, "cannot reserve %d MB for the compiler's stack: %s; raise ulimit -v",
                      STACK_SIZE >> 20, strerror(error));
    pthread_join(thread, NULL);
    return invocation->ok;
}

int main(int argc, char **argv) {
    Invocation invocation = {argc, argv, false};
    return run_on_large_stack(&invocation) ? EXIT_SUCCESS : EXIT_FAILURE;
}
