using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static Cilc.Threads;

namespace Cilc.Patches;

[Patch(typeof(Interop.Kernel32))]
public static unsafe class Kernel32ThreadingPatch
{
    private const uint ManualReset = 1, InitiallySet = 2;
    private const int InvalidHandleError = 6;

    public static SafeWaitHandle CreateEventEx(
        nint lpSecurityAttributes, string name, uint flags, uint desiredAccess) =>
        Created(cilc_event_create((flags & ManualReset) != 0, (flags & InitiallySet) != 0));

    public static SafeWaitHandle CreateSemaphoreEx(
        nint lpSecurityAttributes, int initialCount, int maximumCount, string name, uint flags, uint desiredAccess) =>
        Created(cilc_semaphore_create(initialCount, maximumCount));

    // CoreLib tells a new object from an existing one by the last error.
    internal static SafeWaitHandle Created(nint waitable)
    {
        Marshal.SetLastPInvokeError(0);
        return new SafeWaitHandle(waitable, ownsHandle: true);
    }

    public static bool CloseHandle(nint handle)
    {
        if (NamedMutexes.Exist && NamedMutexes.Has(handle))
            NamedMutexes.Close(handle);
        else
            cilc_waitable_close(handle);
        return true;
    }

    public static bool SetEvent(SafeWaitHandle handle) => Signal(handle, 1, null);

    public static bool ReleaseMutex(SafeWaitHandle handle) => Signal(handle, 1, null);

    public static bool ReleaseSemaphore(SafeWaitHandle handle, int releaseCount, out int previousCount)
    {
        int previous = 0;
        bool released = Signal(handle, releaseCount, &previous);
        previousCount = previous;
        return released;
    }

    public static bool ResetEvent(SafeWaitHandle handle) => Finish(handle, cilc_event_reset(Borrow(handle)));

    private static bool Signal(SafeWaitHandle handle, int count, int* previous) =>
        Finish(handle, Signal(Borrow(handle), count, previous));

    internal static WaitResult Signal(nint handle, int count, int* previous) =>
        NamedMutexes.Exist && NamedMutexes.Has(handle)
            ? NamedMutexes.Release(handle)
            : cilc_waitable_signal(handle, count, previous);

    private static nint Borrow(SafeWaitHandle handle)
    {
        bool borrowed = false;
        handle.DangerousAddRef(ref borrowed);
        return handle.DangerousGetHandle();
    }

    private static bool Finish(SafeWaitHandle handle, WaitResult result)
    {
        handle.DangerousRelease();
        if (result == WaitResult.InvalidHandle)
            Marshal.SetLastPInvokeError(InvalidHandleError);
        return result == WaitResult.Signalled;
    }
}
