// test: optimised
// Loops whose lanes must not simply run ahead: the exit that guards the next iteration is not known in advance, an index
// wraps round, or a value is only meaningful in some lanes. Also peeled loops and unrolled recursion that throw.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static unsafe class Program
{
    sealed class Point { public double X; }
    sealed class Limit { public int Count; }

    [DllImport("libc")] static extern byte* mmap(nint address, nint size, int protection, int flags, int file, nint offset);
    [DllImport("libc")] static extern int mprotect(byte* address, nint size, int protection);

    static void Check(string name, Func<int, double> run)
    {
        ulong hash = 0;
        for (int size = 1; size <= 41; size++)
            hash = (hash ^ BitConverter.DoubleToUInt64Bits(run(size))) * 0x100000001B3 + (hash >> 29);
        Console.WriteLine($"{name}: {hash:x16}");
    }

    static double[] Row(int count) => [.. Enumerable.Range(1, count).Select(i => i * 0.37)];

    // The first point lies after the array, and none of its words is null or a reference.
    static Point[] Points(int count)
    {
        var points = new Point[count];
        for (int i = 0; i < count; i++) points[i] = new Point { X = i + 0.5 };
        return points;
    }

    // Nothing may be read from here on.
    static double* EndOfMemory()
    {
        const int Page = 4096, ReadWrite = 3, PrivateAnonymous = 0x22;
        byte* pages = mmap(0, 2 * Page, ReadWrite, PrivateAnonymous, -1, 0);
        mprotect(pages + Page, Page, 0);
        new Span<double>(pages, Page / sizeof(double)).Fill(2.5);
        return (double*)(pages + Page);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double UntilBreak(Point[] points, double limit)
    {
        double sum = 0;
        for (int i = 0; i < points.Length; i += 2)
        {
            double root = Math.Sqrt(points[i].X);
            sum += 1 / root;
            if (root > limit) break;
        }
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double UpToField(double* values, double* results, Limit limit)
    {
        double sum = 0;
        for (int i = 0; i < limit.Count; i++) sum += results[i] = 1 / Math.Sqrt(values[i]);
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double FromBelowZero(int first, int count, int step)
    {
        double sum = 0;
        for (int i = 0, k = first; i < count; i++, k++)
        {
            long weight = k >= 0 ? checked((uint)k) * (long)step : 1;
            sum += Math.Sqrt(weight) / 3;
        }
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double UpToLargest(int first, int last)
    {
        double sum = 0;
        if (first < 0) return 0;
        for (int i = first; i < last; i++) sum += 1 / Math.Sqrt(i);
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Wrapping(double[] values, int count, byte small, uint large)
    {
        double sum = 0;
        for (int i = 0; i < count; i++, small += 7, large++) sum += Math.Sqrt(values[small]) / (large + 1.0);
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Blur(byte[] pixels, short[] weights, byte[] results, int count)
    {
        for (int i = 0; i < count; i++)
        {
            int sum = 0;
            for (int k = 0; k < weights.Length; k++) sum += pixels[i + k] * weights[k];
            results[i + 1] = (byte)(sum >> 3);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Caught(double[] values, int[] divisors, int count)
    {
        (double sum, int i) = (0, 0);
        try
        {
            for (; i < count; i++) sum += Math.Sqrt(values[i]) / (100 / divisors[i]);
        }
        catch (DivideByZeroException) { return sum + i; }
        catch (IndexOutOfRangeException) { return sum - i; }
        return sum;
    }

    static int Descend(int depth, ref int trail)
    {
        int* own = stackalloc int[depth + 1];
        own[depth] = depth;
        if (depth == 0) throw new InvalidOperationException();
        try { return Descend(depth - 1, ref trail) + own[depth]; }
        catch (InvalidOperationException) when (depth % 5 == 0) { return own[depth]; }
        finally { trail = trail * 3 + depth; }
    }

    static (sbyte, double, long) Narrow(sbyte value, int depth)
    {
        if (depth == 0) return (value, value, value);
        var (small, sum, product) = Narrow((sbyte)(value * 3), depth - 1);
        return ((sbyte)(small + value), sum + value, product * 7 + small);
    }

    static void Main()
    {
        double* end = EndOfMemory(), results = EndOfMemory() - 100;
        Check("below zero", n => FromBelowZero(-n, 60, 5));
        Check("wrap to largest", n => FromBelowZero(int.MaxValue - n, 60, 5));
        Check("largest", n => UpToLargest(int.MaxValue - n, int.MaxValue));
        Check("wrapping", n => Wrapping(Row(256), 50, (byte)(n * 6), uint.MaxValue - (uint)n));
        Check("small elements", n =>
        {
            byte[] pixels = [.. Enumerable.Range(0, 60).Select(i => (byte)(i * 37))], results = n % 3 == 0 ? pixels : new byte[50];
            try { Blur(pixels, [3, -1, 4, 1, -5], results, n + 18); }
            catch (IndexOutOfRangeException) { results[0]++; }
            return results.Select((value, i) => value * (i + 1)).Sum();
        });
        Check("caught", n => Caught(Row(30), [.. Enumerable.Range(1, 50).Select(i => i - n)], 45));
        Check("recursion", n =>
        {
            int trail = 0;
            var (small, sum, product) = Narrow((sbyte)(n * 11), n % 9);
            return Descend(n + 5, ref trail) + (double)trail + small + sum + product;
        });
        Check("until break", n => UntilBreak(Points(n), n % 4 == 0 ? 4 : 100));
        Check("up to a field", n => UpToField(end - n, results, new Limit { Count = n }));
    }
}
