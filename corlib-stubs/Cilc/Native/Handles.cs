using System;
using System.Runtime.InteropServices;
using System.StubHelpers;

namespace Cilc.Native;

// The site holds the argument while its count is raised. The object for a handle that comes back is made before the
// call, so that nothing can fail between the two.
public unsafe struct SafeHandleArgument<T> where T : SafeHandle
{
    public static void Prepare(ref T managed, nint* native, int length, ref Site site)
    {
        T fresh = Layouts.Construct<T>() ?? throw Stubs.NoConstructor();
        site.Spare = fresh;
        *native = fresh.handle;
    }

    public static void ToNative(ref T managed, nint* native, int length, ref Site site)
    {
        T handle = managed;
        bool added = false;
        *native = site.Original = StubHelpers.SafeHandleAddRef(handle, ref added);
        site.Held = handle;
    }

    public static void ToManaged(ref T managed, nint* native, int length, ref Site site)
    {
        if (site.Held is not null && *native == site.Original) return;
        managed = (T)site.Spare!;
        managed.handle = *native;
    }

    public static void Free(nint* native, int length, ref Site site) => ((T?)site.Held)?.DangerousRelease();
}

public unsafe struct CriticalHandleArgument<T> where T : CriticalHandle
{
    public static void Prepare(ref T managed, nint* native, int length, ref Site site)
    {
        T fresh = Layouts.Construct<T>() ?? throw Stubs.NoConstructor();
        site.Spare = fresh;
        *native = fresh.handle;
    }

    public static void ToNative(ref T managed, nint* native, int length, ref Site site)
    {
        *native = site.Original = managed.handle;
        site.Held = managed;
    }

    public static void ToManaged(ref T managed, nint* native, int length, ref Site site)
    {
        if (site.Held is not null && *native == site.Original) return;
        managed = (T)site.Spare!;
        managed.handle = *native;
    }
}

// A SafeHandle in a field, whose count stays raised until the call ends.
public sealed class HeldHandle(SafeHandle handle, HeldHandle? next)
{
    public readonly SafeHandle Handle = handle;
    public readonly HeldHandle? Next = next;
}

public unsafe struct SafeHandleField
{
    public static void ToNative(ref SafeHandle managed, byte* native, int length, ref Site site)
    {
        var held = new HeldHandle(managed, site.Handles);
        bool added = false;
        *(nint*)native = StubHelpers.SafeHandleAddRef(held.Handle, ref added);
        site.Handles = held;
    }

    public static void ToManaged(ref SafeHandle? managed, byte* native, int length, ref Site site)
    {
        if (managed is null || managed.handle != *(nint*)native)
            throw new NotSupportedException("SafeHandle fields cannot be created from an unmanaged handle.");
    }
}

public unsafe struct CriticalHandleField
{
    public static void ToNative(ref CriticalHandle managed, byte* native, int length, ref Site site) =>
        *(nint*)native = managed.handle;

    public static void ToManaged(ref CriticalHandle? managed, byte* native, int length, ref Site site)
    {
        if (managed is null || managed.handle != *(nint*)native)
            throw new NotSupportedException("CriticalHandle fields cannot be created from an unmanaged handle.");
    }
}

public unsafe struct HandleReference
{
    public static void ToNative(ref HandleRef managed, nint* native, int length, ref Site site) =>
        *native = managed.Handle;
}
