using System;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(WeakReference<>))]
public static class WeakReferencePatch<T> where T : class
{
    // The handle's lowest bit says whether it tracks resurrection.
    private const nint TracksResurrection = 1;

    // CoreLib leaves this to CoreCLR's collector.
    [Target("Finalize")]
    public static void FreeHandle(WeakReference<T> self)
    {
        nint handle = self._taggedHandle & ~TracksResurrection;
        self._taggedHandle &= TracksResurrection;
        if (handle != 0)
            GCHandle.InternalFree(handle);
    }
}

// No target is a COM object.
[Patch(typeof(ComAwareWeakReference.ComInfo))]
public static class ComInfoPatch
{
    public static ComAwareWeakReference.ComInfo FromObject(object target) => null;
}
