// Structs of every layout, and the ways to copy them and point into them.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

public enum Colour : short { Red = -1, Green }
public struct Pair { public byte Tag; public object Value; }
public struct Wide { public Pair First, Second; public double X; public Colour Colour; public long? Count; }
[StructLayout(LayoutKind.Explicit, Size = 24)]
public struct Union { [FieldOffset(0)] public long Bits; [FieldOffset(4)] public float Real; [FieldOffset(8)] public Pair Pair; }
[StructLayout(LayoutKind.Sequential, Pack = 1)]
public unsafe struct Packed { public byte Tag; public int Value; public fixed char Name[5]; }
[InlineArray(20)]
public struct Row { Pair element; }
public ref struct Cursor { public ref int Position; }

public unsafe class Layouts
{
    [ThreadStatic] public static Wide current;
    volatile int flag;
    Union union;
    Row row;

    static ReadOnlySpan<int> Table => [1, 2, 3, 4];
    static int[] Fresh() => [5, 6, 7, 8];

    Wide Copy(Wide wide, Pair pair, ref Packed packed, Cursor cursor)
    {
        union.Pair = flag > 0 ? pair : wide.First;
        packed = default;
        cursor.Position = flag = (int)union.Real + sizeof(Packed);
        row[3] = current.Second;
        return wide;
    }

    static object Boxes(object value, int? maybe, Pair pair, Colour colour) =>
        value is Pair other ? other.Equals(pair) : maybe == (int?)value ? colour.GetHashCode() : (object)maybe ?? (string)value;

    static Pair Arrays(Pair[,] grid, string[][] names, int index)
    {
        grid = index > 0 ? new Pair[2, index] : grid;
        grid[index, 1].Value = names[0][index] = "name";
        grid[0, 0] = default;
        names[index] = new string[index];
        return grid[1, index];
    }

    static int Pointers(byte[] bytes, int count)
    {
        int* scratch = stackalloc int[count];
        fixed (byte* start = bytes) scratch[1] = *(short*)(start + count);
        TypedReference reference = __makeref(count);
        return __reftype(reference) == typeof(int) ? __refvalue(reference, int) : *scratch;
    }
}
