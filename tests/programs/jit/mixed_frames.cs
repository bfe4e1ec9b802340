// test: environment CILC_GC_STRESS=1
// Late<T> is instantiated only by reflection, so the JIT compiles it, and it calls and is called by compiled code.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Threading;

record struct Wide(long A, string B, double C, object D, byte E);

interface IProbe
{
    void Unwind(List<string> log);
    string Trace();
    (sbyte, string, long) Three(int a, float b, long c, double d, byte e, string f, short g, Wide h, int i, long j);
    Wide Swap(Wide wide);
    int Churn(int rounds);
    string Count();
    Func<int> Bind();
    Vector4 Scale(Vector4 vector, Vector128<int> by);
    string Native();
    void Drop();
}

sealed class Late<T> : IProbe
{
    static readonly string Name = typeof(T).Name + Interlocked.Increment(ref Program.Initializations);
    [ThreadStatic] static List<T> perThread;

    static Late() { }

    sealed record Node(T Value, Node Next, int[] Payload);

    sealed class Mortal
    {
        ~Mortal() => Interlocked.Increment(ref Program.Finalizations);
    }

    public void Unwind(List<string> log)
    {
        int step = 1;
        double kept = 0.5;
        try
        {
            Program.Guarded(log, () =>
            {
                try { _ = 1 / (log.Count - log.Count); }
                finally { log.Add("late finally"); }
            });
        }
        catch (IndexOutOfRangeException) { log.Add("wrong"); }
        catch (ArithmeticException) when (step++ == 1 && Program.Note(log, "late filter"))
        {
            log.Add($"late catch {step} {kept * step}");
            throw;
        }
        finally { log.Add("late outer finally"); }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fail() => throw new InvalidOperationException();

    public string Trace()
    {
        try { Program.Guarded([], Fail); }
        catch (InvalidOperationException exception)
        {
            return string.Join(" < ", exception.StackTrace.Split('\n').Select(line => line.Trim().Split(" in ")[0]));
        }
        return null;
    }

    public (sbyte, string, long) Three(int a, float b, long c, double d, byte e, string f, short g, Wide h, int i, long j)
    {
        var (small, text, sum) = Program.Three(j, i, h, g, f, e, d, c, b, a);
        return ((sbyte)(small - 1), text + "!", sum * 2);
    }

    public Wide Swap(Wide wide) => wide with { B = (string)wide.D, D = wide.B };

    public int Churn(int rounds)
    {
        var roots = new Node[16];
        for (int i = 0; i < rounds; i++) roots[i % 16] = new Node(default, i % 800 < 16 ? null : roots[i % 16], [i, 1]);
        int sum = 0;
        foreach (Node root in roots)
            for (Node node = root; node != null; node = node.Next) sum += node.Payload[0] * node.Payload[1];
        return sum;
    }

    public string Count()
    {
        (perThread ??= []).Add(default);
        return $"{Name.TrimEnd("0123456789".ToCharArray())}:{perThread.Count}";
    }

    int Answer() => 42;

    public Func<int> Bind() => Answer;

    public Vector4 Scale(Vector4 vector, Vector128<int> by) => vector * Vector4.Dot(vector, Vector128.ConvertToSingle(by + by).AsVector4());

    public unsafe string Native()
    {
        int* numbers = stackalloc int[] { 3, 1, 2 };
        var sort = (delegate* unmanaged<int*, nint, nint, void*, void>)NativeLibrary.GetExport(NativeLibrary.Load("libc.so.6"), "qsort");
        sort(numbers, 3, sizeof(int), (delegate* unmanaged<int*, int*, int>)&Program.Compare);
        return $"{numbers[0]}{numbers[1]}{numbers[2]}";
    }

    public void Drop()
    {
        for (int i = 0; i < 100; i++) _ = new Mortal();
    }
}

static class Program
{
    public static int Initializations, Finalizations;

    static IProbe Make(Type argument) => (IProbe)Activator.CreateInstance(typeof(Late<>).MakeGenericType(argument));

    public static bool Note(List<string> log, string text)
    {
        log.Add(text);
        return true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Guarded(List<string> log, Action action)
    {
        try { action(); }
        catch (Exception) when (!Note(log, "early filter")) { }
        finally { log.Add("early finally"); }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static (sbyte, string, long) Three(long j, int i, Wide h, short g, string f, byte e, double d, long c, float b, int a) =>
        ((sbyte)e, $"{a} {b} {c} {d} {e} {f} {g} {h} {i} {j}", a + c + g + i + j);

    [UnmanagedCallersOnly]
    public static unsafe int Compare(int* left, int* right) => *left - *right;

    // Threads with small stacks make the first calls at the same time.
    static void Race(Type argument)
    {
        IProbe probe = Make(argument);
        var results = new string[4];
        using var start = new Barrier(results.Length);
        Thread[] threads = [.. results.Select((_, index) => new Thread(() =>
        {
            start.SignalAndWait();
            probe.Count();
            results[index] = $"{probe.Count()} {probe.Churn(30000)}";
        }, 128 << 10))];
        foreach (Thread thread in threads) thread.Start();
        foreach (Thread thread in threads) thread.Join();
        Console.WriteLine(string.Join(" | ", results.Distinct()));
    }

    static void Main()
    {
        IProbe probe = Make(typeof(Guid));
        var log = new List<string>();
        try { probe.Unwind(log); }
        catch (DivideByZeroException) when (Note(log, "main filter")) { log.Add("main catch"); }
        Console.WriteLine(string.Join(", ", log));
        Console.WriteLine(probe.Trace());

        var wide = new Wide(1L << 40, "left", 2.5, "right", 7);
        Console.WriteLine(probe.Three(-1, 1.5f, 1L << 33, -2.25, 200, "text", -300, wide, -9, 10));
        Console.WriteLine($"{probe.Swap(wide)} {wide}");
        Console.WriteLine($"{probe.Bind()()} {probe.Bind() == probe.Bind()} {probe.Bind().Method.Name}");
        Console.WriteLine(probe.Scale(new Vector4(1, 2, 3, 4), Vector128.Create(1, 0, -1, 2)));
        Console.WriteLine(probe.Native());

        foreach (Type argument in new[] { typeof(byte), typeof(Wide), typeof(string) }) Race(argument);
        probe.Drop();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine($"{Initializations} {Finalizations >= 90}");
    }
}
