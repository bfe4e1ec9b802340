// test: optimised
// test: x86-64-v2
// test: environment DOTNET_EnableAVX512=0
// Vector128, Vector256 and System.Numerics on edge values, with a checksum for each expression.
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

record struct Tagged(string Tag, Vector256<int> Wide, byte Small, Vector128<float> Narrow);

// Its constructor uses no vector instruction, so it runs at build time.
static class Fields
{
    public static readonly Vector4 Corner;

    static Fields()
    {
        Corner.X = 1;
        Corner.W = 4;
    }
}

static unsafe class Program
{
    static readonly double[] Reals =
    [
        0.0, -0.0, 1, -1, 0.5, 1.5, -2.5, 0.1, 3e9, -3e9, 2147483648, 1e19, 1e300, double.NaN, double.PositiveInfinity,
        double.NegativeInfinity,
    ];
    static readonly OrderedDictionary<string, uint> Checksums = [];
    static readonly byte* Memory = (byte*)NativeMemory.AlignedAlloc(160, 32);
    static readonly Random Random = new(1);
    static string group;
    static int n;

    static long Edge(int bits) => Random.Next(5) switch
    {
        0 => Random.Next(-2, 3),
        1 => (1L << (bits - 1)) + Random.Next(-1, 2),
        2 => Random.Next(40),
        _ => Random.NextInt64() << 1,
    };

    // A tame round has reals whose sums are finite, so that the order of adding shows.
    static void Fill(int kind, bool tame)
    {
        for (int i = 0; i < 128; i++)
        {
            double real = tame ? Random.NextDouble() * 100 - 50 : Reals[Random.Next(Reals.Length)];
            if (kind < 4 && i % (1 << kind) == 0) *(long*)(Memory + i) = Edge(8 << kind);
            if (kind == 4 && i % 4 == 0) *(float*)(Memory + i) = (float)real;
            if (kind == 5 && i % 8 == 0) *(double*)(Memory + i) = real;
        }
    }

    // A result counts as its text, in which all NaNs are alike.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Note(object result, [CallerArgumentExpression(nameof(result))] string expression = null)
    {
        string name = $"{group} {expression}";
        uint checksum = Checksums.GetValueOrDefault(name);
        foreach (char character in result.ToString())
            checksum = (checksum + character) * 16777619;
        Checksums[name] = checksum;
    }

    // Which lane of a division fails first is the processor's affair.
    static object Try(Func<object> action)
    {
        try
        {
            return action();
        }
        catch (Exception exception)
        {
            return exception is ArithmeticException ? "arithmetic" : exception.GetType().Name;
        }
    }

    static void Check<T>() where T : unmanaged, INumber<T>
    {
        group = typeof(T) == typeof(float) || typeof(T) == typeof(double) ? "real" : "integer";
        Check128<T>();
        Check256<T>();
        CheckVariable<T>();
    }

