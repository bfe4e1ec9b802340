using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.StubHelpers;

namespace Cilc.Native;

// Converts a T to and from the native value at an address. compiler/import/native_conversion.c chooses a converter, and
// native_stub.c calls its methods by name. This interface is for those that can be an array's element.
public unsafe interface IConverter<T>
{
    static virtual int Size => sizeof(nint);

    static abstract void ToNative(ref T managed, byte* native, int length, ref Site site);

    static abstract void ToManaged(ref T managed, byte* native, int length, ref Site site);

    // Frees what the native value owns. It may be all zeros.
    static virtual void Free(byte* native, int length, ref Site site) { }
}

// What one parameter remembers during a call. The fields of a struct share their parameter's, and use only Handles.
public struct Site
{
    public object? Held, Spare;
    public HeldHandle? Handles;
    public nint Original;
    public int Count;
}

public unsafe struct Copy<T> : IConverter<T>
{
    public static int Size => Unsafe.SizeOf<T>();

    public static void ToNative(ref T managed, byte* native, int length, ref Site site) =>
        Unsafe.WriteUnaligned(native, managed);

    public static void ToManaged(ref T managed, byte* native, int length, ref Site site) =>
        managed = Unsafe.ReadUnaligned<T>(native);
}

public unsafe struct IntBoolean : IConverter<bool>
{
    public static int Size => sizeof(int);

    public static void ToNative(ref bool managed, byte* native, int length, ref Site site) =>
        *(int*)native = managed ? 1 : 0;

    public static void ToManaged(ref bool managed, byte* native, int length, ref Site site) =>
        managed = *(int*)native != 0;
}

public unsafe struct ByteBoolean : IConverter<bool>
{
    public static int Size => sizeof(byte);

    public static void ToNative(ref bool managed, byte* native, int length, ref Site site) =>
        *native = managed ? (byte)1 : (byte)0;

    public static void ToManaged(ref bool managed, byte* native, int length, ref Site site) => managed = *native != 0;
}

// The first byte of the character's UTF-8.
public unsafe struct NarrowCharacter : IConverter<char>
{
    public static int Size => sizeof(byte);

    public static void ToNative(ref char managed, byte* native, int length, ref Site site) =>
        *native = char.IsAscii(managed) ? (byte)managed : AnsiCharMarshaler.ConvertToNative(managed, false, false);

    public static void ToManaged(ref char managed, byte* native, int length, ref Site site) =>
        managed = char.IsAscii((char)*native) ? (char)*native : '\uFFFD';
}

public unsafe struct AutomationDate : IConverter<DateTime>
{
    public static void ToNative(ref DateTime managed, byte* native, int length, ref Site site) =>
        *(double*)native = managed.ToOADate();

    public static void ToManaged(ref DateTime managed, byte* native, int length, ref Site site) =>
        managed = DateTime.FromOADate(*(double*)native);
}

public unsafe struct Currency : IConverter<decimal>
{
    public static void ToNative(ref decimal managed, byte* native, int length, ref Site site) =>
        *(long*)native = decimal.ToOACurrency(managed);

    public static void ToManaged(ref decimal managed, byte* native, int length, ref Site site) =>
        managed = decimal.FromOACurrency(*(long*)native);
}

// LPStruct, for Guid and decimal.
public unsafe struct ValuePointer<T> where T : unmanaged
{
    public static void ToNative(ref T managed, T** native, int length, ref Site site)
    {
        *native = (T*)NativeMemory.Alloc((nuint)sizeof(T));
        **native = managed;
    }

    public static void ToManaged(ref T managed, T** native, int length, ref Site site) => managed = **native;

    public static void Free(T** native, int length, ref Site site) => NativeMemory.Free(*native);
}

public unsafe struct FunctionPointer<T> where T : Delegate
{
    public static void ToNative(ref T? managed, nint* native, int length, ref Site site) =>
        *native = managed is null ? 0 : Marshal.GetFunctionPointerForDelegate(managed);

    public static void ToManaged(ref T? managed, nint* native, int length, ref Site site) =>
        managed = *native == 0 ? null : (T)NativeType.Of<T>().DelegateFor(*native);
}

// The site holds the ICustomMarshaler.
public unsafe struct Custom<T> where T : class
{
    public static void ToNative(ref T? managed, nint* native, int length, ref Site site) =>
        MngdRefCustomMarshaler.ConvertContentsToNative(Marshaler(ref site), managed, native);

    public static void ToManaged(ref T? managed, nint* native, int length, ref Site site) =>
        managed = *native == 0 ? null : (T?)Marshaler(ref site).MarshalNativeToManaged(*native);

    public static void Discard(ref T? managed, nint* native, int length, ref Site site) =>
        MngdRefCustomMarshaler.ClearManaged(Marshaler(ref site), managed, native);

    public static void Free(nint* native, int length, ref Site site) =>
        MngdRefCustomMarshaler.ClearNative(Marshaler(ref site), ref site.Spare, native);

    private static ICustomMarshaler Marshaler(ref Site site) => Unsafe.As<ICustomMarshaler>(site.Held!);
}
