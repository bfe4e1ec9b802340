// faults.c: reporting stack overflows and bad memory accesses, on the thread's signal stack.
#include "runtime/threads/faults.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

#include "runtime/fatal.h"
#include "runtime/threads/thread.h"

// Frames are probed page by page, so an overflow touches memory close to the stack pointer.
enum { PROBE_REACH = 64 << 10 };

// There is no address when it was the frame of another signal that did not fit.
static bool is_overflow(intptr_t address, intptr_t stack_pointer) {
    uintptr_t low, high;
    cilc_thread_stack_bounds(&low, &high);
    return labs((address != 0 ? address : (intptr_t)low) - stack_pointer) < PROBE_REACH;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
    if (signal == SIGSEGV && is_overflow((intptr_t)info->si_addr, registers[REG_RSP])) cilc_fatal("Stack overflow.");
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
