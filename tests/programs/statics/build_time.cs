// test: optimised
// test: environment CILC_GC_STRESS=1
// Static constructors that can run at build time, and those that must not, give what they would lazily.
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;

enum Colour : byte { Red = 1, Green = 200 }
record struct Pair(short Small, string Text);
record struct Wide(long A, string B, double C, object D, int E, Pair F);
abstract class Shape { public abstract int Area(); }
sealed class Square(int side) : Shape { public override int Area() => side * side; }
sealed class Strip(int length) : Shape { public override int Area() => length; }
sealed class Node { public Node Next; public int Value; }
sealed class Fixed(int value) { public readonly int Value = value; }

static class Numbers
{
    static T Pass<T>(T value) => new[] { value }[0];
    public static readonly long Product = Math.BigMul(Pass(long.MinValue + 5), Pass(77L), out _);
    public static readonly ulong High = Math.BigMul(Pass(ulong.MaxValue), Pass(ulong.MaxValue), out _);
    public static readonly int Checked = checked(Pass(46340) * Pass(46340));
    public static readonly uint Quotient = Pass(0xF0000000u) / Pass(7u);
    public static readonly sbyte Narrow = (sbyte)Pass(200);
    public static readonly float Third = Pass(1f) / Pass(3f), Rounded = Pass(0x0020000020000001L);
    public static readonly double Root = Math.Sqrt(Pass(2.0)), Even = Math.Round(Pass(2.5)), Big = Pass(ulong.MaxValue);
    public static readonly int Saturated = (int)Pass(1e20), FromNaN = (int)Pass(double.NaN);
    public static readonly ulong Unsigned = (ulong)Pass(1e19), Negative = (ulong)Pass(-3.0);
    public static readonly int Bits = BitOperations.LeadingZeroCount(Pass(5u)) * 100 + BitOperations.PopCount(Pass(~0u));
    public static readonly int Swapped = System.Buffers.Binary.BinaryPrimitives.ReverseEndianness(Pass(0x01020380));
    public static readonly bool Unordered = Pass(double.NaN) < 1 || Pass(double.NaN) >= 1;
    public static readonly decimal Money = Pass(1.25m) * 3;
    public static readonly Colour Colour = Pass(Colour.Green);
    public static int Counter = Pass(40) + 2;
}

static class Tables
{
    public static readonly uint[] Crc = new uint[256];
    public static readonly int[,] Grid = { { 1, 2, 3 }, { 4, 5, 6 } };
    public static readonly int[][] Jagged = { new[] { 1 }, new[] { 2, 3 } };
    public static readonly Shape[] Shapes = { new Square(3), new Strip(4) };
    public static readonly object[] Boxes = { 1, Colour.Red, new Pair(-2, "boxed"), typeof(int*), null };
    public static readonly Dictionary<string, int> Words = new() { ["one"] = 1, ["two"] = 2, ["three"] = 3, ["four"] = 4 };
    public static readonly List<int> Primes = new() { 2, 3, 5, 7, 11 };
    public static readonly Pair Pair = new(-7, "pair");
    public static readonly Wide Wide = new(1, "b", 2.5, Shapes[0], 5, Pair);
    public static readonly string Joined = string.Concat(Pair.Text, "s");
    public static readonly Node Ring = new() { Value = 9 };
    public static readonly Fixed Fixed = new(12);

    static Tables()
    {
        for (uint i = 0; i < Crc.Length; i++)
        {
            uint crc = i;
            for (int bit = 0; bit < 8; bit++) crc = (crc & 1) != 0 ? 0xEDB88320 ^ (crc >> 1) : crc >> 1;
            Crc[i] = crc;
        }
        Ring.Next = Ring;
    }
}

static unsafe class Functions
{
    static int Twice(int x) => 2 * x;
    public static readonly Func<int, int> Lambda = x => x + 1, Open = Twice;
    public static readonly Func<int> Bound = ((Shape)new Square(5)).Area;
    public static readonly delegate*<int, int> Pointer = &Twice;
    public static readonly int Called = Lambda(Open(Pointer(Bound())));
}

