using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Native;

public unsafe struct Struct<T> : IConverter<T>
{
    public static int Size => Layouts.Size<T>();

    public static void ToNative(ref T managed, byte* native, int length, ref Site site) =>
        Layouts.ToNative<T>(ref Unsafe.As<T, byte>(ref managed), native, ref site);

    public static void ToManaged(ref T managed, byte* native, int length, ref Site site) =>
        Layouts.ToManaged<T>(ref Unsafe.As<T, byte>(ref managed), native, ref site);

    public static void Free(byte* native, int length, ref Site site) => Layouts.Free<T>(native, ref site);
}

// A field whose type is a class with a layout.
public unsafe struct InlineObject<T> where T : class
{
    public static void ToNative(ref T? managed, byte* native, int length, ref Site site)
    {
        if (managed is null)
            NativeMemory.Clear(native, (nuint)Layouts.Size<T>());
        else
            Layouts.ToNative<T>(ref managed.GetRawData(), native, ref site);
    }

    public static void ToManaged(ref T? managed, byte* native, int length, ref Site site)
    {
        managed = Layouts.Allocate<T>();
        Layouts.ToManaged<T>(ref managed.GetRawData(), native, ref site);
    }

    public static void Free(byte* native, int length, ref Site site) => Layouts.Free<T>(native, ref site);
}

// A parameter of such a class. An object of a derived class has its own layout, which the site holds.
public unsafe struct ObjectPointer<T> where T : class
{
    public static void AllocateNative(ref T? managed, void** native, int length, ref Site site)
    {
        site.Held = managed is null ? null : NativeType.Of(managed);
        *native = managed is null ? null : NativeMemory.AllocZeroed((nuint)TypeAt(ref site).CheckedSize);
    }

    public static void ToNative(ref T? managed, byte** native, int length, ref Site site)
    {
        if (managed is not null) TypeAt(ref site).ToNative(ref managed.GetRawData(), *native, ref site);
    }

    public static void AllocateManaged(ref T? managed, void** native, int length, ref Site site)
    {
        site.Held = null;
        managed = *native == null ? null : Layouts.Allocate<T>();
    }

    public static void ToManaged(ref T? managed, byte** native, int length, ref Site site)
    {
        if (managed is not null) TypeAt(ref site).ToManaged(ref managed.GetRawData(), *native, ref site);
    }

    public static void Free(byte** native, int length, ref Site site)
    {
        if (*native != null) TypeAt(ref site).Free(*native, ref site);
        NativeMemory.Free(*native);
    }

    private static NativeType TypeAt(ref Site site) => Unsafe.As<NativeType?>(site.Held) ?? NativeType.Of<T>();
}

public unsafe struct PinnedObject
{
    public static void ToNative(ref object? managed, void** native, int length, ref Site site) =>
        *native = managed is null ? null : Unsafe.AsPointer(ref managed.GetRawData());
}
