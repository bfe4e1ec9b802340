// test: jit
// test: optimised
// Value semantics, struct arguments and returns of many shapes, boxing, Nullable, enums and tuples.
using System;
using System.Runtime.CompilerServices;

interface ICounter { int Next(); }
struct Counter : ICounter
{
    public int Value;
    public int Next() => ++Value;
}
struct Label { public string Text; public double Weight; public byte Rank; }
record struct Rgb(byte R, byte G, byte B);
record struct Mixed(float X, float Y, long Id);
record struct Large(long A, string B, Mixed C, decimal D);
struct Defaulted { public int Value = 42; public Defaulted() { } }

enum Level : sbyte { Low = -1, Mid, High = 100 }
enum Huge : ulong { Top = ulong.MaxValue }
[Flags] enum Access { None = 0, Read = 1, Write = 2, Run = 4, Edit = Read | Write }

static class Program
{
    static readonly Counter Frozen = new();
    static Counter thawed;

    static int ByValue(Counter c) => c.Next();
    static int ByRef(ref Counter c) => c.Next();
    static int ByIn(in Counter c) => c.Next();
    static int Constrained<T>(ref T c) where T : ICounter => c.Next();
    static ref Counter Largest(Counter[] all) => ref all[0].Value > all[1].Value ? ref all[0] : ref all[1];

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Large Combine(Rgb a, Mixed b, Large c, int d, Mixed e, Rgb f, double g, Mixed h, sbyte i) =>
        new(c.A + a.R + f.B + d + i, c.B + "!", new Mixed(b.X + e.X, h.Y + (float)g, b.Id + e.Id + h.Id), c.D * 2);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Rgb Rotate(Rgb c) => new(c.G, c.B, c.R);

    static string Unbox<T>(object boxed)
    {
        try { return $"[{(T)boxed}]"; }
        catch (Exception e) { return e.GetType().Name; }
    }

    static void Main()
    {
        Counter a = default, b = a;
        Console.WriteLine($"passing: {ByValue(a)} {ByRef(ref a)} {ByIn(a)} {Constrained(ref a)} a={a.Value} b={b.Value}");
        Console.WriteLine($"fields: {Frozen.Next()} {Frozen.Next()} {thawed.Next()} {thawed.Next()}");
        var counters = new Counter[2];
        counters[1].Next();
        Largest(counters).Value += 10;
        Console.WriteLine($"elements: {counters[0].Value} {counters[1].Value}; defaults: {new Defaulted().Value} " +
            $"{default(Defaulted).Value} {(new Defaulted[1])[0].Value}");

        var mixed = new Mixed(1.5f, -2.25f, 1L << 40);
        var large = new Large(7, "big", mixed, 1.10m);
        large = Combine(new(1, 2, 3), mixed, large, 4, mixed with { X = 8 }, Rotate(new(200, 6, 7)), 0.5, large.C, -100);
        Console.WriteLine(large);

        ICounter boxed = a;
        boxed.Next();
        object alias = boxed;
        ((ICounter)alias).Next();
        Console.WriteLine($"boxing: {a.Value} {((Counter)boxed).Value} {alias} {ReferenceEquals(a, a)} {Equals(1, 1)} {Equals(1, 1L)}");
        var first = new Label { Text = "ab", Weight = double.NaN, Rank = 1 };
        var second = first with { Text = string.Concat("a", "b".ToString()) };
        Console.WriteLine($"equality: {first.Equals(second)} {first.Equals(second with { Rank = 2 })} " +
            $"{a.Equals(b)} {a.Equals(a)} {first.GetHashCode() == second.GetHashCode()}");
        Console.WriteLine($"unbox: {Unbox<int>(5)} {Unbox<long>(5)} {Unbox<uint>(5)} {Unbox<int>(null)} " +
            $"{Unbox<Access>(6)} {Unbox<sbyte>(Level.Low)} {Unbox<int>(Level.Low)}");

        int? some = 5, none = null;
        object boxedSome = some, boxedNone = none;
        Console.WriteLine($"nullable: [{some + 1}] [{some + none}] {none ?? -1} {none < some} {none == null} " +
            $"{none.GetValueOrDefault()} {boxedSome.GetType()} {boxedNone == null} {boxedSome is int?}");
        Console.WriteLine($"nullable unbox: {Unbox<int?>(5)} {Unbox<int?>(null)} " +
            $"{Unbox<int?>("x")} {Unbox<Access?>(1)} {Unbox<Mixed?>(mixed)}");
        bool? unknown = null;
        Console.WriteLine($"three-valued: [{unknown & false}] [{unknown & true}] [{unknown | true}] " +
            $"{Nullable.Compare(none, some)} {Nullable.GetUnderlyingType(typeof(Level?))}");
        try { Console.WriteLine(none.Value); }
        catch (InvalidOperationException e) { Console.WriteLine(e.GetType().Name); }

        Console.WriteLine($"enum: {Level.Low} {(Level)7} {Level.High:D} {Level.Low:X} {Huge.Top} {(ulong)Huge.Top} " +
            $"{Math.Sign(Level.Low.CompareTo(Level.High))} {Enum.GetUnderlyingType(typeof(Level))}");
        Access access = Access.Read | Access.Run;
        Console.WriteLine($"flags: {access} | {access | Access.Write} | {(Access)0} | {(Access)9} | " +
            $"{access.HasFlag(Access.Run)} {access.HasFlag(Access.Edit)}");
        Console.WriteLine($"parse: {Enum.Parse<Access>("write, run", true)} {Enum.TryParse("Nope", out Level _)} " +
            $"{Enum.IsDefined((Level)100)} {string.Join("/", Enum.GetValues<Level>())} {Enum.ToObject(typeof(Level), 0)}");

        (int x, string y) pair = (1, "one");
        var (p, q) = (pair.x, 2);
        (p, q) = (q, p + q);
        var nine = (1, 2L, 3f, "4", '5', Level.Mid, some, pair, none);
        Console.WriteLine($"tuples: {pair == (1, "one")} {p} {q} {nine} {(1, "b").CompareTo((1, "a"))}");
    }
}