static class PerType<T> { public static readonly T[] One = new T[1]; public static int Uses = Unsafe.SizeOf<T>(); }

// Each of these has an explicit constructor, which runs exactly at first use.
static class ReadsFixed { public static readonly int Value; static ReadsFixed() => Value = Tables.Fixed.Value + Tables.Crc.Length; }
static class ReadsElement { public static readonly int Value; static ReadsElement() => Value = Tables.Jagged[0][0]; }
static class ReadsField { public static readonly int Value; static ReadsField() => Value = Tables.Ring.Value; }
static class ReadsStatic { public static readonly int Value; static ReadsStatic() => Value = Numbers.Counter; }
static class WritesStatic { public static readonly int Value; static WritesStatic() => Value = Numbers.Counter = -1; }
static class Prints { public static readonly int Value = 3; static Prints() => Console.WriteLine("printing"); }
static class NeedsPrints { public static readonly int Value; static NeedsPrints() => Value = Prints.Value; }
static class Egg { public static readonly int Value; static Egg() => Value = Hen.Value + 1; }
static class Hen { public static readonly int Value; static Hen() => Value = Egg.Value + 10; }
static class Throws { public static readonly int Value; static Throws() => Value = 1 / (Tables.Crc.Length - 256); }
static class Hashes { public static readonly object Key = new(); public static readonly int Hash = Key.GetHashCode(); }
static class PerThread { [ThreadStatic] public static int Value; static PerThread() => Value = 8; }
static class Slow { public static readonly long Sum; static Slow() { for (int i = 0; i < 3_000_000; i++) Sum += i; } }

static class Program
{
    static void Show(params object[] values) => Console.WriteLine(string.Join(" ", values));

    static unsafe void Values()
    {
        Show(Numbers.Product, Numbers.High, Numbers.Checked, Numbers.Quotient, Numbers.Narrow, Numbers.Third, Numbers.Rounded);
        Show(Numbers.Root, Numbers.Even, Numbers.Big, Numbers.Saturated, Numbers.FromNaN, Numbers.Unsigned, Numbers.Negative);
        Show(Numbers.Bits, Numbers.Swapped, Numbers.Unordered, Numbers.Money, Numbers.Colour, Numbers.Counter++);
        Show(Tables.Crc[255], Tables.Grid[1, 2], Tables.Grid.GetLength(1), Tables.Jagged[1][1], Tables.Shapes[1].Area());
        Show(Tables.Boxes);
        Show(Tables.Words["three"], Tables.Primes[4], Tables.Wide, Tables.Wide.D == Tables.Shapes[0], Tables.Ring.Next.Value);
        Show(Tables.Joined, ReferenceEquals(Tables.Joined, "pairs"), ReferenceEquals(Tables.Pair.Text, "pair"));
        Show(Functions.Lambda(1), Functions.Open(2), Functions.Bound(), Functions.Pointer(3), Functions.Called);
        Show(PerType<long>.Uses++, PerType<long>.Uses, PerType<byte>.Uses, PerType<string>.One != PerType<object>.One);
    }

    static void Order()
    {
        Tables.Jagged[0][0] = 50;
        Tables.Ring.Value = 60;
        Show(ReadsFixed.Value, ReadsElement.Value, ReadsField.Value, ReadsStatic.Value);
        Show(Numbers.Counter, WritesStatic.Value, Numbers.Counter);
        Show(NeedsPrints.Value, Hen.Value, Egg.Value, Hashes.Hash == Hashes.Key.GetHashCode(), PerThread.Value, Slow.Sum);
        try { Show(Throws.Value); }
        catch (TypeInitializationException exception) { Show(exception.InnerException.GetType()); }
    }

    static void AfterCollection()
    {
        Tables.Ring.Next = new Node { Value = 70 };
        Tables.Boxes[4] = new string('x', 3);
        for (int i = 0; i < 1000; i++) Tables.Words["w" + i] = i;
        GC.Collect();
        Show(Tables.Ring.Next.Value, Tables.Boxes[4], Tables.Words["w999"], Tables.Words["two"]);
    }

    static void Main()
    {
        Values();
        Order();
        AfterCollection();
    }
}
