using System;
using System.Threading;
using static Cilc.Threads;

namespace Cilc.Patches;

[Patch(typeof(WaitHandle))]
public static unsafe class WaitHandlePatch
{
    private const int MostHandles = 64;

    public static int WaitOneCore(nint waitHandle, int millisecondsTimeout, bool useTrivialWaits)
    {
        if (NamedMutexes.Exist && NamedMutexes.Has(waitHandle))
            return Check(NamedMutexes.Wait(waitHandle, millisecondsTimeout));
        WaitFlags flags = useTrivialWaits ? WaitFlags.Uninterruptibly : WaitFlags.None;
        return Check(cilc_wait(&waitHandle, 1, millisecondsTimeout, flags));
    }

    public static int WaitMultipleIgnoringSyncContextCore(
        ReadOnlySpan<nint> waitHandles, bool waitAll, int millisecondsTimeout)
    {
        // SynchronizationContext.WaitHelper passes on whatever it is given.
        if (waitHandles.IsEmpty)
            throw new ArgumentException(SR.Argument_EmptyWaithandleArray, nameof(waitHandles));
        if (waitHandles.Length > MostHandles)
            throw new NotSupportedException(SR.NotSupported_MaxWaitHandles);
        foreach (nint handle in waitHandles)
        {
            if (!NamedMutexes.Exist || !NamedMutexes.Has(handle)) continue;
            if (waitHandles.Length == 1) return WaitOneCore(handle, millisecondsTimeout, useTrivialWaits: false);
            throw new PlatformNotSupportedException("Wait operations on multiple wait handles including a named " +
                "synchronization primitive are not supported on this platform.");
        }

        WaitFlags flags = waitAll ? WaitFlags.ForAll : WaitFlags.None;
        fixed (nint* handles = waitHandles)
            return Check(cilc_wait(handles, waitHandles.Length, millisecondsTimeout, flags));
    }

    public static int SignalAndWaitCore(nint waitHandleToSignal, nint waitHandleToWaitOn, int millisecondsTimeout)
    {
        Check(Kernel32ThreadingPatch.Signal(waitHandleToSignal, 1, null));
        return WaitOneCore(waitHandleToWaitOn, millisecondsTimeout, useTrivialWaits: false);
    }
}
