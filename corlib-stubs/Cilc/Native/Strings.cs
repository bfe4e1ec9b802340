using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.StubHelpers;
using System.Text;

namespace Cilc.Native;

// On Linux, "ANSI" is UTF-8.
public unsafe struct Utf8String : IConverter<string?>
{
    public static void ToNative(ref string? managed, byte* native, int length, ref Site site) =>
        *(nint*)native = Marshal.StringToCoTaskMemUTF8(managed);

    public static void ToManaged(ref string? managed, byte* native, int length, ref Site site) =>
        managed = CText.Decode(*(byte**)native);

    public static void Free(byte* native, int length, ref Site site) => NativeMemory.Free(*(void**)native);
}

// A short string goes into the room that follows the pointer, on the stub's stack.
public unsafe struct Utf8Argument
{
    private const int Room = 256, MaxBytesPerChar = 3;

    public static void ToNative(ref string? managed, byte** native, int length, ref Site site)
    {
        if (managed is not { } text) return;
        int size = text.Length < Room / MaxBytesPerChar ? Room : checked(Encoding.UTF8.GetByteCount(text) + 1);
        *native = size <= Room ? (byte*)(native + 1) : (byte*)NativeMemory.Alloc((nuint)size);
        (*native)[Encoding.UTF8.GetBytes(text, new Span<byte>(*native, size))] = 0;
    }

    public static void Free(byte** native, int length, ref Site site)
    {
        if (*native != (byte*)(native + 1)) NativeMemory.Free(*native);
    }
}

public unsafe struct Utf16String : IConverter<string?>
{
    public static void ToNative(ref string? managed, byte* native, int length, ref Site site) =>
        *(nint*)native = Marshal.StringToCoTaskMemUni(managed);

    public static void ToManaged(ref string? managed, byte* native, int length, ref Site site) =>
        managed = Marshal.PtrToStringUni(*(nint*)native);

    public static void Free(byte* native, int length, ref Site site) => NativeMemory.Free(*(void**)native);
}

// A stub pins the objects that it is given.
public unsafe struct PinnedString
{
    public static void ToNative(ref string? managed, void** native, int length, ref Site site) =>
        *native = managed is null ? null : Unsafe.AsPointer(ref managed.GetRawStringData());
}

// BSTR.
public unsafe struct BasicString : IConverter<string?>
{
    public static void ToNative(ref string? managed, byte* native, int length, ref Site site) =>
        *(nint*)native = BSTRMarshaler.ConvertToNative(managed, 0);

    public static void ToManaged(ref string? managed, byte* native, int length, ref Site site) =>
        managed = BSTRMarshaler.ConvertToManaged(*(nint*)native);

    public static void Free(byte* native, int length, ref Site site) => Marshal.FreeBSTR(*(nint*)native);
}

public unsafe struct NarrowBasicString : IConverter<string?>
{
    public static void ToNative(ref string? managed, byte* native, int length, ref Site site) =>
        *(nint*)native = AnsiBSTRMarshaler.ConvertToNative(0, managed);

    public static void ToManaged(ref string? managed, byte* native, int length, ref Site site) =>
        managed = AnsiBSTRMarshaler.ConvertToManaged(*(nint*)native);

    public static void Free(byte* native, int length, ref Site site) => Marshal.FreeBSTR(*(nint*)native);
}

public unsafe struct FixedUtf8
{
    public static void ToNative(ref string? managed, nint native, int length, ref Site site) =>
        CSTRMarshaler.ConvertFixedToNative(0, managed, native, length);

    public static void ToManaged(ref string? managed, nint native, int length, ref Site site) =>
        managed = CSTRMarshaler.ConvertFixedToManaged(native, length);
}

public unsafe struct FixedUtf16
{
    public static void ToNative(ref string? managed, nint native, int length, ref Site site) =>
        FixedWSTRMarshaler.ConvertToNative(managed, native, length);

    public static void ToManaged(ref string? managed, nint native, int length, ref Site site) =>
        managed = FixedWSTRMarshaler.ConvertToManaged(native, length);
}

// A StringBuilder's buffer holds its capacity and a terminator, and one more in case native code writes none.
public unsafe struct Utf8Buffer
{
    public static void AllocateNative(ref StringBuilder? managed, byte** native, int length, ref Site site)
    {
        if (managed is null) return;
        *native = (byte*)NativeMemory.AllocZeroed((nuint)managed.Capacity + 2, (nuint)Marshal.SystemMaxDBCSCharSize);
    }

    public static void ToNative(ref StringBuilder? managed, nint* native, int length, ref Site site) =>
        UTF8BufferMarshaler.ConvertToNative(managed, *native, 0);

    public static void AllocateManaged(ref StringBuilder? managed, byte** native, int length, ref Site site) =>
        managed = *native == null ? null : new StringBuilder(string.strlen(*native));

    public static void ToManaged(ref StringBuilder? managed, nint* native, int length, ref Site site) =>
        UTF8BufferMarshaler.ConvertToManaged(managed, *native);

    public static void Free(void** native, int length, ref Site site) => NativeMemory.Free(*native);
}

public unsafe struct Utf16Buffer
{
    public static void AllocateNative(ref StringBuilder? managed, char** native, int length, ref Site site)
    {
        if (managed is not null) *native = (char*)NativeMemory.AllocZeroed((nuint)managed.Capacity + 2, sizeof(char));
    }

    public static void ToNative(ref StringBuilder? managed, char** native, int length, ref Site site)
    {
        if (managed is null) return;
        managed.InternalCopy((nint)(*native), managed.Length);
        (*native)[managed.Length] = '\0';
    }

    public static void AllocateManaged(ref StringBuilder? managed, char** native, int length, ref Site site) =>
        managed = *native == null ? null : new StringBuilder(string.wcslen(*native));

    public static void ToManaged(ref StringBuilder? managed, char** native, int length, ref Site site) =>
        managed?.ReplaceBufferInternal(*native, string.wcslen(*native));

    public static void Free(void** native, int length, ref Site site) => NativeMemory.Free(*native);
}
