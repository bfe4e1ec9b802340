using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using ThreadState = System.Threading.ThreadState;

namespace Cilc;

// runtime/threads/park.h. What is not negative is Win32's result, which CoreLib reads itself.
public enum WaitResult
{
    Signalled = 0,
    Interrupted = -1,
    NotOwner = -2,
    TooManyPosts = -3,
    Duplicate = -4,
    InvalidHandle = -5,
}

// runtime/threads/waitable.h
[Flags]
public enum WaitFlags
{
    None = 0,
    ForAll = 1,
    Uninterruptibly = 2,
    InFront = 4,
}

// runtime/threads/managed_thread.h
public enum StartResult
{
    Succeeded,
    Repeated,
    Failed,
}

// The functions of runtime/threads.
[StackTraceHidden]
public static unsafe class Threads
{
    // Throws if the result is a failure.
    public static int Check(WaitResult result) => result >= 0 ? (int)result : throw Failure(result);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Exception Failure(WaitResult result) => result switch
    {
        WaitResult.Interrupted => new ThreadInterruptedException(),
        WaitResult.NotOwner => new ApplicationException(SR.Arg_SynchronizationLockException),
        WaitResult.TooManyPosts => new InvalidOperationException(SR.Threading_WaitHandleTooManyPosts),
        WaitResult.Duplicate => new DuplicateWaitObjectException(),
        _ => new ArgumentException(SR.Argument_InvalidHandle),
    };

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_current_thread_id();

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_has_sufficient_stack();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_process_barrier();

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_identity_hash(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_existing_identity_hash(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_thread_create();

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_thread_retain_current();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_thread_release(nint thread);

    [DllImport(Intrinsics.Runtime)]
    public static extern StartResult cilc_thread_start(
        nint thread, int stackSize, delegate*<nint, void> entry, nint data);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_thread_id(nint thread);

    [DllImport(Intrinsics.Runtime)]
    public static extern ThreadState cilc_thread_state(nint thread);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_thread_set_background(nint thread, bool background);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_thread_set_name(nint thread, byte* name);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_thread_interrupt(nint thread);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_thread_join(nint thread, int milliseconds);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_thread_sleep(int milliseconds);

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_thread_yield();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_thread_spin(int iterations);

    [DllImport(Intrinsics.Runtime)]
    public static extern ulong cilc_thread_system_id();

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_monitor_enter(object target, int milliseconds);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_monitor_exit(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_monitor_is_entered(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_monitor_wait(object target, int milliseconds);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_monitor_pulse(object target, bool all);

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_monitor_contention_count();

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_event_create(bool manualReset, bool signalled);

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_semaphore_create(int count, int maximum);

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_mutex_create(bool owned);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_waitable_close(nint waitable);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_waitable_signal(nint waitable, int count, int* previous);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_event_reset(nint waitable);

    [DllImport(Intrinsics.Runtime)]
    public static extern WaitResult cilc_wait(nint* waitables, int count, int milliseconds, WaitFlags flags);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_lend_socket_watch();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_begin_idling();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_end_idling();

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_borrow_socket_watch();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_return_socket_watch();

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_poll_sockets(nint port, void* events, int capacity);
}
