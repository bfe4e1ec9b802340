using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

namespace Cilc;

// Reads the blob of a custom attribute or of MarshalAs (ECMA-335 II.23.3 and II.23.4).
public unsafe struct BlobCursor(nint start, nint end)
{
    private const byte NullString = 0xFF;

    public nint Next = start;

    public readonly nint Left => end - Next;

    public byte* Take(int size)
    {
        if (size < 0 || size > Left) throw new CustomAttributeFormatException();
        Next += size;
        return (byte*)(Next - size);
    }

    public T Read<T>() where T : unmanaged => Unsafe.ReadUnaligned<T>(Take(sizeof(T)));

    public int ReadCompressed()
    {
        int first = Read<byte>();
        if (first < 0x80) return first;
        if (first < 0xC0) return (first & 0x3F) << 8 | Read<byte>();
        return (first & 0x1F) << 24 | Read<byte>() << 16 | Read<byte>() << 8 | Read<byte>();
    }

    public Blob ReadCounted()
    {
        int size = ReadCompressed();
        return new(Take(size), size);
    }

    // Passes over a null string, if that comes next.
    public bool TakeNull() => Left > 0 && *(byte*)Next == NullString && Take(1) != null;

    public string? ReadString() => TakeNull() ? null : Encoding.UTF8.GetString(ReadCounted().Span);
}
