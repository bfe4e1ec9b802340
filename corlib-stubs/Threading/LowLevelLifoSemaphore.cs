using System;
using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace Cilc.Patches;

[Patch(typeof(LowLevelLifoSemaphore))]
public static unsafe class LowLevelLifoSemaphorePatch
{
    // The thread pool never closes its semaphore.
    public static int WaitNative(SafeWaitHandle handle, int timeoutMs)
    {
        nint semaphore = handle.DangerousGetHandle();
        WaitResult result = Threads.cilc_wait(&semaphore, 1, timeoutMs, WaitFlags.InFront | WaitFlags.Uninterruptibly);
        GC.KeepAlive(handle);
        return (int)result;
    }
}
