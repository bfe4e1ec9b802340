using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// `length` elements in a row, as in an InlineArray.
public unsafe struct InlineElements<T, TElement> where TElement : IConverter<T>
{
    public static void ToNative(ref T first, byte* native, int length, ref Site site)
    {
        for (nint i = 0; i < length; i++) TElement.ToNative(ref Unsafe.Add(ref first, i), At(native, i), 0, ref site);
    }

    public static void ToManaged(ref T first, byte* native, int length, ref Site site)
    {
        for (nint i = 0; i < length; i++) TElement.ToManaged(ref Unsafe.Add(ref first, i), At(native, i), 0, ref site);
    }

    public static void Free(byte* native, int length, ref Site site)
    {
        for (nint i = 0; i < length; i++) TElement.Free(At(native, i), 0, ref site);
    }

    public static ref T First(Array array) => ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference(array));

    private static byte* At(byte* native, nint index) => native + index * TElement.Size;
}

// ByValArray.
public unsafe struct FixedArray<T, TElement> where TElement : IConverter<T>
{
    public static void ToNative(ref T[]? managed, byte* native, int length, ref Site site)
    {
        if (managed is null)
        {
            NativeMemory.Clear(native, (nuint)length * (nuint)TElement.Size);
            return;
        }
        if (managed.Length < length)
        {
            throw new ArgumentException(
                "Type could not be marshaled because the length of an embedded array instance " +
                "does not match the declared length in the layout.");
        }
        InlineElements<T, TElement>.ToNative(
            ref MemoryMarshal.GetArrayDataReference(managed), native, length, ref site);
    }

    public static void ToManaged(ref T[]? managed, byte* native, int length, ref Site site)
    {
        managed = new T[length];
        InlineElements<T, TElement>.ToManaged(
            ref MemoryMarshal.GetArrayDataReference(managed), native, length, ref site);
    }

    public static void Free(byte* native, int length, ref Site site) =>
        InlineElements<T, TElement>.Free(native, length, ref site);
}

// LPArray. The site counts the native elements.
public unsafe struct ArrayPointer<T, TElement> where TElement : IConverter<T>
{
    public static void AllocateNative(ref Array? managed, void** native, int length, ref Site site)
    {
        site.Count = managed?.Length ?? 0;
        *native = managed is null ? null : NativeMemory.AllocZeroed((nuint)site.Count, (nuint)TElement.Size);
    }

    public static void ToNative(ref Array? managed, byte** native, int length, ref Site site)
    {
        if (managed is not null)
            InlineElements<T, TElement>.ToNative(
                ref InlineElements<T, TElement>.First(managed), *native, site.Count, ref site);
    }

    public static void AllocateManaged(ref Array? managed, byte** native, int length, ref Site site)
    {
        managed = *native == null ? null : new T[length];
        site.Count = length;
    }

    public static void ToManaged(ref Array? managed, byte** native, int length, ref Site site)
    {
        if (managed is not null)
            InlineElements<T, TElement>.ToManaged(
                ref InlineElements<T, TElement>.First(managed), *native, site.Count, ref site);
    }

    public static void Free(byte** native, int length, ref Site site)
    {
        if (*native != null) InlineElements<T, TElement>.Free(*native, site.Count, ref site);
        NativeMemory.Free(*native);
    }
}

public unsafe struct PinnedArray
{
    public static void ToNative(ref Array? managed, void** native, int length, ref Site site) =>
        *native = managed is null ? null : Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(managed));
}

public unsafe struct ArrayTail
{
    public static void ToNative(ref ArrayWithOffset managed, byte** native, int length, ref Site site)
    {
        if (managed.GetArray() is Array array)
            *native = (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(array)) + managed.GetOffset();
    }
}
