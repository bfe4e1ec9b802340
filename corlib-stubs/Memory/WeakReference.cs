using System;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(WeakReference<>))]
public static class WeakReferencePatch<T> where T : class
{
    // The handle's lowest bits say whether it tracks resurrection, and whether the target is a COM object.
    private const nint TracksResurrection = 1, Tags = 3;

    // CoreLib leaves this to CoreCLR's collector.
    [Target("Finalize")]
    public static void FreeHandle(WeakReference<T> self)
    {
        nint handle = self._taggedHandle & ~Tags;
        self._taggedHandle &= TracksResurrection;
        if (handle != 0)
            GCHandle.InternalFree(handle);
    }
}
