using System;
using System.Runtime.InteropServices;
using System.Text.Unicode;
using System.Threading;
using static Cilc.Threads;

namespace Cilc.Patches;

[Patch(typeof(Thread))]
public static unsafe class ThreadPatch
{
    // With its terminator, as much of a name as the kernel keeps.
    private const int SystemNameSize = 16;

    // A spin is one pause instruction, which takes about as long as .NET's normalized one.
    private const int SpinsPerIteration = 7;

    public static void Initialize(Thread self) => Bind(self, cilc_thread_create());

    private static void Bind(Thread thread, nint native)
    {
        thread._DONT_USE_InternalThread = native;
        thread._managedThreadId = cilc_thread_id(native);
        thread._priority = (int)ThreadPriority.Normal;
    }

    // For a thread that was not started from a Thread object. Every constructor wants something to run.
    public static Thread InitializeCurrentThread()
    {
        var thread = new Thread(RunNothing) { _startHelper = null };
        InternalFinalize(thread);
        Bind(thread, cilc_thread_retain_current());
        if (Collector.cilc_is_finalizer_thread())
            (thread._name, thread._priority) = (".NET Finalizer", (int)ThreadPriority.Highest);
        return Thread.t_currentThread = thread;
    }

    private static void RunNothing() { }

    public static void InternalFinalize(Thread self)
    {
        nint native = self._DONT_USE_InternalThread;
        self._DONT_USE_InternalThread = 0;
        if (native != 0)
            cilc_thread_release(native);
    }

    public static void StartCore(Thread self)
    {
        nint handle = GCHandle.InternalAlloc(self, GCHandleType.Normal);
        StartResult result = cilc_thread_start(Native(self), self._startHelper?._maxStackSize ?? 0, &Run, handle);
        if (result == StartResult.Succeeded)
            return;
        GCHandle.InternalFree(handle);
        throw result == StartResult.Repeated
            ? new ThreadStateException("Thread is running or terminated; it cannot restart.")
            : new OutOfMemoryException();
    }

    private static void Run(nint handle)
    {
        Thread thread = Thread.t_currentThread = (Thread)GCHandle.InternalGet(handle);
        GCHandle.InternalFree(handle);
        thread.StartCallback();
        thread._isDead = true;
    }

    private static nint Native(Thread thread) => thread.GetNativeHandle()._ptr;

    public static bool Join(Thread self, int millisecondsTimeout)
    {
        if (millisecondsTimeout < Timeout.Infinite)
            throw new ArgumentOutOfRangeException(
                nameof(millisecondsTimeout), SR.ArgumentOutOfRange_NeedNonNegOrNegative1);
        ThreadState state = self.ThreadState;
        if ((state & ThreadState.Unstarted) != 0)
            throw new ThreadStateException("Thread has not been started.");
        bool ended = (state & ThreadState.Stopped) != 0
            || Check(cilc_thread_join(Native(self), millisecondsTimeout)) == 0;
        GC.KeepAlive(self);
        return ended;
    }

    public static void Interrupt(ThreadHandle t) => cilc_thread_interrupt(t._ptr);

    public static int GetThreadState(ThreadHandle t) => (int)cilc_thread_state(t._ptr);

    public static Interop.BOOL GetIsBackground(ThreadHandle t) =>
        (cilc_thread_state(t._ptr) & ThreadState.Background) != 0 ? Interop.BOOL.TRUE : Interop.BOOL.FALSE;

    public static void SetIsBackground(ThreadHandle t, Interop.BOOL value) =>
        cilc_thread_set_background(t._ptr, value != Interop.BOOL.FALSE);

    // Linux's ordinary scheduling policy has one priority, so it is only remembered.
    [Target("set_Priority")]
    public static void SetPriority(Thread self, ThreadPriority value)
    {
        if (value is < ThreadPriority.Lowest or > ThreadPriority.Highest)
            throw new ArgumentOutOfRangeException(nameof(value), SR.Argument_InvalidFlag);
        if (self._isDead)
            throw new ThreadStateException(SR.ThreadState_Dead_Priority);
        self._priority = (int)value;
        self._mayNeedResetForThreadPool = true;
    }

    public static void InformThreadNameChange(ThreadHandle t, string name, int len)
    {
        byte* text = stackalloc byte[SystemNameSize];
        Utf8.FromUtf16(name, new Span<byte>(text, SystemNameSize - 1), out _, out int size);
        text[size] = 0;
        cilc_thread_set_name(t._ptr, text);
    }

    public static void SleepInternal(int millisecondsTimeout) => Check(cilc_thread_sleep(millisecondsTimeout));

    public static void SpinWait(int iterations) => cilc_thread_spin(iterations);

    [Target("get_OptimalMaxSpinWaitsPerSpinIteration")]
    public static int OptimalMaxSpinWaitsPerSpinIteration() => SpinsPerIteration;

    public static bool Yield() => cilc_thread_yield();

    public static ulong GetCurrentOSThreadId() => cilc_thread_system_id();

    // Threads are stopped by signal.
    public static void PollGC() { }
}
