// Simple P/Invokes are inlined with their switch to native state. Collections must still see every object.
// test: optimised
using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

internal sealed class Link(int value, Link next)
{
    public readonly int Value = value;
    public readonly Link Next = next;

    public int Sum() => Value + (Next?.Sum() ?? 0);
}

internal static unsafe class Program
{
    [DllImport("libc")] private static extern int abs(int value);
    [DllImport("libc")] private static extern int usleep(uint microseconds);
    [DllImport("libm.so.6")] private static extern double ldexp(double value, int exponent);
    [DllImport("libm.so.6")] private static extern float fmaf(float a, float b, float c);
    [DllImport("libc")] private static extern int snprintf(byte* text, nint size, byte* format, int a, double b, long c, double d, int e);
    [DllImport("libc")] private static extern int snprintf(byte* text, nint size, byte* format, int a, int b, int c, int d, int e);
    [DllImport("libc")] private static extern void qsort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);
    [DllImport("native_state")] private static extern int call_back(delegate* unmanaged<int> callback);
    [DllImport("native_state")] private static extern int call_back_seventh(long a, long b, long c, long d, long e, long f, delegate* unmanaged<int> callback);

    private static volatile bool s_isDone;

    private static void Main()
    {
        var collector = new Thread(() =>
        {
            while (!s_isDone)
            {
                for (int i = 0; i < 2000; i++) GC.KeepAlive(new Link(-1, null));
                GC.Collect(0);
            }
        });
        collector.Start();
        Console.WriteLine(HoldObjectsAcrossCalls());
        Format();
        Sort();
        Trace();
        s_isDone = true;
        collector.Join();
    }

    // The results in rax and xmm0, and the sums in other registers, must survive a wait for the collector.
    private static string HoldObjectsAcrossCalls()
    {
        long integers = 0;
        double doubles = 0;
        float floats = 0;
        for (int round = 0; round < 300; round++)
        {
            Link first = new(round, null), second = new(1, new(2, null));
            for (int i = 0; i < 3000; i++)
            {
                integers += abs(-i);
                doubles += ldexp(i, 2);
                floats = fmaf(floats, 0.5f, i);
                if (i % 1000 == 0) second = new(i, second);
            }
            integers += usleep(50) + first.Sum() + second.Sum();
        }
        return $"{integers} {doubles} {floats}";
    }

    // The second has an argument on the stack.
    private static void Format()
    {
        byte* text = stackalloc byte[64];
        fixed (byte* format = "%d %.2f %ld %.1f %d"u8) snprintf(text, 64, format, 1, 2.25, 3L << 40, 4.5, 5);
        Console.WriteLine(new string((sbyte*)text));
        fixed (byte* format = "%d %d %d %d %d"u8) snprintf(text, 64, format, 1, 2, 3, 4, 5);
        Console.WriteLine(new string((sbyte*)text));
    }

    [UnmanagedCallersOnly]
    private static int Compare(int* left, int* right)
    {
        GC.Collect(0);
        return abs(*left) - abs(*right);
    }

    // Traces go on past native frames, however deeply they nest.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Trace()
    {
        Console.WriteLine(call_back(&Outer));
    }

    [UnmanagedCallersOnly]
    private static int Outer() => call_back_seventh(1, 2, 3, 4, 5, 6, &Inner) + 1;

    [UnmanagedCallersOnly]
    private static int Inner()
    {
        string trace = new StackTrace().ToString();
        string[] methods = ["Inner", "Outer", "Trace", "Main"];
        Console.WriteLine(string.Join(' ', methods.Where(name => trace.Contains($"Program.{name}("))));
        return 1;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Sort()
    {
        int[] items = [5, -3, 9, -1, 7];
        var kept = new Link(20, new(22, null));
        fixed (int* first = items) qsort(first, items.Length, sizeof(int), &Compare);
        Console.WriteLine($"{string.Join(' ', items.Select(item => $"{item}"))} {kept.Sum()}");
    }
}
