// test: optimised
// Memory that is seen under two types, lazily held values, and recent C#.
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[InlineArray(3)] struct Three<T> { T first; }
unsafe struct Fixed { public fixed int Items[4]; }
struct Big { public long A, B, C, D, E; }
struct Mixed { public object Reference; public long Number; }
interface ICell { [UnscopedRef] ref int Cell { get; } }
struct Counter : ICell { public int Value; [UnscopedRef] public ref int Cell => ref Value; }
interface IMake<T> where T : IMake<T> { static abstract T Make(int n); static virtual string Kind() => "default " + typeof(T).Name; }
record struct Made(int N) : IMake<Made> { public static Made Make(int n) => new(n); }
ref struct Cursor(ref int at) : IDisposable { public ref int At = ref at; public void Dispose() => At++; }
class Box { public Three<string> Names; public Three<int> Numbers; public Fixed Fixed; public object Reference; public Mixed Mixed; }
delegate int Step(int n);
delegate Big Widen(Big b);

static unsafe class Program
{
    const MethodImplOptions Opaque = MethodImplOptions.NoInlining;
    static int total;
    static void Show(string label, Func<object> run)
    {
        try { Console.WriteLine(label + ": " + run()); }
        catch (Exception e) { Console.WriteLine(label + ": " + e.GetType().Name); }
    }

    [MethodImpl(Opaque)] static string ClearSpan(string[] a) { a[0] = "stale"; a.AsSpan(0, 1).Clear(); return a[0] ?? "cleared"; }
    [MethodImpl(Opaque)] static object ClearStruct(Box b) { b.Mixed.Reference = "stale"; new Span<Mixed>(ref b.Mixed).Clear(); return b.Mixed.Reference ?? "cleared"; }
    [MethodImpl(Opaque)] static string ClearArray(string[] a) { a[0] = "stale"; Array.Clear(a, 0, 1); return a[0] ?? "cleared"; }
    [MethodImpl(Opaque)] static object ClearBits(Box b) { b.Reference = "stale"; Unsafe.As<object, nint>(ref b.Reference) = 0; return b.Reference ?? "cleared"; }
    [MethodImpl(Opaque)] static bool ReadBits(object[] a, object o) { a[0] = null; nint before = Unsafe.As<object, nint>(ref a[0]); a[0] = o; return Unsafe.As<object, nint>(ref a[0]) != before; }
    [MethodImpl(Opaque)] static string Inline(Box b, int i) { b.Names[0] = "a"; b.Numbers[0] = 1; b.Fixed.Items[0] = 1; b.Names[i] = "b"; b.Numbers[i] = 2; b.Fixed.Items[i] = 2; return b.Names[0] + b.Numbers[0] + b.Fixed.Items[0]; }
    [MethodImpl(Opaque)] static int Grid(int n) { var g = new int[n, n + 1]; g[n - 1, n] = 3; var c = (int[,])g.Clone(); return c[n - 1, n] + c.GetLength(1); }
    [MethodImpl(Opaque)] static ref int CellOfBox(int n) => ref ((ICell)new Counter { Value = n }).Cell;
    [MethodImpl(Opaque)] static long Scribble(long n) { Span<long> s = stackalloc long[64]; s.Fill(n); return s[(int)n]; }
    static int Same1(int n) => n + 1;
    static int Same2(int n) => n + 1;
    static int Extend(this string s, int n) => s == null ? -n : n;
    static string Use<T>(T t) where T : IDisposable, allows ref struct { using (t) return $"{t is null} {typeof(T).IsByRefLike}"; }
    static string Statics<T>() where T : IMake<T> { Func<int, T> f = T.Make; delegate*<string> k = &T.Kind; return f(3) + k() + f.Equals((Func<int, T>)T.Make); }
    static int Sum(params ReadOnlySpan<int> s) { int t = 0; foreach (int n in s) t += n; return t; }
    static Big Bump(ref Big b) { b.A++; return b; }
    static long Pair(Big x, Big y) => x.A * 10 + y.A;

    static void Main()
    {
        Show("clear span", () => ClearSpan(new string[1]));
        Show("clear struct", () => ClearStruct(new Box()));
        Show("clear array", () => ClearArray(new string[1]));
        Show("clear bits", () => ClearBits(new Box()));
        Show("read bits", () => ReadBits(new object[1], "x"));
        Show("inline", () => Inline(new Box(), 0));
        Show("grid", () => Grid(3));
        Show("cell of box", () => { ref int a = ref CellOfBox(5), b = ref CellOfBox(6); Scribble(9); return a * 10 + b; });
        Show("same bodies", () => new Step(Same1) == new Step(Same2));
        Show("multicast", () => { Step s = n => total += n; Step both = s + s + Same1; return $"{both(2)} {(s + s)(3)} {(both - Same1)(1)}"; });
        Show("multicast struct", () => { Widen w = b => { b.A++; return b; }; return (w + w + w)(default).A; });
        Show("closed over null", () => { Step s = ((string)null).Extend; return $"{s(4)} {s.Target is null} {s == ((string)null).Extend} {s == "".Extend}"; });
        Show("struct target", () => { Func<int> h = new Made(1).GetHashCode; Func<object, bool> e = new Big().Equals; return $"{h()} {e(new Big())} {e.Target}"; });
        Show("variance", () => { Func<object> f = (Func<string>)(() => "s"); return $"{f()} {f is Func<string>} {f + (() => 1)}"; });
        Show("ref struct", () => { int n = 0; return Use(new Cursor(ref n)) + n; });
        Show("statics", Statics<Made>);
        Show("params", () => { List<int> l = [1, .. new[] { 2, 3 }]; return Sum(1, total, 3) + Sum([.. l, 4]); });
        Show("order", () => { Big b = default; return Pair(b, Bump(ref b)); });
        Show("inline equals", () => new Three<int>().Equals(new Three<int>()));
        Show("inline hash", () => new Three<int>().GetHashCode());
    }
}
