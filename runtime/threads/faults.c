// faults.c: reporting stack overflows and bad memory accesses, on the thread's signal stack.
#include "runtime/threads/faults.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

#include "runtime/fatal.h"

// Frames are probed page by page, so an overflow touches memory close to the stack pointer.
enum { PROBE_REACH = 64 << 10 };

static void on_fault(int signal, siginfo_t *info, void *context) {
    const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
    if (signal == SIGSEGV && labs((intptr_t)info->si_addr - (intptr_t)registers[REG_RSP]) < PROBE_REACH) {
        cilc_fatal("Stack overflow.");
    }
    cilc_fatal("Fatal error. System.AccessViolationException: Attempted to read or write protected memory. This is "
               "often an indication that other memory is corrupt.\n   at instruction %p, address %p",
               (void *)registers[REG_RIP], info->si_addr);
}

void cilc_faults_initialize(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
