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
#include "runtime/threads/mutator.h"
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
               "from null. cilc did not check this address, so this cannot be caught.\n";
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

static void install(void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

void cilc_faults_initialize(void) {
    install(on_fault);
}

static struct sigaction host_segv, host_bus;

// Does what the kernel would have done with the host's action.
static void pass_to_host(int signal, siginfo_t *info, ucontext_t *context) {
    struct sigaction *host = signal == SIGSEGV ? &host_segv : &host_bus, action = *host;
    bool was_sent = info->si_code <= 0;
    if (action.sa_handler == SIG_IGN && was_sent) return;
    if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL) {
        sigaction(signal, &action, NULL); // A real fault comes again on return.
        if (was_sent) (void)raise(signal);
        return;
    }
    if (action.sa_flags & SA_RESETHAND) host->sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, signal);
    sigorset(&action.sa_mask, &action.sa_mask, &context->uc_sigmask);
    pthread_sigmask(SIG_SETMASK, &action.sa_mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal, info, context);
    else
        action.sa_handler(signal);
}

static void on_fault_as_guest(int signal, siginfo_t *info, void *context) {
    if (info->si_code > 0 && cilc_mutator.block && cilc_mutator.stopped_at == 0)
        on_fault(signal, info, context);
    else
        pass_to_host(signal, info, context);
}

void cilc_faults_initialize_as_guest(void) {
    sigaction(SIGSEGV, NULL, &host_segv);
    sigaction(SIGBUS, NULL, &host_bus);
    install(on_fault_as_guest);
}
