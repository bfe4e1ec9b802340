// main.c: the cilc command.
#include <llvm-c/Core.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/driver.h"
#include "compiler/driver/installation.h"
#include "configuration.h"

// Importing and folding recurse along chains of calls and types. Only the pages that they touch cost memory.
enum { STACK_SIZE = 512 << 20 };

static void *build_thread(void *options) {
    return driver_build(options) ? options : NULL;
}

static bool build_on_large_stack(Options *options) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, build_thread, options);
    pthread_attr_destroy(&attributes);
    if (error)
        return report(ERROR_COMPILATION, "cannot reserve %d MB for the compiler's stack: %s; raise ulimit -v",
                      STACK_SIZE >> 20, strerror(error));
    void *result = NULL;
    pthread_join(thread, &result);
    return result != NULL;
}

static void print_version(void) {
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    printf("cilc %s (.NET %s, LLVM %u.%u.%u)\n", CILC_VERSION, CILC_FRAMEWORK_VERSION, major, minor, patch);
}

static bool print_link_flags(Arena *arena) {
    Installation installation;
    if (!installation_find(&installation, arena)) return false;
    printf("%s -Wl,--gc-sections\n", installation.libraries);
    return true;
}

static bool perform(Options *options, Arena *arena) {
    switch (options->action) {
    case ACTION_COMPILE: return build_on_large_stack(options);
    case ACTION_PRINT_LINK_FLAGS: return print_link_flags(arena);
    case ACTION_VERSION: print_version(); break;
    case ACTION_HELP: fputs(options_help, stdout); break;
    }
    return true;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Options options;
    bool ok = options_parse(&options, argc, argv, &arena) && perform(&options, &arena);
    arena_release(&arena);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
