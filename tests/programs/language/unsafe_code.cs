// test: optimised
// Pointers, pinning, stackalloc, function pointers, explicit and packed layout, fixed buffers, InlineArray and ref fields.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Explicit)]
struct FloatBits
{
    [FieldOffset(0)] public float Value;
    [FieldOffset(0)] public uint Bits;
    [FieldOffset(3)] public byte Top;
}
[StructLayout(LayoutKind.Explicit)]
struct Variant
{
    [FieldOffset(0)] public long Integer;
    [FieldOffset(0)] public double Real;
    [FieldOffset(8)] public object Reference;
}
[StructLayout(LayoutKind.Sequential, Pack = 1)] struct Packed { public byte Tag; public long Value; public short Tail; }
struct Padded { public byte Tag; public long Value; public short Tail; }
[StructLayout(LayoutKind.Sequential, Size = 40)] struct Reserved { public int Used; }
unsafe struct Header { public fixed byte Magic[3]; public fixed int Sizes[2]; public Header* Next; }
[InlineArray(4)] struct Four<T> { T first; }
class Owner { public Four<string> Names; public int Number; }

interface IAdvance { int Advance(); }
ref struct Cursor(ref int position, ReadOnlySpan<int> data) : IAdvance
{
    readonly ref int position = ref position;
    readonly ReadOnlySpan<int> data = data;
    public int Advance() => data[position++];
}

static unsafe class Program
{
    static int Add(int a, int b) => a + b;
    static int Multiply(int a, int b) => a * b;
    static T Second<T>(T a, T b) => b;
    static Padded Widen(in Packed p) => new() { Tag = p.Tag, Value = p.Value, Tail = p.Tail };
    static int TakeTwo<T>(T source) where T : IAdvance, allows ref struct => source.Advance() + source.Advance();
    static string Bytes<T>(T value) where T : unmanaged => Convert.ToHexString(new ReadOnlySpan<byte>(&value, sizeof(T)));

    static long StackSum(int depth)
    {
        long* cells = stackalloc long[depth + 1];
        for (int i = 0; i <= depth; i++) cells[i] += i;
        long below = depth == 0 ? 0 : StackSum(depth - 1);
        return below + cells[depth] + cells[depth / 2];
    }

    static void Churn() { for (int i = 0; i < 20_000; i++) GC.KeepAlive(new byte[64]); GC.Collect(); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ref int InteriorOnly() => ref new Owner { Number = 77 }.Number;

    static void Main()
    {
        int[] data = [10, 20, 30, 40, 50];
        fixed (int* start = data)
        {
            int* end = start + data.Length, at = start;
            Churn();
            while (at < end) *at++ += 1;
            int** indirect = &at;
            Console.WriteLine($"pointers: {end - start} {(byte*)end - (byte*)start} {(*indirect)[-1]} {*(long*)start:X} {data[2]}");
        }
        fixed (char* text = "héllo") fixed (int* empty = Array.Empty<int>())
            Console.WriteLine($"fixed: {text[1]} {(int)text[5]} {new string(text, 2, 3)} {empty == null}");
        Span<int> local = stackalloc[] { 3, 1, 2 };
        local.Sort();
        Console.WriteLine($"stack: {StackSum(100)} {local[0]} {MemoryMarshal.Cast<int, short>(local).Length}");

        delegate*<int, int, int>[] table = [&Add, &Multiply, &Math.Max, &Second<int>];
        foreach (var f in table) Console.Write(f(6, 7) + " ");
        delegate*<string, string, string> shared = &Second<string>;
        delegate*<in Packed, Padded> widen = &Widen;
        var packed = new Packed { Tag = 1, Value = 0x1122334455667788, Tail = -2 };
        Padded padded = widen(packed);
        Console.WriteLine($"{shared("a", "b")} {padded.Tail}");

        var bits = new FloatBits { Value = 1.5f };
        bits.Top |= 0x80;
        var variant = new Variant { Real = 2, Reference = new string('v', 2) };
        Console.WriteLine($"layout: {bits.Value} {bits.Bits:X} {Bytes(packed)} {sizeof(Packed)} {sizeof(Padded)} " +
            $"{sizeof(Reserved)} {sizeof(Header)} {(byte*)&padded.Tail - (byte*)&padded}");

        Header* headers = (Header*)NativeMemory.AllocZeroed(2, (nuint)sizeof(Header));
        headers->Next = headers + 1;
        headers->Next->Sizes[1] = 513;
        "CIL"u8.CopyTo(new Span<byte>(headers[1].Magic, 3));
        Console.WriteLine($"native: {Bytes(headers[1])} {Unsafe.ReadUnaligned<ushort>(headers[1].Magic + 1):X}");
        NativeMemory.Free(headers);

        var owner = new Owner();
        for (int i = 0; i < 4; i++) owner.Names[i] = new string((char)('a' + i), i + 1);
        Four<string> snapshot = owner.Names;
        ((Span<string>)owner.Names).Reverse();
        ref int interior = ref InteriorOnly();
        var cursor = new Cursor(ref owner.Number, new[] { 1, 2, 4, 8 });
        Churn();
        Console.WriteLine($"inline: {string.Join(",", owner.Names[..])} {snapshot[^1]} " +
            $"{Unsafe.SizeOf<Four<Packed>>()} {variant.Integer:X} {variant.Reference}");
        Console.WriteLine($"refs: {++interior} {TakeTwo(cursor)} {TakeTwo(cursor)} {owner.Number}");
        Console.WriteLine($"Unsafe: {Unsafe.Add(ref data[0], 3)} {Unsafe.ByteOffset(ref data[1], ref data[4])} " +
            $"{Unsafe.BitCast<float, int>(1f):X} {Unsafe.IsNullRef(ref Unsafe.NullRef<int>())} " +
            $"{RuntimeHelpers.IsReferenceOrContainsReferences<Variant>()}");
    }
}
