using System;
using System.Runtime;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(DependentHandle))]
public static class DependentHandlePatch
{
    private const int DependentOffset = 8;

    public static nint InternalAlloc(object target, object dependent) =>
        Collector.cilc_handle_create(Collector.DependentHandle, target, target is null ? null : dependent);

    public static nint InternalAllocWithGCTransition(object target, object dependent) =>
        InternalAlloc(target, dependent);

    public static bool InternalFree(nint dependentHandle)
    {
        Collector.cilc_handle_free(dependentHandle);
        return true;
    }

    public static void InternalFreeWithGCTransition(nint dependentHandle) => InternalFree(dependentHandle);

    public static object InternalGetDependent(nint dependentHandle)
    {
        InternalGetTargetAndDependent(dependentHandle, out object dependent);
        return dependent;
    }

    // Holding the target keeps the dependent from being cleared between the two reads.
    public static object InternalGetTargetAndDependent(nint dependentHandle, out object dependent)
    {
        object target = GCHandle.InternalGet(dependentHandle);
        dependent = target is null ? null : GCHandle.InternalGet(dependentHandle + DependentOffset);
        GC.KeepAlive(target);
        return target;
    }

    public static void InternalSetDependent(nint dependentHandle, object dependent) =>
        Collector.cilc_handle_store(dependentHandle + DependentOffset, dependent);

    public static void InternalSetTargetToNull(nint dependentHandle) =>
        Collector.cilc_handle_store(dependentHandle, null);
}
