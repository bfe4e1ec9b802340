// library.c: how a compiled library starts. Loading it does nothing; the first call to an export starts the runtime.
//
// The process belongs to the host, and may hold other such libraries. Each has its own heap, threads and stop signal.
#include "runtime/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/abi/calls.h"
#include "runtime/abi/program.h"
#include "runtime/environment.h"
#include "runtime/fatal.h"
#include "runtime/processor.h"
#include "runtime/threads/thread.h"

// Programs count their real-time signals up from SIGRTMIN, and tools such as Valgrind take the last few.
enum { SIGNALS_LEFT_AT_THE_TOP = 8 };

// The calling thread's stack, once it has been admitted. library_entry.S reads it.
_Thread_local struct {
    uintptr_t low, high;
} cilc_admitted_stack __attribute__((tls_model("initial-exec")));

static bool has_default_action(int signal) {
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

// A signal with no handler that is blocked may be meant for sigwait or signalfd, so it is the second choice.
static int choose_stop_signal(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    int choice = 0;
    for (int signal = SIGRTMAX - SIGNALS_LEFT_AT_THE_TOP; signal >= SIGRTMIN; signal--) {
        if (!has_default_action(signal)) continue;
        if (!sigismember(&blocked, signal)) return signal;
        if (!choice) choice = signal;
    }
    if (!choice) cilc_fatal("A library compiled by cilc needs a real-time signal, and all have handlers.");
    return choice;
}

static const char *folder;

const char *cilc_library_folder(void) {
    return folder;
}

// The loader made the folder absolute, so it does not matter where the host has moved since.
static void find_folder(void) {
    struct link_map *object;
    char origin[PATH_MAX];
    if (dladdr1((void *)&folder, &(Dl_info){0}, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name &&
        dlinfo(object, RTLD_DI_ORIGIN, origin) == 0)
        folder = realpath(origin, NULL);
}

static bool is_broken_by_fork;

// The next call is then not admitted.
static void in_child_of_fork(void) {
    is_broken_by_fork |= !cilc_is_only_thread_ever();
    cilc_admitted_stack.high = 0;
}

static void start(void) {
    uint64_t level = cilc_processor_level();
    if (level < cilc_program.cpu_level)
        cilc_fatal("A library was compiled by cilc for x86-64-v%d processors, and this one is x86-64-v%d.",
                   (int)cilc_program.cpu_level, (int)level);
    cilc_environment();
    find_folder();
    pthread_atfork(NULL, NULL, in_child_of_fork);

    // Libraries share no symbol, so a lock of libc's keeps two from taking the same signal.
    flockfile(stderr);
    if (has_default_action(SIGPIPE)) (void)signal(SIGPIPE, SIG_IGN); // The class library expects EPIPE.
    cilc_runtime_initialize_as_guest(choose_stop_signal());
    funlockfile(stderr);
}

void cilc_admit_caller(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_broken_by_fork)
        cilc_fatal("A library compiled by cilc was called after fork, which left its other threads behind. Start the "
                   "child with exec, or make the first call after the fork.");
    pthread_once(&once, start);
    CilcCallbackFrame frame;
    cilc_enter_managed(&frame);
    cilc_leave_managed(&frame);

    cilc_thread_stack_bounds(&cilc_admitted_stack.low, &cilc_admitted_stack.high);
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < cilc_admitted_stack.low || here >= cilc_admitted_stack.high)
        cilc_fatal("A library compiled by cilc was called on a coroutine's stack or a signal stack, which its "
                   "collector cannot scan. Call it on the thread's own stack.");
}
