// test: jit
// test: optimised
// Integer and floating-point arithmetic, shifts, comparisons, saturating conversions and checked overflow.
using System;
using System.Numerics;
using System.Runtime.CompilerServices;

static class Program
{
    // Keeps the C# compiler from folding the expressions under test.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static T V<T>(T value) => value;

    static string Try<T>(Func<T> compute)
    {
        try { return compute().ToString(); }
        catch (ArithmeticException e) { return e.GetType().Name; }
    }

    static void Integers()
    {
        foreach (var (a, b) in new[] { (7, 2), (-7, 2), (7, -2), (int.MinValue, 3), (int.MaxValue, -1) })
            Console.WriteLine($"{a},{b}: {a + b} {a - b} {a * b} {a / b} {a % b} " +
                $"{(uint)a / (uint)b} {(uint)a % (uint)b} {a < b} {(uint)a < (uint)b}");
        foreach (long n in new[] { 1_000_000_000_007L, -999_999_999_999L, long.MinValue })
            Console.WriteLine($"{n}: {n / 7} {n % 7} {n / 16} {n % 16} {n / -10} {(ulong)n / 10} {(int)n} {(ushort)n} {(sbyte)n}");
        foreach (int s in new[] { 0, 1, 31, 32, 33, 64, -1 })
            Console.WriteLine($"shift {s}: {V(-9) << s} {V(-9) >> s} {V(-9) >>> s} {V(-9L) << s} {V(ulong.MaxValue) >> s}");
        byte small = V((byte)250); small += 10;
        short narrow = V(short.MaxValue); narrow++;
        char letter = V('y'); letter += (char)1;
        Console.WriteLine($"wrap: {small} {narrow} {letter} {-V(int.MinValue)} {~V(5u)} {(long)V(uint.MaxValue)} {(ulong)V(-1)}");
        Console.WriteLine($"division: {Try(() => V(1) / V(0))} {Try(() => V(1UL) % V(0UL))} " +
            $"{Try(() => V(int.MinValue) / V(-1))} {Try(() => V(long.MinValue) % V(-1L))}");
        Console.WriteLine($"bits: {BitOperations.PopCount(V(0xF0F1u))} {BitOperations.LeadingZeroCount(V(0UL))} " +
            $"{BitOperations.TrailingZeroCount(V(96))} {BitOperations.RotateLeft(V(0x80000001u), 4)} {BitOperations.Log2(V(1000u))}");
        ulong high = Math.BigMul(V(ulong.MaxValue), V(12345UL), out ulong low);
        Console.WriteLine($"wide: {high} {low} {V((Int128)long.MaxValue) * long.MinValue} " +
            $"{UInt128.MaxValue / V(1_000_003u)} {Math.DivRem(V(-17), 5)}");
    }

    static void Checked()
    {
        Console.WriteLine($"add: {Try(() => checked(V(int.MaxValue) + 1))} {Try(() => checked(V(int.MaxValue) + -1))} " +
            $"{Try(() => checked(V(uint.MaxValue) + 1))} {Try(() => checked(V(long.MinValue) + -1))}");
        Console.WriteLine($"sub: {Try(() => checked(V(0u) - 1))} {Try(() => checked(V(5UL) - 5))} " +
            $"{Try(() => checked(-V(int.MinValue)))} {Try(() => Math.Abs(V(long.MinValue)))}");
        Console.WriteLine($"mul: {Try(() => checked(V(46340) * 46340))} {Try(() => checked(V(46341) * 46341))} " +
            $"{Try(() => checked(V(1L << 32) * -(1L << 31)))} {Try(() => checked(V(1UL << 32) * (1UL << 32)))}");
        foreach (long n in new[] { -129, -1, 255, 65536, 1L << 31, 1L << 32 })
            Console.WriteLine($"narrow {n}: {Try(() => checked((sbyte)n))} {Try(() => checked((byte)n))} {Try(() => checked((ushort)n))} " +
                $"{Try(() => checked((int)n))} {Try(() => checked((uint)n))} {Try(() => checked((ulong)n))}");
        foreach (double d in new[] { -0.9, 2147483647.9, 2147483648.0, 1e19, double.NaN })
            Console.WriteLine($"truncate {d}: {Try(() => checked((int)d))} {Try(() => checked((uint)d))} " +
                $"{Try(() => checked((long)d))} {Try(() => checked((ulong)d))}");
    }

    static void Floats()
    {
        double nan = V(double.NaN), zero = V(0.0);
        Console.WriteLine($"basic: {V(0.1) + 0.2} {V(0.1f) + 0.2f} {V(1.0) / 3} {V(1f) / 3} {(double)V(0.1f)} {V(5.5) % 2} {V(-5.5f) % 2}");
        Console.WriteLine($"special: {1 / zero} {1 / -zero} {zero / zero} {-zero} {zero == -zero} " +
            $"{V(double.Epsilon) / 2} {V(double.MaxValue) * 2} {(float)V(1e40)}");
        Console.WriteLine($"nan: {nan < 1} {nan >= 1} {!(nan > 1)} {nan != V(nan)} {nan.Equals(nan)} " +
            $"{nan.CompareTo(0)} {Math.Max(nan, 1)} {Math.Min(zero, -zero)}");
        foreach (double d in new[] { -1.9, 3e9, -3e9, 1e19, 1e30, double.NegativeInfinity, nan })
            Console.WriteLine($"saturate {d}: {(int)d} {(uint)d} {(long)d} {(ulong)d} {(int)(float)d}");
        Console.WriteLine($"widen: {(double)V(ulong.MaxValue)} {(float)V(uint.MaxValue)} {(float)V(16_777_217)} " +
            $"{(double)V(9_007_199_254_740_993L)} {(Half)V(3.14159f)}");
        foreach (double d in new[] { 0.5, 1.5, 2.5, -2.5, -0.4 })
            Console.WriteLine($"round {d}: {Math.Round(d)} {Math.Round(d, MidpointRounding.AwayFromZero)} " +
                $"{Math.Floor(d)} {Math.Ceiling(d)} {Math.Truncate(d)}");
        double x = V(0.1), y = V(10.0);
        Console.WriteLine($"separate rounding: {x * y - 1}, fused: {Math.FusedMultiplyAdd(x, y, -1)}, order: {V(1e16) + 1 + 1 - 1e16}");
        Console.WriteLine($"math: {Math.Sqrt(V(2.0))} {MathF.Sqrt(V(2f))} {Math.Pow(V(2.0), 10)} " +
            $"{Math.Sin(V(1.0)):F9} {Math.Exp(V(1.0)):F9} {Math.Atan2(V(-1.0), -1):F9}");
        Console.WriteLine($"raw: {BitConverter.DoubleToInt64Bits(V(-1.5)):X} {BitConverter.Int32BitsToSingle(V(0x40490FDB))} " +
            $"{Math.BitIncrement(V(1.0))} {Math.CopySign(3, -zero)}");
    }

    static void Main()
    {
        Integers();
        Checked();
        Floats();
    }
}
