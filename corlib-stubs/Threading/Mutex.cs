using System;
using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace Cilc.Patches;

[Patch(typeof(Mutex))]
public static unsafe class MutexPatch
{
    public static SafeWaitHandle CreateMutex(
        bool initialOwner, string name, bool currentUserOnly, byte* systemCallErrors, uint systemCallErrorsBufferSize)
    {
        if (!string.IsNullOrEmpty(name))
            throw Named();
        return Kernel32ThreadingPatch.Created(Threads.cilc_mutex_create(initialOwner));
    }

    public static SafeWaitHandle OpenMutex(
        string name, bool currentUserOnly, byte* systemCallErrors, uint systemCallErrorsBufferSize) => throw Named();

    private static Exception Named() => new PlatformNotSupportedException("cilc does not support a Mutex with a name.");
}
