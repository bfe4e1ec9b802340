using System;
using System.Runtime.InteropServices;
using System.Threading;
using static System.Runtime.InteropServices.ComWrappers;

namespace Cilc.Native;

// The interfaces that the runtime gives to each object that ComWrappers exposes: IUnknown, IReferenceTrackerTarget, and
// the tag by which CoreLib knows its own wrappers.
public static unsafe class ComObjects
{
    private const int Ok = 0, NoInterface = unchecked((int)0x80004002), NullPointer = unchecked((int)0x80004003),
        Failed = unchecked((int)0x80004005), ObjectIsGone = unchecked((int)0x80131544);

    // A wrapper's RefCount has COM's count in 31 bits, then a mark for when the object is dead, then a tracker's count.
    private const int TrackerShift = 32;
    private const ulong ComCount = 0x7FFFFFFF;

    private struct TrackerTargetTable
    {
        public nint QueryInterface, AddRef, Release;
        public delegate* unmanaged<ComInterfaceDispatch*, uint> AddRefFromTracker, ReleaseFromTracker;
        public delegate* unmanaged<ComInterfaceDispatch*, int> Peg, Unpeg;
    }

    public static nint Tag => (nint)(delegate* unmanaged<void*, nint, int>)&IsCurrentVersion;

    public static nint Uncounted => (nint)(delegate* unmanaged<nint, uint>)&CountNothing;

    public static void GetUnknown(out nint queryInterface, out nint addRef, out nint release)
    {
        queryInterface = (nint)(delegate* unmanaged<ComInterfaceDispatch*, Guid*, nint*, int>)&QueryInterface;
        addRef = (nint)(delegate* unmanaged<ComInterfaceDispatch*, uint>)&AddRef;
        release = (nint)(delegate* unmanaged<ComInterfaceDispatch*, uint>)&Release;
    }

    public static nint NewTrackerTarget()
    {
        var table = (TrackerTargetTable*)NativeMemory.Alloc((nuint)sizeof(TrackerTargetTable));
        GetUnknown(out table->QueryInterface, out table->AddRef, out table->Release);
        table->AddRefFromTracker = &AddRefFromTracker;
        table->ReleaseFromTracker = &ReleaseFromTracker;
        table->Peg = table->Unpeg = &StayPegged;
        return (nint)table;
    }

    private static ManagedObjectWrapper* WrapperOf(ComInterfaceDispatch* self) =>
        ComInterfaceDispatch.ToManagedObjectWrapper(self);

    [UnmanagedCallersOnly]
    private static int QueryInterface(ComInterfaceDispatch* self, Guid* id, nint* result)
    {
        if (result == null) return NullPointer;
        *result = 0;
        ManagedObjectWrapper* wrapper = WrapperOf(self);
        if (wrapper->Holder is not { } holder) return ObjectIsGone;

        *result = wrapper->AsRuntimeDefined(in *id);
        if (*result == 0)
        {
            CustomQueryInterfaceResult answer = Ask(holder.WrappedObject, *id, out *result);
            if (answer == CustomQueryInterfaceResult.Handled) return Ok;
            *result = answer == CustomQueryInterfaceResult.Failed ? 0 : wrapper->AsUserDefined(in *id);
        }
        if (*result == 0) return NoInterface;
        wrapper->AddRef();
        GC.KeepAlive(holder);
        return Ok;
    }

    private static CustomQueryInterfaceResult Ask(object target, Guid id, out nint result)
    {
        result = 0;
        try
        {
            if (target is ICustomQueryInterface custom) return custom.GetInterface(ref id, out result);
        }
        catch
        {
            // As on .NET, the object's table of interfaces answers instead.
        }
        return CustomQueryInterfaceResult.NotHandled;
    }

    [UnmanagedCallersOnly]
    private static uint AddRef(ComInterfaceDispatch* self) => WrapperOf(self)->AddRef();

    [UnmanagedCallersOnly]
    private static uint Release(ComInterfaceDispatch* self)
    {
        ref ulong counts = ref WrapperOf(self)->RefCount;
        return (counts & ComCount) == 0 ? uint.MaxValue : (uint)(Interlocked.Decrement(ref counts) & ComCount);
    }

    [UnmanagedCallersOnly]
    private static uint AddRefFromTracker(ComInterfaceDispatch* self) => ChangeTrackerCount(self, 1);

    [UnmanagedCallersOnly]
    private static uint ReleaseFromTracker(ComInterfaceDispatch* self) =>
        WrapperOf(self)->RefCount >> TrackerShift == 0 ? uint.MaxValue : ChangeTrackerCount(self, -1);

    private static uint ChangeTrackerCount(ComInterfaceDispatch* self, long change) =>
        (uint)(Interlocked.Add(ref WrapperOf(self)->RefCount, (ulong)(change << TrackerShift)) >> TrackerShift);

    // Pegs matter only while the collector walks a tracker's references. It never does, because native code may need a
    // lock that a stopped thread holds.
    [UnmanagedCallersOnly]
    private static int StayPegged(ComInterfaceDispatch* self) => Ok;

    [UnmanagedCallersOnly]
    private static int IsCurrentVersion(void* self, nint version) => version == Tag ? Ok : Failed;

    [UnmanagedCallersOnly]
    private static uint CountNothing(nint self) => 1;
}
