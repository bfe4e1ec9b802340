// managed_thread.h: the state behind a System.Threading.Thread, which exists before the thread starts and after it
// ends.
#pragma once
#include <pthread.h>
#include <sys/queue.h>

#include "runtime/abi/calls.h"
#include "runtime/threads/futex.h"

// System.Threading.ThreadState
enum { THREAD_BACKGROUND = 4, THREAD_UNSTARTED = 8, THREAD_STOPPED = 16, THREAD_WAITING = 32 };

// CilcThread.wake
enum { WAKE_SIGNALLED = 1, WAKE_INTERRUPTED = 2 };

typedef struct CilcThread {
    uint32_t wake; // The one word that the thread sleeps on.
    uint32_t state;
    uint32_t id;
    uint32_t references; // One for the Thread object, and one while it runs.
    struct Waitable *ended;
    LIST_HEAD(, Waitable) mutexes; // Those that it owns.
    void (*entry)(void *);
    void *argument;
    pthread_t handle;
    bool has_handle;
    char name[16]; // As much as the kernel keeps.
} CilcThread;

typedef enum { START_SUCCEEDED, START_REPEATED, START_FAILED } StartResult;

// Each gives a reference, to be released.
CilcThread *cilc_thread_create(void);
CilcThread *cilc_thread_retain_current(void);
void cilc_thread_release(CilcThread *thread);

// The entry runs as managed code. A stack size of 0 is the system's default.
StartResult cilc_thread_start(CilcThread *thread, int32_t stack_size, void (*entry)(void *), void *argument);

// Starts a thread of the runtime's own, which never runs managed code and takes no signals.
bool cilc_start_helper(void *(*entry)(void *), void *argument);

int32_t cilc_thread_id(const CilcThread *thread);
int32_t cilc_thread_state(const CilcThread *thread);
void cilc_thread_set_background(CilcThread *thread, bool background);
void cilc_thread_set_name(CilcThread *thread, const char *name);
void cilc_thread_interrupt(CilcThread *thread);

// These give a WaitResult.
int32_t cilc_thread_join(CilcThread *thread, int32_t milliseconds);
int32_t cilc_thread_sleep(int32_t milliseconds);

bool cilc_thread_yield(void);
void cilc_thread_spin(int32_t iterations);
uint64_t cilc_thread_system_id(void);