    static void Main()
    {
        for (int round = 0; round < 96; round++)
        {
            n = round - 3;
            Fill(round % 6, tame: round % 18 >= 12);
            Check<sbyte>(); Check<byte>(); Check<short>(); Check<ushort>(); Check<int>(); Check<uint>();
            Check<long>(); Check<nuint>(); Check<float>(); Check<double>();
            group = "other";
            Convert128(); Convert256(); CheckHalves(); CheckNumerics();
        }
        foreach ((string name, uint checksum) in Checksums)
            Console.WriteLine($"{name} {checksum:x8}");
        Console.WriteLine(Try(() => Vector128<char>.Zero));
        Console.WriteLine(Try(() => Vector256.Create(1m)));
        Console.WriteLine(Try(() => Vector128<int>.One.As<int, bool>()));
        Console.WriteLine(Try(() => default(Vector<DayOfWeek>) + default(Vector<DayOfWeek>)));
        Console.WriteLine(Try(() => Vector128.Create((sbyte)-128) / Vector128.Create((sbyte)-1)));
        Console.WriteLine(Try(() => Vector128.Create(int.MinValue) / Vector128.Create(-1)));
        Console.WriteLine(Vector256.Round(Vector256.Exp(Vector256.Create(0.0, 1, -1, 10)) * 1000));
        Console.WriteLine(Vector128.Round(Vector128.Sin(Vector128.Create(0f, 1, -2, 100)) * 1000));
        Console.WriteLine(MathF.Round(MathF.ReciprocalEstimate(4) + MathF.ReciprocalSqrtEstimate(4), 2));
        Console.WriteLine(Fields.Corner * 2);
        Console.WriteLine(sizeof(Vector<byte>) == Vector<byte>.Count && Vector128.IsHardwareAccelerated);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Tagged Change(Tagged tagged, Vector128<float> addend)
    {
        addend += addend;
        return tagged with { Wide = -tagged.Wide, Narrow = tagged.Narrow + addend };
    }

    static void CheckHalves()
    {
        Vector256<int> wide = Vector256.Load((int*)Memory);
        Vector128<int> half = Vector128.Load((int*)(Memory + 33));
        Note(wide.GetLower()); Note(wide.GetUpper()); Note(wide.WithLower(half)); Note(wide.WithUpper(half));
        Note(half.ToVector256()); Note(half.ToVector256Unsafe().GetLower()); Note(Vector256.Create(half));
        Note(Vector256.Create(half, wide.GetUpper())); Note(half.GetUpper() + half.GetLower());
        Note(Vector512.Create(wide, ~wide) * n); Note(Vector128.Create(n, 1, half[2], -n));
        Note(Vector256.Create((short)n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, -15));
        Note(Vector128.Shuffle(half, Vector128.Create(3, -1, 4, 0))); Note(half.AsVector().AsVector256());
        Vector128<float> addend = half.AsSingle();
        Tagged[] tagged = [default, new("tag", wide, 7, Vector128<float>.Indices)];
        Func<Vector128<int>, Vector128<int>, Vector128<int>> max = Vector128.Max;
        Note(Change(tagged[1], addend)); Note(addend); Note(tagged[1]); Note(max(half, wide.GetLower()));
        half.StoreAlignedNonTemporal((int*)(Memory + 128));
        wide.GetUpper().StoreAligned((int*)(Memory + 144));
        Note(Vector256.Load(Memory + 128));
    }

    // Products are of small integers, so that it makes no difference whether they are fused with a sum.
    static void CheckNumerics()
    {
        Vector4 a = *(Vector4*)Memory, b = *(Vector4*)(Memory + 16), small = new(n, 2, -3, n % 5);
        Vector3 u = a.AsVector3(), v = *(Vector3*)(Memory + 20), w = small.AsVector3();
        Matrix4x4 matrix = Matrix4x4.CreateTranslation(w) * Matrix4x4.CreateScale(2);
        float real = a.X;
        Note(a + b); Note(a / b); Note(a * a.W); Note(Vector4.Dot(a, b)); Note(Vector4.Min(a, b));
        Note(a with { Y = b.Z }); Note(u - v); Note(Vector3.Dot(u, v)); Note(Vector3.Normalize(u));
        Note(Vector3.Cross(w, new(1, 2, 3))); Note(u == v); Note(u.AsVector128()); Note(a.AsVector2() * b.AsVector2());
        Note(a.AsVector2().Length()); Note(small.AsQuaternion() * new Quaternion(1, 2, 3, 4));
        Note(Plane.DotCoordinate(small.AsPlane(), w)); Note(Vector4.Transform(small, matrix));
        Note(Matrix4x4.Transpose(matrix)); Note(matrix.GetDeterminant());
        Note(Vector4.MultiplyAddEstimate(small, small, small)); Note(float.ConvertToIntegerNative<int>(real));
        Note(float.ConvertToIntegerNative<uint>(real)); Note(float.ConvertToIntegerNative<short>(real));
        Note(float.ConvertToIntegerNative<byte>(real)); Note(double.ConvertToIntegerNative<long>(real));
        Note(double.ConvertToIntegerNative<nint>(real)); Note(double.ConvertToIntegerNative<ulong>(real));
    }

    static Vector<T> Repeat<T>(int offset) where T : unmanaged
    {
        return Vector256.Create(Vector128.Load((T*)(Memory + offset))).AsVector();
    }

    // Its width depends on the processor, so only the first 16 bytes count.
    static void CheckVariable<T>() where T : unmanaged, INumber<T>
    {
        Vector<T> a = Repeat<T>(0), b = Repeat<T>(32);
        Note((a + b * a).AsVector128()); Note((a >> n).AsVector128()); Note(Vector.Min(a, b).AsVector128());
        Note(Vector.Abs(a).AsVector128()); Note(Vector.LessThan(a, b).AsVector128());
        Note(Vector.ConditionalSelect(a, b, ~b).AsVector128()); Note(Vector<T>.Indices.AsVector128());
        Note(new Vector<T>(b[1]).AsVector128()); Note(Vector.EqualsAny(a, b)); Note(a[Vector<T>.Count - 1]);
        Note(Vector.Sum(Vector<T>.One) == T.CreateChecked(Vector<T>.Count));
    }

    static void Check128<T>() where T : unmanaged, INumber<T>
    {
        Vector128<T> a = Vector128.Load((T*)Memory), b = Vector128.LoadUnsafe(ref *(T*)(Memory + 32));
        Vector128<T> c = Vector128.LoadUnsafe(ref *(T*)(Memory + 64), 1);
        T s = *(T*)Memory;
        Note(a + b); Note(a - b); Note(a * b); Note(a * s); Note(s * a); Note(-a); Note(~a); Note(a & b); Note(a | b);
        Note(a ^ b); Note(a << n); Note(a >> n); Note(a >>> n); Note(a == b); Note(a != b); Note(a == +a);
        Note(a.Equals(b)); Note(a.Equals(a)); Note(Vector128.AndNot(a, b)); Note(Vector128.ConditionalSelect(a, b, c));
        Note(Vector128.Abs(a)); Note(Vector128.CopySign(a, b)); Note(Vector128.AddSaturate(a, b));
        Note(Vector128.SubtractSaturate(a, b)); Note(Vector128.Min(a, b)); Note(Vector128.Max(a, b));
        Note(Vector128.MinNative(a, b)); Note(Vector128.MaxNative(a, b)); Note(Vector128.MinNumber(a, b));
        Note(Vector128.MaxNumber(a, b)); Note(Vector128.MinMagnitude(a, b)); Note(Vector128.MaxMagnitudeNumber(a, b));
        Note(Vector128.Equals(a, b)); Note(Vector128.EqualsAny(a, b)); Note(Vector128.LessThan(a, b));
        Note(Vector128.LessThanAll(a, b)); Note(Vector128.LessThanAny(a, b)); Note(Vector128.LessThanOrEqual(a, b));
        Note(Vector128.LessThanOrEqualAll(a, b)); Note(Vector128.LessThanOrEqualAny(a, b));
        Note(Vector128.GreaterThan(a, b)); Note(Vector128.GreaterThanAll(a, b)); Note(Vector128.GreaterThanAny(a, b));
        Note(Vector128.GreaterThanOrEqual(a, b)); Note(Vector128.GreaterThanOrEqualAll(a, b));
        Note(Vector128.GreaterThanOrEqualAny(a, b)); Note(Vector128.IsNegative(a)); Note(Vector128.IsNaN(a));
        Note(Vector128.IndexOf(a, s)); Note(Vector128.Create(s)); Note(Vector128.CreateScalar(s));
        Note(Vector128.CreateScalarUnsafe(s).ToScalar()); Note(Vector128.CreateSequence(T.One, T.One + T.One));
        Note(Vector128<T>.One); Note(Vector128<T>.AllBitsSet); Note(Vector128<T>.Zero); Note(Vector128.Sum(a));
        Note(Vector128.Dot(a, b)); Note(Vector128<T>.Count); Note(a.ExtractMostSignificantBits());
        Note(Try(() => a / b)); Note(Try(() => a / s)); Note(Try(() => a.GetElement(n)));
        Note(Try(() => a.WithElement(n, s)));
        T[] stored = new T[Vector128<T>.Count + 2];
        b.StoreUnsafe(ref stored[0], 1);
        Note(string.Join(',', stored));
    }

    static void Convert128()
    {
        Vector128<byte> a = Vector128.LoadAligned(Memory), b = Vector128.LoadAlignedNonTemporal(Memory + 32);
        Vector128<float> f = a.AsSingle();
        Vector128<double> d = a.AsDouble();
        Note(Vector128.Sqrt(f)); Note(Vector128.Floor(f)); Note(Vector128.Ceiling(f)); Note(Vector128.Truncate(f));
        Note(Vector128.Round(f)); Note(Vector128.ConvertToInt32(f)); Note(Vector128.ConvertToInt32Native(f));
        Note(Vector128.ConvertToUInt32(f)); Note(Vector128.ConvertToUInt32Native(f)); Note(Vector128.Sqrt(d));
        Note(Vector128.Floor(d)); Note(Vector128.Ceiling(d)); Note(Vector128.Truncate(d)); Note(Vector128.Round(d));
        Note(Vector128.ConvertToInt64(d)); Note(Vector128.ConvertToInt64Native(d)); Note(Vector128.ConvertToUInt64(d));
        Note(Vector128.ConvertToUInt64Native(d)); Note(Vector128.Round(d, MidpointRounding.AwayFromZero));
        Note(Vector128.FusedMultiplyAdd(f, b.AsSingle(), f)); Note(Vector128.FusedMultiplyAdd(d, b.AsDouble(), d));
        Note(Vector128.ConvertToSingle(a.AsInt32())); Note(Vector128.ConvertToSingle(a.AsUInt32()));
        Note(Vector128.ConvertToDouble(a.AsInt64())); Note(Vector128.ConvertToDouble(a.AsUInt64()));
        Note(Vector128.ShiftLeft(a, n)); Note(Vector128.ShiftRightLogical(a.AsSByte(), n));
        Note(Vector128.ShiftRightArithmetic(a.AsInt64(), n)); Note(Vector128.Widen(a.AsSByte()));
        Note(Vector128.Widen(a.AsByte())); Note(Vector128.Widen(a.AsInt16())); Note(Vector128.Widen(a.AsUInt16()));
        Note(Vector128.Widen(a.AsInt32())); Note(Vector128.Widen(a.AsUInt32())); Note(Vector128.Widen(a.AsSingle()));
        Note(Vector128.Narrow(a.AsInt16(), b.AsInt16())); Note(Vector128.Narrow(a.AsUInt16(), b.AsUInt16()));
        Note(Vector128.Narrow(a.AsInt32(), b.AsInt32())); Note(Vector128.Narrow(a.AsUInt32(), b.AsUInt32()));
        Note(Vector128.Narrow(a.AsInt64(), b.AsInt64())); Note(Vector128.Narrow(a.AsUInt64(), b.AsUInt64()));
        Note(Vector128.Narrow(a.AsDouble(), b.AsDouble()));
        Note(Vector128.NarrowWithSaturation(a.AsInt16(), b.AsInt16()));
        Note(Vector128.NarrowWithSaturation(a.AsUInt16(), b.AsUInt16()));
        Note(Vector128.NarrowWithSaturation(a.AsInt32(), b.AsInt32()));
        Note(Vector128.NarrowWithSaturation(a.AsUInt32(), b.AsUInt32()));
        Note(Vector128.NarrowWithSaturation(a.AsInt64(), b.AsInt64()));
        Note(Vector128.NarrowWithSaturation(a.AsUInt64(), b.AsUInt64()));
        Note(Vector128.NarrowWithSaturation(a.AsDouble(), b.AsDouble()));
        Note(Vector128.Shuffle(a.AsByte(), b.AsByte())); Note(Vector128.Shuffle(a.AsSByte(), b.AsSByte()));
        Note(Vector128.Shuffle(a.AsInt16(), b.AsInt16())); Note(Vector128.Shuffle(a.AsSingle(), b.AsInt32()));
        Note(Vector128.Shuffle(a.AsUInt32(), b.AsUInt32())); Note(Vector128.Shuffle(a.AsDouble(), b.AsInt64()));
        Note(Vector128.Shuffle(a.AsByte(), b.AsByte() & Vector128.Create((byte)(Vector128<byte>.Count * 2 - 1))));
        Note(Vector128.Shuffle(a.AsInt16(), b.AsInt16() & Vector128.Create((short)(Vector128<short>.Count * 2 - 1))));
        Note(Vector128.Shuffle(a.AsInt32(), b.AsInt32() & Vector128.Create((int)(Vector128<int>.Count * 2 - 1))));
        Note(Vector128.Shuffle(a.AsInt64(), b.AsInt64() & Vector128.Create((long)(Vector128<long>.Count * 2 - 1))));
        Note(Vector128.ShuffleNative(a.AsByte(), b.AsByte() & Vector128.Create((byte)(Vector128<byte>.Count - 1))));
        Note(Vector128.ShuffleNative(a.AsInt16(), b.AsInt16() & Vector128.Create((short)(Vector128<short>.Count - 1))));
        Note(Vector128.ShuffleNative(a.AsInt32(), b.AsInt32() & Vector128.Create((int)(Vector128<int>.Count - 1))));
        Note(Vector128.ShuffleNative(a.AsInt64(), b.AsInt64() & Vector128.Create((long)(Vector128<long>.Count - 1))));
    }

    static void Check256<T>() where T : unmanaged, INumber<T>
    {
        Vector256<T> a = Vector256.Load((T*)Memory), b = Vector256.LoadUnsafe(ref *(T*)(Memory + 32));
        Vector256<T> c = Vector256.LoadUnsafe(ref *(T*)(Memory + 64), 1);
        T s = *(T*)Memory;
        Note(a + b); Note(a - b); Note(a * b); Note(a * s); Note(s * a); Note(-a); Note(~a); Note(a & b); Note(a | b);
        Note(a ^ b); Note(a << n); Note(a >> n); Note(a >>> n); Note(a == b); Note(a != b); Note(a == +a);
        Note(a.Equals(b)); Note(a.Equals(a)); Note(Vector256.AndNot(a, b)); Note(Vector256.ConditionalSelect(a, b, c));
        Note(Vector256.Abs(a)); Note(Vector256.CopySign(a, b)); Note(Vector256.AddSaturate(a, b));
        Note(Vector256.SubtractSaturate(a, b)); Note(Vector256.Min(a, b)); Note(Vector256.Max(a, b));
        Note(Vector256.MinNative(a, b)); Note(Vector256.MaxNative(a, b)); Note(Vector256.MinNumber(a, b));
        Note(Vector256.MaxNumber(a, b)); Note(Vector256.MinMagnitude(a, b)); Note(Vector256.MaxMagnitudeNumber(a, b));
        Note(Vector256.Equals(a, b)); Note(Vector256.EqualsAny(a, b)); Note(Vector256.LessThan(a, b));
        Note(Vector256.LessThanAll(a, b)); Note(Vector256.LessThanAny(a, b)); Note(Vector256.LessThanOrEqual(a, b));
        Note(Vector256.LessThanOrEqualAll(a, b)); Note(Vector256.LessThanOrEqualAny(a, b));
        Note(Vector256.GreaterThan(a, b)); Note(Vector256.GreaterThanAll(a, b)); Note(Vector256.GreaterThanAny(a, b));
        Note(Vector256.GreaterThanOrEqual(a, b)); Note(Vector256.GreaterThanOrEqualAll(a, b));
        Note(Vector256.GreaterThanOrEqualAny(a, b)); Note(Vector256.IsNegative(a)); Note(Vector256.IsNaN(a));
        Note(Vector256.IndexOf(a, s)); Note(Vector256.Create(s)); Note(Vector256.CreateScalar(s));
        Note(Vector256.CreateScalarUnsafe(s).ToScalar()); Note(Vector256.CreateSequence(T.One, T.One + T.One));
        Note(Vector256<T>.One); Note(Vector256<T>.AllBitsSet); Note(Vector256<T>.Zero); Note(Vector256.Sum(a));
        Note(Vector256.Dot(a, b)); Note(Vector256<T>.Count); Note(a.ExtractMostSignificantBits());
        Note(Try(() => a / b)); Note(Try(() => a / s)); Note(Try(() => a.GetElement(n)));
        Note(Try(() => a.WithElement(n, s)));
        T[] stored = new T[Vector256<T>.Count + 2];
        b.StoreUnsafe(ref stored[0], 1);
        Note(string.Join(',', stored));
    }

    static void Convert256()
    {
        Vector256<byte> a = Vector256.LoadAligned(Memory), b = Vector256.LoadAlignedNonTemporal(Memory + 32);
        Vector256<float> f = a.AsSingle();
        Vector256<double> d = a.AsDouble();
        Note(Vector256.Sqrt(f)); Note(Vector256.Floor(f)); Note(Vector256.Ceiling(f)); Note(Vector256.Truncate(f));
        Note(Vector256.Round(f)); Note(Vector256.ConvertToInt32(f)); Note(Vector256.ConvertToInt32Native(f));
        Note(Vector256.ConvertToUInt32(f)); Note(Vector256.ConvertToUInt32Native(f)); Note(Vector256.Sqrt(d));
        Note(Vector256.Floor(d)); Note(Vector256.Ceiling(d)); Note(Vector256.Truncate(d)); Note(Vector256.Round(d));
        Note(Vector256.ConvertToInt64(d)); Note(Vector256.ConvertToInt64Native(d)); Note(Vector256.ConvertToUInt64(d));
        Note(Vector256.ConvertToUInt64Native(d)); Note(Vector256.Round(d, MidpointRounding.AwayFromZero));
        Note(Vector256.FusedMultiplyAdd(f, b.AsSingle(), f)); Note(Vector256.FusedMultiplyAdd(d, b.AsDouble(), d));
        Note(Vector256.ConvertToSingle(a.AsInt32())); Note(Vector256.ConvertToSingle(a.AsUInt32()));
        Note(Vector256.ConvertToDouble(a.AsInt64())); Note(Vector256.ConvertToDouble(a.AsUInt64()));
        Note(Vector256.ShiftLeft(a, n)); Note(Vector256.ShiftRightLogical(a.AsSByte(), n));
        Note(Vector256.ShiftRightArithmetic(a.AsInt64(), n)); Note(Vector256.Widen(a.AsSByte()));
        Note(Vector256.Widen(a.AsByte())); Note(Vector256.Widen(a.AsInt16())); Note(Vector256.Widen(a.AsUInt16()));
        Note(Vector256.Widen(a.AsInt32())); Note(Vector256.Widen(a.AsUInt32())); Note(Vector256.Widen(a.AsSingle()));
        Note(Vector256.Narrow(a.AsInt16(), b.AsInt16())); Note(Vector256.Narrow(a.AsUInt16(), b.AsUInt16()));
        Note(Vector256.Narrow(a.AsInt32(), b.AsInt32())); Note(Vector256.Narrow(a.AsUInt32(), b.AsUInt32()));
        Note(Vector256.Narrow(a.AsInt64(), b.AsInt64())); Note(Vector256.Narrow(a.AsUInt64(), b.AsUInt64()));
        Note(Vector256.Narrow(a.AsDouble(), b.AsDouble()));
        Note(Vector256.NarrowWithSaturation(a.AsInt16(), b.AsInt16()));
        Note(Vector256.NarrowWithSaturation(a.AsUInt16(), b.AsUInt16()));
        Note(Vector256.NarrowWithSaturation(a.AsInt32(), b.AsInt32()));
        Note(Vector256.NarrowWithSaturation(a.AsUInt32(), b.AsUInt32()));
        Note(Vector256.NarrowWithSaturation(a.AsInt64(), b.AsInt64()));
        Note(Vector256.NarrowWithSaturation(a.AsUInt64(), b.AsUInt64()));
        Note(Vector256.NarrowWithSaturation(a.AsDouble(), b.AsDouble()));
        Note(Vector256.Shuffle(a.AsByte(), b.AsByte())); Note(Vector256.Shuffle(a.AsSByte(), b.AsSByte()));
        Note(Vector256.Shuffle(a.AsInt16(), b.AsInt16())); Note(Vector256.Shuffle(a.AsSingle(), b.AsInt32()));
        Note(Vector256.Shuffle(a.AsUInt32(), b.AsUInt32())); Note(Vector256.Shuffle(a.AsDouble(), b.AsInt64()));
        Note(Vector256.Shuffle(a.AsByte(), b.AsByte() & Vector256.Create((byte)(Vector256<byte>.Count * 2 - 1))));
        Note(Vector256.Shuffle(a.AsInt16(), b.AsInt16() & Vector256.Create((short)(Vector256<short>.Count * 2 - 1))));
        Note(Vector256.Shuffle(a.AsInt32(), b.AsInt32() & Vector256.Create((int)(Vector256<int>.Count * 2 - 1))));
        Note(Vector256.Shuffle(a.AsInt64(), b.AsInt64() & Vector256.Create((long)(Vector256<long>.Count * 2 - 1))));
        Note(Vector256.ShuffleNative(a.AsByte(), b.AsByte() & Vector256.Create((byte)(Vector256<byte>.Count - 1))));
        Note(Vector256.ShuffleNative(a.AsInt16(), b.AsInt16() & Vector256.Create((short)(Vector256<short>.Count - 1))));
        Note(Vector256.ShuffleNative(a.AsInt32(), b.AsInt32() & Vector256.Create((int)(Vector256<int>.Count - 1))));
        Note(Vector256.ShuffleNative(a.AsInt64(), b.AsInt64() & Vector256.Create((long)(Vector256<long>.Count - 1))));
    }
}
