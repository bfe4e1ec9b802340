namespace Cilc.Patches;

// CoreLib compares with two branches. Without them, a test of the result is one comparison, and what depends on it can
// be a conditional move. Sorting, searching and heaps then mispredict less.

[Patch(typeof(int))]
public static class Int32Patch
{
    public static int CompareTo(ref int self, int value) => (self > value ? 1 : 0) - (self < value ? 1 : 0);
}

[Patch(typeof(uint))]
public static class UInt32Patch
{
    public static int CompareTo(ref uint self, uint value) => (self > value ? 1 : 0) - (self < value ? 1 : 0);
}

[Patch(typeof(long))]
public static class Int64Patch
{
    public static int CompareTo(ref long self, long value) => (self > value ? 1 : 0) - (self < value ? 1 : 0);
}

[Patch(typeof(ulong))]
public static class UInt64Patch
{
    public static int CompareTo(ref ulong self, ulong value) => (self > value ? 1 : 0) - (self < value ? 1 : 0);
}
