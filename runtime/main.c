// main.c: the entry point of a compiled program.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/abi/program.h"
#include "runtime/environment.h"
#include "runtime/processor.h"
#include "runtime/threads/thread.h"

int main(int argc, char **argv) {
    uint64_t level = cilc_processor_level();
    if (level < cilc_program.cpu_level) {
        (void)fprintf(stderr, "%s: this program was compiled for x86-64-v%d processors, and this one is x86-64-v%d.\n",
                      argc > 0 ? argv[0] : "error", (int)cilc_program.cpu_level, (int)level);
        return EXIT_FAILURE;
    }

    // The class library expects a write to a closed pipe to fail with EPIPE.
    (void)signal(SIGPIPE, SIG_IGN);
    cilc_environment();
    cilc_runtime_initialize();
    return cilc_program.run_main(argc, argv);
}
