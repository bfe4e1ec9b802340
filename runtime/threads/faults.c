// faults.c: reporting stack overflows and bad memory accesses, on the thread's signal stack.
#include "runtime/threads/faults.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/exceptions/report.h"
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

// .NET takes an access below this address for one through null.
enum { NULL_REACH = 64 << 10 };

static const char *describe_fault(int signal, const siginfo_t *info, const ucontext_t *context) {
    bool has_address = signal == SIGSEGV && (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR);
    if (signal == SIGSEGV && is_overflow((intptr_t)info->si_addr, context->uc_mcontext.gregs[REG_RSP]))
        return "Stack overflow.\n";
    if (has_address && (uintptr_t)info->si_addr < NULL_REACH)
        return "Fatal error.\nSystem.NullReferenceException: Attempted to read or write memory at an address computed "
               "from null. cilc does not check such addresses, so this cannot be caught.\n";
    return "Fatal error.\nSystem.AccessViolationException: Attempted to read or write protected memory. This is often "
           "an indication that other memory is corrupt.\n";
}

// The first thread to fault reports, and others wait for the end. A fault while reporting cuts the report short.
static void on_fault(int signal, siginfo_t *info, void *context) {
    static _Atomic pid_t reporter;
    pid_t self = gettid(), first = 0;
    if (atomic_compare_exchange_strong(&reporter, &first, self)) {
        cilc_write_error(describe_fault(signal, info, context));
        cilc_report_interrupted_stack(context);
    }
    while (first && first != self) pause();
    abort();
}

void cilc_faults_initialize(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
