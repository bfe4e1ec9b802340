using System.Runtime.InteropServices;
using System.Threading;
using Cilc.Native;

namespace Cilc.Patches;

[Patch(typeof(ComWrappers))]
public static unsafe class ComWrappersPatch
{
    public static void GetIUnknownImplInternal(out nint queryInterface, out nint addRef, out nint release) =>
        ComObjects.GetUnknown(out queryInterface, out addRef, out release);

    public static delegate* unmanaged[MemberFunction]<nint, uint> GetUntrackedAddRefRelease() =>
        (delegate* unmanaged[MemberFunction]<nint, uint>)ComObjects.Uncounted;

    public static nint CreateDefaultIReferenceTrackerTargetVftbl() => ComObjects.NewTrackerTarget();

    public static nint GetTaggedImplCurrentVersion() => ComObjects.Tag;
}

[Patch(typeof(ComWrappers.ManagedObjectWrapperHolder))]
public static unsafe class ManagedObjectWrapperHolderPatch
{
    [Target(".cctor")]
    public static void Initialize() { }

    public static nint AllocateRefCountedHandle(ComWrappers.ManagedObjectWrapperHolder holder) =>
        Collector.cilc_handle_create_counted(holder, &holder._wrapper->RefCount);
}

[Patch(typeof(TrackerObjectManager))]
public static class TrackerObjectManagerPatch
{
    private static nint s_manager;

    public static bool HasReferenceTrackerManagerInternal() => Volatile.Read(ref s_manager) != 0;

    public static bool TryRegisterReferenceTrackerManager(nint manager) =>
        Interlocked.CompareExchange(ref s_manager, manager, 0) == 0;

    // The collector does not walk a tracker's references.
    public static void RegisterGCCallbacks() { }
}
