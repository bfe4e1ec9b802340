using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace Cilc.Patches;

[Patch(typeof(Mutex))]
public static unsafe class MutexPatch
{
    public static SafeWaitHandle CreateMutex(
        bool initialOwner, string name, bool currentUserOnly, byte* systemCallErrors, uint systemCallErrorsBufferSize)
    {
        if (name is null or "") return Kernel32ThreadingPatch.Created(Threads.cilc_mutex_create(initialOwner));
        *systemCallErrors = 0;
        return NamedMutexes.Open(name, currentUserOnly, mayCreate: true, initialOwner);
    }

    public static SafeWaitHandle OpenMutex(
        string name, bool currentUserOnly, byte* systemCallErrors, uint systemCallErrorsBufferSize)
    {
        *systemCallErrors = 0;
        return NamedMutexes.Open(name, currentUserOnly, mayCreate: false, ownIfNew: false);
    }
}
