// What every random program shares. generate.py copies it to the top of its output.
#pragma warning disable
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Support;

interface IPoke
{
    long Poke(int amount);
    long PokeTwice(int amount) => Poke(amount) ^ Poke(amount + 1);
}

sealed class Thrown : Exception { }

sealed class Holder<T>(T value)
{
    public T Value = value;
}

static class Support
{
    // Each call burns some, and returns at once when there is none. Loops are bounded, so every program ends.
    public static int Fuel;

    static ulong checksum, random;
    static string caught;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Mix(long value) => checksum = (BitOperations.RotateLeft(checksum, 23) ^ (ulong)value) * 0x9E3779B97F4A7C15;

    // Nothing specifies a NaN's sign or payload.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Mix(double value) => Mix(double.IsNaN(value) ? -1 : BitConverter.DoubleToInt64Bits(value));

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Caught(Exception exception)
    {
        string name = " " + exception.GetType().Name;
        Mix(name.Length * 256L + name[1]);
        if (!caught.Contains(name)) caught += name;
        return true;
    }

    // A value that no compiler can foresee: mostly small, so that checked arithmetic often succeeds.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static long Any()
    {
        random = random * 6364136223846793005 + 1442695040888963407;
        int small = (int)(random >> 40) & 63;
        return (random >> 61) switch { 0 => (long)random, 1 => (1L << small) - (small & 1), 2 => -small, _ => small };
    }

    // Hides a constant from the C# compiler, but not from an optimiser.
    public static T Same<T>(T value) => value;
    public static T As<T>(object value, T otherwise) => value is T found ? found : otherwise;
    public static T Larger<T>(T a, T b) where T : IComparisonOperators<T, T, bool> => a > b ? a : b;
    public static ref T Either<T>(bool first, ref T a, ref T b) => ref first ? ref a : ref b;
    public static void Swap<T>(ref T a, ref T b) => (a, b) = (b, a);
    public static long PokeInPlace<T>(ref T target, int amount) where T : IPoke => target.Poke(amount);

    public static void Run(string[] chosen, string seed, int rounds, Action program)
    {
        if (chosen.Length > 0 && chosen[0] != seed) return;
        (checksum, random, caught) = (0, ulong.Parse(seed), "");
        for (int round = 0; round < rounds; round++)
        {
            Fuel = 100;
            try { program(); }
            catch (Exception exception) { Caught(exception); }
        }
        Console.WriteLine(seed + " " + checksum.ToString("x16") + caught);
    }
}
