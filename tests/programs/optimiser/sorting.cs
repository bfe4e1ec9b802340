// test: optimised
// Numbers have a sort of their own, and integers a comparison of their own.
using System;
using System.Collections.Generic;
using System.Linq;

static class Program
{
    static readonly Random random = new(9);

    static void Check<T>(string name, Func<int, int, T> element, Func<T, long> bits, IComparer<T> comparer = null)
    {
        long hash = 0;
        foreach (int count in Enumerable.Range(0, 70).Append(1000).Append(50_000))
        {
            T[] keys = [.. Enumerable.Range(0, count).Select(i => element(i, count))];
            Array.Sort(keys, count / 50, count - count / 50, comparer);
            foreach (T key in keys) hash = hash * 31 + bits(key);
            hash += Array.BinarySearch(keys, element(count / 2, count), comparer);
        }
        Console.WriteLine($"{name}: {hash}");
    }

    static void Main()
    {
        double[] oddities = [0.0, -0.0, double.NaN, -double.NaN, 1, -1, double.PositiveInfinity];
        Check("random", (_, _) => random.Next(int.MinValue, int.MaxValue), key => key);
        Check("few values", (_, _) => (uint)random.Next(-2, 2), key => key);
        Check("all equal", (_, _) => 7L, key => key);
        Check("ascending", (i, _) => (long)i << 40, key => key);
        Check("descending", (i, _) => -i, key => key);
        Check("up and down", (i, count) => Math.Min(i, count - i), key => key);
        Check("saw", (i, count) => i % (count / 4 + 1), key => key);
        Check("reals", (_, _) => random.NextDouble() - 0.5, BitConverter.DoubleToInt64Bits);
        Check("zeros and NaNs", (_, _) => oddities[random.Next(oddities.Length)], BitConverter.DoubleToInt64Bits);
        Check("by last digit", (_, _) => random.Next(), key => key, Comparer<int>.Create((a, b) => a % 10 - b % 10));

        long[] edges = [long.MinValue, int.MinValue, -1, 0, 1, int.MaxValue, long.MaxValue];
        foreach (long a in edges)
            Console.WriteLine(string.Join(' ', edges.Select(b =>
                $"{a.CompareTo(b)}{((ulong)a).CompareTo((ulong)b)}{((int)a).CompareTo((int)b)}{((uint)a).CompareTo((uint)b)}")));
    }
}
