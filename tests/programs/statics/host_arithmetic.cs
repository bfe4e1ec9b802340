// test: optimised
// Static constructors with arithmetic that an arm64 processor, or its C, does otherwise than x86-64. cilc evaluates
// them itself, so scripts/test-cross compiles this on both.
using System;
using System.Linq;

static class Inputs
{
    public static readonly double Zero = 0, Huge = 1e30, Tiny = double.Epsilon, Third = 1.0 / 3;
    public static readonly ulong Odd = 0x8000_0080_0000_0001;
    public static readonly byte High = 0xE9;
}

static class Signs
{
    public static readonly long[] Values = [(sbyte)Inputs.High, (char)(sbyte)Inputs.High, "é"u8[0], "é"[0], 1 << Inputs.High];
}

static class Conversions
{
    public static readonly long[] Values =
    [
        (int)Inputs.Huge, (int)-Inputs.Huge, (uint)-Inputs.Huge, (long)(ulong)Inputs.Huge, (long)-Inputs.Huge,
        (byte)Inputs.Huge, (short)-Inputs.Huge, BitConverter.SingleToInt32Bits(Inputs.Odd),
        BitConverter.DoubleToInt64Bits(Inputs.Odd),
    ];
}

static class Rounding
{
    public static readonly double[] Values =
        [Inputs.Third * 3 - 1, Inputs.Tiny * 3 / 2, (float)Inputs.Tiny, Inputs.Huge % Inputs.Third, Math.Sqrt(Inputs.Third), -Inputs.Zero];
}

static class Invalid
{
    public static readonly double[] Values =
        [Inputs.Zero / Inputs.Zero, Math.Sqrt(-Inputs.Third), (float)(Inputs.Zero / Inputs.Zero), Inputs.Huge / Inputs.Zero * Inputs.Zero];
}

static class Native
{
    public static readonly long[] Values =
    [
        double.ConvertToIntegerNative<int>(Inputs.Huge), double.ConvertToIntegerNative<long>(Inputs.Huge),
        BitConverter.DoubleToInt64Bits(Math.Sin(Inputs.Huge)), BitConverter.DoubleToInt64Bits(Math.Pow(Inputs.Third, 0.7)),
    ];
}

static class Program
{
    static void Main()
    {
        foreach (long[] values in new[] { Signs.Values, Conversions.Values, Bits(Rounding.Values), Bits(Invalid.Values), Native.Values })
            Console.WriteLine(string.Join(' ', values.Select(value => value.ToString("X"))));
    }

    static long[] Bits(double[] values) => Array.ConvertAll(values, BitConverter.DoubleToInt64Bits);
}
