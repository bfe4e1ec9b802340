// test: jit
// test: optimised
// test: environment DOTNET_EnableAVX512=0
// Every public method of the X86 classes of x86-64-v3, with every immediate. It prints a checksum for each name.
#pragma warning disable CA1857, SYSLIB5004
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

[StructLayout(LayoutKind.Explicit)]
struct Scalar
{
    [FieldOffset(0)] public sbyte I8; [FieldOffset(0)] public byte U8;
    [FieldOffset(0)] public short I16; [FieldOffset(0)] public ushort U16;
    [FieldOffset(0)] public int I32; [FieldOffset(0)] public uint U32;
    [FieldOffset(0)] public long I64; [FieldOffset(0)] public ulong U64;
}

[StructLayout(LayoutKind.Explicit)]
struct Xmm
{
    [FieldOffset(0)] public Vector128<sbyte> I8; [FieldOffset(0)] public Vector128<byte> U8;
    [FieldOffset(0)] public Vector128<short> I16; [FieldOffset(0)] public Vector128<ushort> U16;
    [FieldOffset(0)] public Vector128<int> I32; [FieldOffset(0)] public Vector128<uint> U32;
    [FieldOffset(0)] public Vector128<long> I64; [FieldOffset(0)] public Vector128<ulong> U64;
    [FieldOffset(0)] public Vector128<float> F32; [FieldOffset(0)] public Vector128<double> F64;
}

[StructLayout(LayoutKind.Explicit)]
struct Ymm
{
    [FieldOffset(0)] public Vector256<sbyte> I8; [FieldOffset(0)] public Vector256<byte> U8;
    [FieldOffset(0)] public Vector256<short> I16; [FieldOffset(0)] public Vector256<ushort> U16;
    [FieldOffset(0)] public Vector256<int> I32; [FieldOffset(0)] public Vector256<uint> U32;
    [FieldOffset(0)] public Vector256<long> I64; [FieldOffset(0)] public Vector256<ulong> U64;
    [FieldOffset(0)] public Vector256<float> F32; [FieldOffset(0)] public Vector256<double> F64;
}

static unsafe class Program
{
    static readonly double[] Reals =
    [
        0.0, -0.0, 1, -1, 0.5, 1.5, -2.5, 1e-40, 3e9, -3e9, 2147483648, 1e19, double.NaN, double.PositiveInfinity,
        double.NegativeInfinity, 1234.567,
    ];
    static readonly OrderedDictionary<string, uint> Checksums = [];
    static readonly byte* Memory = (byte*)NativeMemory.AlignedAlloc(2048, 32);
    static readonly Random Random = new(1);

    // The operands of a round. `n` is the immediate, and those that end in i and j are indexes to gather by.
    static Scalar s0, s1, s2;
    static Xmm x0, x1, x2, xi, xj;
    static Ymm y0, y1, y2, yi, yj;
    static byte n;
    static int stores;

    static byte Scale => (byte)(1 << (n & 3));
    static byte* In => Memory + 512;
    static byte* Out => Memory + 1024 + 32 * stores++;

    // Estimates differ between processors, so they are taken of numbers whose results are far from a rounding point.
    static Vector256<float> Squares => Vector256.Create(1f, 4, 16, 0.25f, 0, -0f, float.PositiveInfinity, 0.0625f);
    static object Rough(Vector128<float> estimate) => Vector128.Round(estimate * 64);
    static object Rough(Vector256<float> estimate) => Vector256.Round(estimate * 64);

    static long Edge(int bits) => Random.Next(6) switch
    {
        0 => Random.Next(-2, 3),
        1 => (1L << (bits - 1)) + Random.Next(-1, 2),
        2 => Random.Next(70),
        3 => (1L << Random.Next(bits)) - Random.Next(2),
        _ => Random.NextInt64() << 1,
    };

    static void Fill(int kind)
    {
        for (int i = 0; i < 1024; i++)
        {
            if (kind < 4 && i % (1 << kind) == 0) *(long*)(Memory + i) = Edge(8 << kind);
            if (kind is 4 or 5 && i % 4 == 0) *(float*)(Memory + i) = (float)Reals[Random.Next(Reals.Length)];
            if (kind == 6 && i % 8 == 0) *(double*)(Memory + i) = Reals[Random.Next(Reals.Length)];
        }
        (s0, s1, s2) = (((Scalar*)Memory)[0], ((Scalar*)Memory)[1], ((Scalar*)Memory)[2]);
        (x0, x1, x2) = (((Xmm*)Memory)[2], ((Xmm*)Memory)[3], ((Xmm*)Memory)[4]);
        (y0, y1, y2) = (((Ymm*)Memory)[3], ((Ymm*)Memory)[4], ((Ymm*)Memory)[5]);
        (yi.I32, yj.I64) = (y2.I32 << 26 >> 26, y2.I64 << 58 >> 58);
        (xi.I32, xj.I64) = (yi.I32.GetUpper(), yj.I64.GetUpper());
    }

    // Results count as their text, in which all NaNs are alike. So does whatever was stored through Out.
    static void Note(string name, params ReadOnlySpan<object> results)
    {
        uint checksum = Checksums.GetValueOrDefault(name);
        foreach (object result in results)
            foreach (char character in result.ToString())
                checksum = (checksum + character) * 16777619;
        Span<byte> stored = new(Memory + 1024, 32 * stores);
        foreach (byte value in stored)
            checksum = (checksum + value) * 16777619;
        stored.Fill(0x55);
        stores = 0;
        Checksums[name] = checksum;
    }

    static object Try(Func<object> action)
    {
        try
        {
            return action();
        }
        catch (Exception exception)
        {
            return $"{exception.GetType().Name}: {exception.Message}";
        }
    }

    static void Main()
    {
        new Span<byte>(Memory, 2048).Fill(0x55);
        for (int round = 0; round < 256; round++)
        {
            n = (byte)round;
            Fill(round % 7);
            CheckX86Base(); CheckDivision(); CheckPopcnt(); CheckConstantsAndDelegates();
            CheckSse(); CheckSse2(); CheckSse3(); CheckSsse3(); CheckSse41(); CheckSse42();
            if (!Avx2.IsSupported) continue;
            CheckAvx(); CheckAvx2(); CheckFma(); CheckBmi1(); CheckBmi2(); CheckLzcnt();
        }
        foreach ((string name, uint checksum) in Checksums)
            Console.WriteLine($"{name} {checksum:x8}");
        Console.WriteLine(X86Base.CpuId(1, 0).Edx >> 26 & 1);
        Console.WriteLine(Try(() => Sse2.LoadVector128((int*)null)));
        Console.WriteLine(Try(() => Avx.Compare(x0.F32, x1.F32, (FloatComparisonMode)n)));
        Console.WriteLine(Try(() => Avx2.GatherVector128((int*)In, xi.I32, n)));
        Console.WriteLine(Try(() => Avx2.GatherVector128((int*)In, xi.I32, 3)));
        Console.WriteLine(Try(() => Avx512F.Abs(Vector512<int>.One)));
    }

    static void CheckDivision()
    {
        Note("X86Base.DivRem", Try(() => X86Base.DivRem(s0.U32, s1.U32, s2.U32)),
            Try(() => X86Base.DivRem(s0.U32, s1.I32 >> 3, s2.I32)),
            Try(() => X86Base.DivRem((nuint)s0.U64, (nuint)s1.U64, (nuint)s2.U64)),
            Try(() => X86Base.DivRem((nuint)s0.U64, (nint)s1.I64 >> 3, (nint)s2.I64)));
        Note("X86Base.X64.DivRem", Try(() => X86Base.X64.DivRem(s0.U64, s1.U64, s2.U64)),
            Try(() => X86Base.X64.DivRem(s0.U64, s0.I64 >> 63, s2.I64)));
    }

    static void CheckConstantsAndDelegates()
    {
        Note("constants", Sse.Shuffle(x0.F32, x1.F32, 0x1B), Ssse3.AlignRight(x0.U8, x1.U8, 21),
            Sse41.Insert(x0.F32, x1.F32, 0x9A), Sse41.DotProduct(x0.F64, x1.F64, 0x31), Sse41.Extract(x0.U8, 19),
            Sse2.ShiftLeftLogical(x0.I16, 16), Sse2.ShiftRightArithmetic(x0.I32, 40));
        Func<Vector128<int>, Vector128<int>, Vector128<int>> add = Sse2.Add;
        Func<Vector128<int>, byte, Vector128<int>> shuffle = Sse2.Shuffle;
        Func<uint, byte, uint> checksum = Sse42.Crc32;
        Note("delegates", add(x0.I32, x1.I32), shuffle(x0.I32, n), checksum(s0.U32, n));
    }

    static void CheckX86Base()
    {
        X86Base.Pause(); Note("X86Base.Pause");
    }

    static void CheckPopcnt()
    {
        Note("Popcnt.X64.PopCount", Popcnt.X64.PopCount(s0.U64));
        Note("Popcnt.PopCount", Popcnt.PopCount(s0.U32));
    }

    static void CheckSse()
    {
        Note("Sse.X64.ConvertScalarToVector128Single", Sse.X64.ConvertScalarToVector128Single(x0.F32, s1.I64));
        Note("Sse.X64.ConvertToInt64", Sse.X64.ConvertToInt64(x0.F32));
        Note("Sse.X64.ConvertToInt64WithTruncation", Sse.X64.ConvertToInt64WithTruncation(x0.F32));
        Note("Sse.Add", Sse.Add(x0.F32, x1.F32));
        Note("Sse.AddScalar", Sse.AddScalar(x0.F32, x1.F32));
        Note("Sse.And", Sse.And(x0.F32, x1.F32));
        Note("Sse.AndNot", Sse.AndNot(x0.F32, x1.F32));
        Note("Sse.CompareEqual", Sse.CompareEqual(x0.F32, x1.F32));
        Note("Sse.CompareGreaterThan", Sse.CompareGreaterThan(x0.F32, x1.F32));
        Note("Sse.CompareGreaterThanOrEqual", Sse.CompareGreaterThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareLessThan", Sse.CompareLessThan(x0.F32, x1.F32));
        Note("Sse.CompareLessThanOrEqual", Sse.CompareLessThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareNotEqual", Sse.CompareNotEqual(x0.F32, x1.F32));
        Note("Sse.CompareNotGreaterThan", Sse.CompareNotGreaterThan(x0.F32, x1.F32));
        Note("Sse.CompareNotGreaterThanOrEqual", Sse.CompareNotGreaterThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareNotLessThan", Sse.CompareNotLessThan(x0.F32, x1.F32));
        Note("Sse.CompareNotLessThanOrEqual", Sse.CompareNotLessThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareOrdered", Sse.CompareOrdered(x0.F32, x1.F32));
        Note("Sse.CompareScalarEqual", Sse.CompareScalarEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarGreaterThan", Sse.CompareScalarGreaterThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarGreaterThanOrEqual", Sse.CompareScalarGreaterThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarLessThan", Sse.CompareScalarLessThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarLessThanOrEqual", Sse.CompareScalarLessThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarNotEqual", Sse.CompareScalarNotEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarNotGreaterThan", Sse.CompareScalarNotGreaterThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarNotGreaterThanOrEqual", Sse.CompareScalarNotGreaterThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarNotLessThan", Sse.CompareScalarNotLessThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarNotLessThanOrEqual", Sse.CompareScalarNotLessThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrdered", Sse.CompareScalarOrdered(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrderedEqual", Sse.CompareScalarOrderedEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrderedGreaterThan", Sse.CompareScalarOrderedGreaterThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrderedGreaterThanOrEqual", Sse.CompareScalarOrderedGreaterThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrderedLessThan", Sse.CompareScalarOrderedLessThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrderedLessThanOrEqual", Sse.CompareScalarOrderedLessThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarOrderedNotEqual", Sse.CompareScalarOrderedNotEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnordered", Sse.CompareScalarUnordered(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnorderedEqual", Sse.CompareScalarUnorderedEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnorderedGreaterThan", Sse.CompareScalarUnorderedGreaterThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnorderedGreaterThanOrEqual",
            Sse.CompareScalarUnorderedGreaterThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnorderedLessThan", Sse.CompareScalarUnorderedLessThan(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnorderedLessThanOrEqual", Sse.CompareScalarUnorderedLessThanOrEqual(x0.F32, x1.F32));
        Note("Sse.CompareScalarUnorderedNotEqual", Sse.CompareScalarUnorderedNotEqual(x0.F32, x1.F32));
        Note("Sse.CompareUnordered", Sse.CompareUnordered(x0.F32, x1.F32));
        Note("Sse.ConvertScalarToVector128Single", Sse.ConvertScalarToVector128Single(x0.F32, s1.I32));
        Note("Sse.ConvertToInt32", Sse.ConvertToInt32(x0.F32));
        Note("Sse.ConvertToInt32WithTruncation", Sse.ConvertToInt32WithTruncation(x0.F32));
        Note("Sse.Divide", Sse.Divide(x0.F32, x1.F32));
        Note("Sse.DivideScalar", Sse.DivideScalar(x0.F32, x1.F32));
        Note("Sse.LoadAlignedVector128", Sse.LoadAlignedVector128((float*)In));
        Note("Sse.LoadHigh", Sse.LoadHigh(x0.F32, (float*)In));
        Note("Sse.LoadLow", Sse.LoadLow(x0.F32, (float*)In));
        Note("Sse.LoadScalarVector128", Sse.LoadScalarVector128((float*)In));
        Note("Sse.LoadVector128", Sse.LoadVector128((float*)In));
        Note("Sse.Max", Sse.Max(x0.F32, x1.F32));
        Note("Sse.MaxScalar", Sse.MaxScalar(x0.F32, x1.F32));
        Note("Sse.Min", Sse.Min(x0.F32, x1.F32));
        Note("Sse.MinScalar", Sse.MinScalar(x0.F32, x1.F32));
        Note("Sse.MoveHighToLow", Sse.MoveHighToLow(x0.F32, x1.F32));
        Note("Sse.MoveLowToHigh", Sse.MoveLowToHigh(x0.F32, x1.F32));
        Note("Sse.MoveMask", Sse.MoveMask(x0.F32));
        Note("Sse.MoveScalar", Sse.MoveScalar(x0.F32, x1.F32));
        Note("Sse.Multiply", Sse.Multiply(x0.F32, x1.F32));
        Note("Sse.MultiplyScalar", Sse.MultiplyScalar(x0.F32, x1.F32));
        Note("Sse.Or", Sse.Or(x0.F32, x1.F32));
        Sse.Prefetch0((void*)In); Note("Sse.Prefetch0");
        Sse.Prefetch1((void*)In); Note("Sse.Prefetch1");
        Sse.Prefetch2((void*)In); Note("Sse.Prefetch2");
        Sse.PrefetchNonTemporal((void*)In); Note("Sse.PrefetchNonTemporal");
        Note("Sse.Reciprocal", Rough(Sse.Reciprocal(Squares.GetLower())));
        Note("Sse.ReciprocalScalar", Rough(Sse.ReciprocalScalar(Squares.GetLower())),
            Rough(Sse.ReciprocalScalar(x0.F32, Squares.GetLower())));
        Note("Sse.ReciprocalSqrt", Rough(Sse.ReciprocalSqrt(Squares.GetLower())));
        Note("Sse.ReciprocalSqrtScalar", Rough(Sse.ReciprocalSqrtScalar(Squares.GetLower())),
            Rough(Sse.ReciprocalSqrtScalar(x0.F32, Squares.GetLower())));
        Note("Sse.Shuffle", Sse.Shuffle(x0.F32, x1.F32, n));
        Note("Sse.Sqrt", Sse.Sqrt(x0.F32));
        Note("Sse.SqrtScalar", Sse.SqrtScalar(x0.F32), Sse.SqrtScalar(x0.F32, x1.F32));
        Sse.Store((float*)Out, x0.F32); Note("Sse.Store");
        Sse.StoreAligned((float*)Out, x0.F32); Note("Sse.StoreAligned");
        Sse.StoreAlignedNonTemporal((float*)Out, x0.F32); Note("Sse.StoreAlignedNonTemporal");
        Sse.StoreFence(); Note("Sse.StoreFence");
        Sse.StoreHigh((float*)Out, x0.F32); Note("Sse.StoreHigh");
        Sse.StoreLow((float*)Out, x0.F32); Note("Sse.StoreLow");
        Sse.StoreScalar((float*)Out, x0.F32); Note("Sse.StoreScalar");
        Note("Sse.Subtract", Sse.Subtract(x0.F32, x1.F32));
        Note("Sse.SubtractScalar", Sse.SubtractScalar(x0.F32, x1.F32));
        Note("Sse.UnpackHigh", Sse.UnpackHigh(x0.F32, x1.F32));
        Note("Sse.UnpackLow", Sse.UnpackLow(x0.F32, x1.F32));
        Note("Sse.Xor", Sse.Xor(x0.F32, x1.F32));
    }

    static void CheckSse2()
    {
        Note("Sse2.X64.ConvertScalarToVector128Double", Sse2.X64.ConvertScalarToVector128Double(x0.F64, s1.I64));
        Note("Sse2.X64.ConvertScalarToVector128Int64", Sse2.X64.ConvertScalarToVector128Int64(s0.I64));
        Note("Sse2.X64.ConvertScalarToVector128UInt64", Sse2.X64.ConvertScalarToVector128UInt64(s0.U64));
        Note("Sse2.X64.ConvertToInt64", Sse2.X64.ConvertToInt64(x0.I64), Sse2.X64.ConvertToInt64(x0.F64));
        Note("Sse2.X64.ConvertToInt64WithTruncation", Sse2.X64.ConvertToInt64WithTruncation(x0.F64));
        Note("Sse2.X64.ConvertToUInt64", Sse2.X64.ConvertToUInt64(x0.U64));
        Sse2.X64.StoreNonTemporal((long*)Out, s0.I64); Sse2.X64.StoreNonTemporal((ulong*)Out, s0.U64);
        Note("Sse2.X64.StoreNonTemporal");
        Note("Sse2.Add", Sse2.Add(x0.U8, x1.U8), Sse2.Add(x0.I8, x1.I8), Sse2.Add(x0.I16, x1.I16),
            Sse2.Add(x0.U16, x1.U16), Sse2.Add(x0.I32, x1.I32), Sse2.Add(x0.U32, x1.U32), Sse2.Add(x0.I64, x1.I64),
            Sse2.Add(x0.U64, x1.U64), Sse2.Add(x0.F64, x1.F64));
        Note("Sse2.AddScalar", Sse2.AddScalar(x0.F64, x1.F64));
        Note("Sse2.AddSaturate", Sse2.AddSaturate(x0.I8, x1.I8), Sse2.AddSaturate(x0.U8, x1.U8),
            Sse2.AddSaturate(x0.I16, x1.I16), Sse2.AddSaturate(x0.U16, x1.U16));
        Note("Sse2.And", Sse2.And(x0.U8, x1.U8), Sse2.And(x0.I8, x1.I8), Sse2.And(x0.I16, x1.I16),
            Sse2.And(x0.U16, x1.U16), Sse2.And(x0.I32, x1.I32), Sse2.And(x0.U32, x1.U32), Sse2.And(x0.I64, x1.I64),
            Sse2.And(x0.U64, x1.U64), Sse2.And(x0.F64, x1.F64));
        Note("Sse2.AndNot", Sse2.AndNot(x0.U8, x1.U8), Sse2.AndNot(x0.I8, x1.I8), Sse2.AndNot(x0.I16, x1.I16),
            Sse2.AndNot(x0.U16, x1.U16), Sse2.AndNot(x0.I32, x1.I32), Sse2.AndNot(x0.U32, x1.U32),
            Sse2.AndNot(x0.I64, x1.I64), Sse2.AndNot(x0.U64, x1.U64), Sse2.AndNot(x0.F64, x1.F64));
        Note("Sse2.Average", Sse2.Average(x0.U8, x1.U8), Sse2.Average(x0.U16, x1.U16));
        Note("Sse2.CompareEqual", Sse2.CompareEqual(x0.I8, x1.I8), Sse2.CompareEqual(x0.U8, x1.U8),
            Sse2.CompareEqual(x0.I16, x1.I16), Sse2.CompareEqual(x0.U16, x1.U16), Sse2.CompareEqual(x0.I32, x1.I32),
            Sse2.CompareEqual(x0.U32, x1.U32), Sse2.CompareEqual(x0.F64, x1.F64));
        Note("Sse2.CompareGreaterThan", Sse2.CompareGreaterThan(x0.I8, x1.I8), Sse2.CompareGreaterThan(x0.I16, x1.I16),
            Sse2.CompareGreaterThan(x0.I32, x1.I32), Sse2.CompareGreaterThan(x0.F64, x1.F64));
        Note("Sse2.CompareGreaterThanOrEqual", Sse2.CompareGreaterThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareLessThan", Sse2.CompareLessThan(x0.I8, x1.I8), Sse2.CompareLessThan(x0.I16, x1.I16),
            Sse2.CompareLessThan(x0.I32, x1.I32), Sse2.CompareLessThan(x0.F64, x1.F64));
        Note("Sse2.CompareLessThanOrEqual", Sse2.CompareLessThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareNotEqual", Sse2.CompareNotEqual(x0.F64, x1.F64));
        Note("Sse2.CompareNotGreaterThan", Sse2.CompareNotGreaterThan(x0.F64, x1.F64));
        Note("Sse2.CompareNotGreaterThanOrEqual", Sse2.CompareNotGreaterThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareNotLessThan", Sse2.CompareNotLessThan(x0.F64, x1.F64));
        Note("Sse2.CompareNotLessThanOrEqual", Sse2.CompareNotLessThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareOrdered", Sse2.CompareOrdered(x0.F64, x1.F64));
        Note("Sse2.CompareScalarEqual", Sse2.CompareScalarEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarGreaterThan", Sse2.CompareScalarGreaterThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarGreaterThanOrEqual", Sse2.CompareScalarGreaterThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarLessThan", Sse2.CompareScalarLessThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarLessThanOrEqual", Sse2.CompareScalarLessThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarNotEqual", Sse2.CompareScalarNotEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarNotGreaterThan", Sse2.CompareScalarNotGreaterThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarNotGreaterThanOrEqual", Sse2.CompareScalarNotGreaterThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarNotLessThan", Sse2.CompareScalarNotLessThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarNotLessThanOrEqual", Sse2.CompareScalarNotLessThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrdered", Sse2.CompareScalarOrdered(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrderedEqual", Sse2.CompareScalarOrderedEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrderedGreaterThan", Sse2.CompareScalarOrderedGreaterThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrderedGreaterThanOrEqual",
            Sse2.CompareScalarOrderedGreaterThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrderedLessThan", Sse2.CompareScalarOrderedLessThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrderedLessThanOrEqual", Sse2.CompareScalarOrderedLessThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarOrderedNotEqual", Sse2.CompareScalarOrderedNotEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnordered", Sse2.CompareScalarUnordered(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnorderedEqual", Sse2.CompareScalarUnorderedEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnorderedGreaterThan", Sse2.CompareScalarUnorderedGreaterThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnorderedGreaterThanOrEqual",
            Sse2.CompareScalarUnorderedGreaterThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnorderedLessThan", Sse2.CompareScalarUnorderedLessThan(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnorderedLessThanOrEqual", Sse2.CompareScalarUnorderedLessThanOrEqual(x0.F64, x1.F64));
        Note("Sse2.CompareScalarUnorderedNotEqual", Sse2.CompareScalarUnorderedNotEqual(x0.F64, x1.F64));
        Note("Sse2.CompareUnordered", Sse2.CompareUnordered(x0.F64, x1.F64));
        Note("Sse2.ConvertScalarToVector128Double", Sse2.ConvertScalarToVector128Double(x0.F64, s1.I32),
            Sse2.ConvertScalarToVector128Double(x0.F64, x1.F32));
        Note("Sse2.ConvertScalarToVector128Int32", Sse2.ConvertScalarToVector128Int32(s0.I32));
        Note("Sse2.ConvertScalarToVector128Single", Sse2.ConvertScalarToVector128Single(x0.F32, x1.F64));
        Note("Sse2.ConvertScalarToVector128UInt32", Sse2.ConvertScalarToVector128UInt32(s0.U32));
        Note("Sse2.ConvertToInt32", Sse2.ConvertToInt32(x0.I32), Sse2.ConvertToInt32(x0.F64));
        Note("Sse2.ConvertToInt32WithTruncation", Sse2.ConvertToInt32WithTruncation(x0.F64));
        Note("Sse2.ConvertToUInt32", Sse2.ConvertToUInt32(x0.U32));
        Note("Sse2.ConvertToVector128Double", Sse2.ConvertToVector128Double(x0.I32),
            Sse2.ConvertToVector128Double(x0.F32));
        Note("Sse2.ConvertToVector128Int32", Sse2.ConvertToVector128Int32(x0.F32),
            Sse2.ConvertToVector128Int32(x0.F64));
        Note("Sse2.ConvertToVector128Int32WithTruncation", Sse2.ConvertToVector128Int32WithTruncation(x0.F32),
            Sse2.ConvertToVector128Int32WithTruncation(x0.F64));
        Note("Sse2.ConvertToVector128Single", Sse2.ConvertToVector128Single(x0.I32),
            Sse2.ConvertToVector128Single(x0.F64));
        Note("Sse2.Divide", Sse2.Divide(x0.F64, x1.F64));
        Note("Sse2.DivideScalar", Sse2.DivideScalar(x0.F64, x1.F64));
        Note("Sse2.Extract", Sse2.Extract(x0.U16, n));
        Note("Sse2.Insert", Sse2.Insert(x0.I16, s1.I16, n), Sse2.Insert(x0.U16, s1.U16, n));
        Note("Sse2.LoadAlignedVector128", Sse2.LoadAlignedVector128((sbyte*)In), Sse2.LoadAlignedVector128((byte*)In),
            Sse2.LoadAlignedVector128((short*)In), Sse2.LoadAlignedVector128((ushort*)In),
            Sse2.LoadAlignedVector128((int*)In), Sse2.LoadAlignedVector128((uint*)In),
            Sse2.LoadAlignedVector128((long*)In), Sse2.LoadAlignedVector128((ulong*)In),
            Sse2.LoadAlignedVector128((double*)In));
        Sse2.LoadFence(); Note("Sse2.LoadFence");
        Note("Sse2.LoadHigh", Sse2.LoadHigh(x0.F64, (double*)In));
        Note("Sse2.LoadLow", Sse2.LoadLow(x0.F64, (double*)In));
        Note("Sse2.LoadScalarVector128", Sse2.LoadScalarVector128((int*)In), Sse2.LoadScalarVector128((uint*)In),
            Sse2.LoadScalarVector128((long*)In), Sse2.LoadScalarVector128((ulong*)In),
            Sse2.LoadScalarVector128((double*)In));
        Note("Sse2.LoadVector128", Sse2.LoadVector128((sbyte*)In), Sse2.LoadVector128((byte*)In),
            Sse2.LoadVector128((short*)In), Sse2.LoadVector128((ushort*)In), Sse2.LoadVector128((int*)In),
            Sse2.LoadVector128((uint*)In), Sse2.LoadVector128((long*)In), Sse2.LoadVector128((ulong*)In),
            Sse2.LoadVector128((double*)In));
        Sse2.MaskMove(x0.I8, x1.I8, (sbyte*)Out); Sse2.MaskMove(x0.U8, x1.U8, (byte*)Out); Note("Sse2.MaskMove");
        Note("Sse2.Max", Sse2.Max(x0.U8, x1.U8), Sse2.Max(x0.I16, x1.I16), Sse2.Max(x0.F64, x1.F64));
        Note("Sse2.MaxScalar", Sse2.MaxScalar(x0.F64, x1.F64));
        Sse2.MemoryFence(); Note("Sse2.MemoryFence");
        Note("Sse2.Min", Sse2.Min(x0.U8, x1.U8), Sse2.Min(x0.I16, x1.I16), Sse2.Min(x0.F64, x1.F64));
        Note("Sse2.MinScalar", Sse2.MinScalar(x0.F64, x1.F64));
        Note("Sse2.MoveMask", Sse2.MoveMask(x0.I8), Sse2.MoveMask(x0.U8), Sse2.MoveMask(x0.F64));
        Note("Sse2.MoveScalar", Sse2.MoveScalar(x0.I64), Sse2.MoveScalar(x0.U64), Sse2.MoveScalar(x0.F64, x1.F64));
        Note("Sse2.Multiply", Sse2.Multiply(x0.U32, x1.U32), Sse2.Multiply(x0.F64, x1.F64));
        Note("Sse2.MultiplyAddAdjacent", Sse2.MultiplyAddAdjacent(x0.I16, x1.I16));
        Note("Sse2.MultiplyHigh", Sse2.MultiplyHigh(x0.I16, x1.I16), Sse2.MultiplyHigh(x0.U16, x1.U16));
        Note("Sse2.MultiplyLow", Sse2.MultiplyLow(x0.I16, x1.I16), Sse2.MultiplyLow(x0.U16, x1.U16));
        Note("Sse2.MultiplyScalar", Sse2.MultiplyScalar(x0.F64, x1.F64));
        Note("Sse2.Or", Sse2.Or(x0.U8, x1.U8), Sse2.Or(x0.I8, x1.I8), Sse2.Or(x0.I16, x1.I16), Sse2.Or(x0.U16, x1.U16),
            Sse2.Or(x0.I32, x1.I32), Sse2.Or(x0.U32, x1.U32), Sse2.Or(x0.I64, x1.I64), Sse2.Or(x0.U64, x1.U64),
            Sse2.Or(x0.F64, x1.F64));
        Note("Sse2.PackSignedSaturate", Sse2.PackSignedSaturate(x0.I16, x1.I16),
            Sse2.PackSignedSaturate(x0.I32, x1.I32));
        Note("Sse2.PackUnsignedSaturate", Sse2.PackUnsignedSaturate(x0.I16, x1.I16));
        Note("Sse2.ShiftLeftLogical", Sse2.ShiftLeftLogical(x0.I16, x1.I16), Sse2.ShiftLeftLogical(x0.U16, x1.U16),
            Sse2.ShiftLeftLogical(x0.I32, x1.I32), Sse2.ShiftLeftLogical(x0.U32, x1.U32),
            Sse2.ShiftLeftLogical(x0.I64, x1.I64), Sse2.ShiftLeftLogical(x0.U64, x1.U64),
            Sse2.ShiftLeftLogical(x0.I16, n), Sse2.ShiftLeftLogical(x0.U16, n), Sse2.ShiftLeftLogical(x0.I32, n),
            Sse2.ShiftLeftLogical(x0.U32, n), Sse2.ShiftLeftLogical(x0.I64, n), Sse2.ShiftLeftLogical(x0.U64, n));
        Note("Sse2.ShiftLeftLogical128BitLane", Sse2.ShiftLeftLogical128BitLane(x0.I8, n),
            Sse2.ShiftLeftLogical128BitLane(x0.U8, n), Sse2.ShiftLeftLogical128BitLane(x0.I16, n),
            Sse2.ShiftLeftLogical128BitLane(x0.U16, n), Sse2.ShiftLeftLogical128BitLane(x0.I32, n),
            Sse2.ShiftLeftLogical128BitLane(x0.U32, n), Sse2.ShiftLeftLogical128BitLane(x0.I64, n),
            Sse2.ShiftLeftLogical128BitLane(x0.U64, n));
        Note("Sse2.ShiftRightArithmetic", Sse2.ShiftRightArithmetic(x0.I16, x1.I16),
            Sse2.ShiftRightArithmetic(x0.I32, x1.I32), Sse2.ShiftRightArithmetic(x0.I16, n),
            Sse2.ShiftRightArithmetic(x0.I32, n));
        Note("Sse2.ShiftRightLogical", Sse2.ShiftRightLogical(x0.I16, x1.I16), Sse2.ShiftRightLogical(x0.U16, x1.U16),
            Sse2.ShiftRightLogical(x0.I32, x1.I32), Sse2.ShiftRightLogical(x0.U32, x1.U32),
            Sse2.ShiftRightLogical(x0.I64, x1.I64), Sse2.ShiftRightLogical(x0.U64, x1.U64),
            Sse2.ShiftRightLogical(x0.I16, n), Sse2.ShiftRightLogical(x0.U16, n), Sse2.ShiftRightLogical(x0.I32, n),
            Sse2.ShiftRightLogical(x0.U32, n), Sse2.ShiftRightLogical(x0.I64, n), Sse2.ShiftRightLogical(x0.U64, n));
        Note("Sse2.ShiftRightLogical128BitLane", Sse2.ShiftRightLogical128BitLane(x0.I8, n),
            Sse2.ShiftRightLogical128BitLane(x0.U8, n), Sse2.ShiftRightLogical128BitLane(x0.I16, n),
            Sse2.ShiftRightLogical128BitLane(x0.U16, n), Sse2.ShiftRightLogical128BitLane(x0.I32, n),
            Sse2.ShiftRightLogical128BitLane(x0.U32, n), Sse2.ShiftRightLogical128BitLane(x0.I64, n),
            Sse2.ShiftRightLogical128BitLane(x0.U64, n));
        Note("Sse2.Shuffle", Sse2.Shuffle(x0.I32, n), Sse2.Shuffle(x0.U32, n), Sse2.Shuffle(x0.F64, x1.F64, n));
        Note("Sse2.ShuffleHigh", Sse2.ShuffleHigh(x0.I16, n), Sse2.ShuffleHigh(x0.U16, n));
        Note("Sse2.ShuffleLow", Sse2.ShuffleLow(x0.I16, n), Sse2.ShuffleLow(x0.U16, n));
        Note("Sse2.Sqrt", Sse2.Sqrt(x0.F64));
        Note("Sse2.SqrtScalar", Sse2.SqrtScalar(x0.F64), Sse2.SqrtScalar(x0.F64, x1.F64));
        Sse2.Store((sbyte*)Out, x0.I8); Sse2.Store((byte*)Out, x0.U8); Sse2.Store((short*)Out, x0.I16);
        Sse2.Store((ushort*)Out, x0.U16); Sse2.Store((int*)Out, x0.I32); Sse2.Store((uint*)Out, x0.U32);
        Sse2.Store((long*)Out, x0.I64); Sse2.Store((ulong*)Out, x0.U64); Sse2.Store((double*)Out, x0.F64);
        Note("Sse2.Store");
        Sse2.StoreAligned((sbyte*)Out, x0.I8); Sse2.StoreAligned((byte*)Out, x0.U8);
        Sse2.StoreAligned((short*)Out, x0.I16); Sse2.StoreAligned((ushort*)Out, x0.U16);
        Sse2.StoreAligned((int*)Out, x0.I32); Sse2.StoreAligned((uint*)Out, x0.U32);
        Sse2.StoreAligned((long*)Out, x0.I64); Sse2.StoreAligned((ulong*)Out, x0.U64);
        Sse2.StoreAligned((double*)Out, x0.F64); Note("Sse2.StoreAligned");
        Sse2.StoreAlignedNonTemporal((sbyte*)Out, x0.I8); Sse2.StoreAlignedNonTemporal((byte*)Out, x0.U8);
        Sse2.StoreAlignedNonTemporal((short*)Out, x0.I16); Sse2.StoreAlignedNonTemporal((ushort*)Out, x0.U16);
        Sse2.StoreAlignedNonTemporal((int*)Out, x0.I32); Sse2.StoreAlignedNonTemporal((uint*)Out, x0.U32);
        Sse2.StoreAlignedNonTemporal((long*)Out, x0.I64); Sse2.StoreAlignedNonTemporal((ulong*)Out, x0.U64);
        Sse2.StoreAlignedNonTemporal((double*)Out, x0.F64); Note("Sse2.StoreAlignedNonTemporal");
        Sse2.StoreHigh((double*)Out, x0.F64); Note("Sse2.StoreHigh");
        Sse2.StoreLow((double*)Out, x0.F64); Note("Sse2.StoreLow");
        Sse2.StoreNonTemporal((int*)Out, s0.I32); Sse2.StoreNonTemporal((uint*)Out, s0.U32);
        Note("Sse2.StoreNonTemporal");
        Sse2.StoreScalar((int*)Out, x0.I32); Sse2.StoreScalar((uint*)Out, x0.U32); Sse2.StoreScalar((long*)Out, x0.I64);
        Sse2.StoreScalar((ulong*)Out, x0.U64); Sse2.StoreScalar((double*)Out, x0.F64); Note("Sse2.StoreScalar");
        Note("Sse2.Subtract", Sse2.Subtract(x0.U8, x1.U8), Sse2.Subtract(x0.I8, x1.I8), Sse2.Subtract(x0.I16, x1.I16),
            Sse2.Subtract(x0.U16, x1.U16), Sse2.Subtract(x0.I32, x1.I32), Sse2.Subtract(x0.U32, x1.U32),
            Sse2.Subtract(x0.I64, x1.I64), Sse2.Subtract(x0.U64, x1.U64), Sse2.Subtract(x0.F64, x1.F64));
        Note("Sse2.SubtractScalar", Sse2.SubtractScalar(x0.F64, x1.F64));
        Note("Sse2.SubtractSaturate", Sse2.SubtractSaturate(x0.I8, x1.I8), Sse2.SubtractSaturate(x0.I16, x1.I16),
            Sse2.SubtractSaturate(x0.U8, x1.U8), Sse2.SubtractSaturate(x0.U16, x1.U16));
        Note("Sse2.SumAbsoluteDifferences", Sse2.SumAbsoluteDifferences(x0.U8, x1.U8));
        Note("Sse2.UnpackHigh", Sse2.UnpackHigh(x0.U8, x1.U8), Sse2.UnpackHigh(x0.I8, x1.I8),
            Sse2.UnpackHigh(x0.I16, x1.I16), Sse2.UnpackHigh(x0.U16, x1.U16), Sse2.UnpackHigh(x0.I32, x1.I32),
            Sse2.UnpackHigh(x0.U32, x1.U32), Sse2.UnpackHigh(x0.I64, x1.I64), Sse2.UnpackHigh(x0.U64, x1.U64),
            Sse2.UnpackHigh(x0.F64, x1.F64));
        Note("Sse2.UnpackLow", Sse2.UnpackLow(x0.U8, x1.U8), Sse2.UnpackLow(x0.I8, x1.I8),
            Sse2.UnpackLow(x0.I16, x1.I16), Sse2.UnpackLow(x0.U16, x1.U16), Sse2.UnpackLow(x0.I32, x1.I32),
            Sse2.UnpackLow(x0.U32, x1.U32), Sse2.UnpackLow(x0.I64, x1.I64), Sse2.UnpackLow(x0.U64, x1.U64),
            Sse2.UnpackLow(x0.F64, x1.F64));
        Note("Sse2.Xor", Sse2.Xor(x0.U8, x1.U8), Sse2.Xor(x0.I8, x1.I8), Sse2.Xor(x0.I16, x1.I16),
            Sse2.Xor(x0.U16, x1.U16), Sse2.Xor(x0.I32, x1.I32), Sse2.Xor(x0.U32, x1.U32), Sse2.Xor(x0.I64, x1.I64),
            Sse2.Xor(x0.U64, x1.U64), Sse2.Xor(x0.F64, x1.F64));
    }

    static void CheckSse3()
    {
        Note("Sse3.AddSubtract", Sse3.AddSubtract(x0.F32, x1.F32), Sse3.AddSubtract(x0.F64, x1.F64));
        Note("Sse3.HorizontalAdd", Sse3.HorizontalAdd(x0.F32, x1.F32), Sse3.HorizontalAdd(x0.F64, x1.F64));
        Note("Sse3.HorizontalSubtract", Sse3.HorizontalSubtract(x0.F32, x1.F32),
            Sse3.HorizontalSubtract(x0.F64, x1.F64));
        Note("Sse3.LoadAndDuplicateToVector128", Sse3.LoadAndDuplicateToVector128((double*)In));
        Note("Sse3.LoadDquVector128", Sse3.LoadDquVector128((sbyte*)In), Sse3.LoadDquVector128((byte*)In),
            Sse3.LoadDquVector128((short*)In), Sse3.LoadDquVector128((ushort*)In), Sse3.LoadDquVector128((int*)In),
            Sse3.LoadDquVector128((uint*)In), Sse3.LoadDquVector128((long*)In), Sse3.LoadDquVector128((ulong*)In));
        Note("Sse3.MoveAndDuplicate", Sse3.MoveAndDuplicate(x0.F64));
        Note("Sse3.MoveHighAndDuplicate", Sse3.MoveHighAndDuplicate(x0.F32));
        Note("Sse3.MoveLowAndDuplicate", Sse3.MoveLowAndDuplicate(x0.F32));
    }

    static void CheckSsse3()
    {
        Note("Ssse3.Abs", Ssse3.Abs(x0.I8), Ssse3.Abs(x0.I16), Ssse3.Abs(x0.I32));
        Note("Ssse3.AlignRight", Ssse3.AlignRight(x0.I8, x1.I8, n), Ssse3.AlignRight(x0.U8, x1.U8, n),
            Ssse3.AlignRight(x0.I16, x1.I16, n), Ssse3.AlignRight(x0.U16, x1.U16, n),
            Ssse3.AlignRight(x0.I32, x1.I32, n), Ssse3.AlignRight(x0.U32, x1.U32, n),
            Ssse3.AlignRight(x0.I64, x1.I64, n), Ssse3.AlignRight(x0.U64, x1.U64, n));
        Note("Ssse3.HorizontalAdd", Ssse3.HorizontalAdd(x0.I16, x1.I16), Ssse3.HorizontalAdd(x0.I32, x1.I32));
        Note("Ssse3.HorizontalAddSaturate", Ssse3.HorizontalAddSaturate(x0.I16, x1.I16));
        Note("Ssse3.HorizontalSubtract", Ssse3.HorizontalSubtract(x0.I16, x1.I16),
            Ssse3.HorizontalSubtract(x0.I32, x1.I32));
        Note("Ssse3.HorizontalSubtractSaturate", Ssse3.HorizontalSubtractSaturate(x0.I16, x1.I16));
        Note("Ssse3.MultiplyAddAdjacent", Ssse3.MultiplyAddAdjacent(x0.U8, x1.I8));
        Note("Ssse3.MultiplyHighRoundScale", Ssse3.MultiplyHighRoundScale(x0.I16, x1.I16));
        Note("Ssse3.Shuffle", Ssse3.Shuffle(x0.I8, x1.I8), Ssse3.Shuffle(x0.U8, x1.U8));
        Note("Ssse3.Sign", Ssse3.Sign(x0.I8, x1.I8), Ssse3.Sign(x0.I16, x1.I16), Ssse3.Sign(x0.I32, x1.I32));
    }

    static void CheckSse41()
    {
        Note("Sse41.X64.Extract", Sse41.X64.Extract(x0.I64, n), Sse41.X64.Extract(x0.U64, n));
        Note("Sse41.X64.Insert", Sse41.X64.Insert(x0.I64, s1.I64, n), Sse41.X64.Insert(x0.U64, s1.U64, n));
        Note("Sse41.Blend", Sse41.Blend(x0.I16, x1.I16, n), Sse41.Blend(x0.U16, x1.U16, n),
            Sse41.Blend(x0.F32, x1.F32, n), Sse41.Blend(x0.F64, x1.F64, n));
        Note("Sse41.BlendVariable", Sse41.BlendVariable(x0.I8, x1.I8, x2.I8), Sse41.BlendVariable(x0.U8, x1.U8, x2.U8),
            Sse41.BlendVariable(x0.I16, x1.I16, x2.I16), Sse41.BlendVariable(x0.U16, x1.U16, x2.U16),
            Sse41.BlendVariable(x0.I32, x1.I32, x2.I32), Sse41.BlendVariable(x0.U32, x1.U32, x2.U32),
            Sse41.BlendVariable(x0.I64, x1.I64, x2.I64), Sse41.BlendVariable(x0.U64, x1.U64, x2.U64),
            Sse41.BlendVariable(x0.F32, x1.F32, x2.F32), Sse41.BlendVariable(x0.F64, x1.F64, x2.F64));
        Note("Sse41.Ceiling", Sse41.Ceiling(x0.F32), Sse41.Ceiling(x0.F64));
        Note("Sse41.CeilingScalar", Sse41.CeilingScalar(x0.F32), Sse41.CeilingScalar(x0.F32, x1.F32),
            Sse41.CeilingScalar(x0.F64), Sse41.CeilingScalar(x0.F64, x1.F64));
        Note("Sse41.CompareEqual", Sse41.CompareEqual(x0.I64, x1.I64), Sse41.CompareEqual(x0.U64, x1.U64));
        Note("Sse41.ConvertToVector128Int16", Sse41.ConvertToVector128Int16(x0.I8),
            Sse41.ConvertToVector128Int16(x0.U8), Sse41.ConvertToVector128Int16((sbyte*)In),
            Sse41.ConvertToVector128Int16((byte*)In));
        Note("Sse41.ConvertToVector128Int32", Sse41.ConvertToVector128Int32(x0.I8),
            Sse41.ConvertToVector128Int32(x0.U8), Sse41.ConvertToVector128Int32(x0.I16),
            Sse41.ConvertToVector128Int32(x0.U16), Sse41.ConvertToVector128Int32((sbyte*)In),
            Sse41.ConvertToVector128Int32((byte*)In), Sse41.ConvertToVector128Int32((short*)In),
            Sse41.ConvertToVector128Int32((ushort*)In));
        Note("Sse41.ConvertToVector128Int64", Sse41.ConvertToVector128Int64(x0.I8),
            Sse41.ConvertToVector128Int64(x0.U8), Sse41.ConvertToVector128Int64(x0.I16),
            Sse41.ConvertToVector128Int64(x0.U16), Sse41.ConvertToVector128Int64(x0.I32),
            Sse41.ConvertToVector128Int64(x0.U32), Sse41.ConvertToVector128Int64((sbyte*)In),
            Sse41.ConvertToVector128Int64((byte*)In), Sse41.ConvertToVector128Int64((short*)In),
            Sse41.ConvertToVector128Int64((ushort*)In), Sse41.ConvertToVector128Int64((int*)In),
            Sse41.ConvertToVector128Int64((uint*)In));
        Note("Sse41.DotProduct", Sse41.DotProduct(x0.F32, x1.F32, n), Sse41.DotProduct(x0.F64, x1.F64, n));
        Note("Sse41.Extract", Sse41.Extract(x0.U8, n), Sse41.Extract(x0.I32, n), Sse41.Extract(x0.U32, n),
            Sse41.Extract(x0.F32, n));
        Note("Sse41.Floor", Sse41.Floor(x0.F32), Sse41.Floor(x0.F64));
        Note("Sse41.FloorScalar", Sse41.FloorScalar(x0.F32), Sse41.FloorScalar(x0.F32, x1.F32),
            Sse41.FloorScalar(x0.F64), Sse41.FloorScalar(x0.F64, x1.F64));
        Note("Sse41.Insert", Sse41.Insert(x0.I8, s1.I8, n), Sse41.Insert(x0.U8, s1.U8, n),
            Sse41.Insert(x0.I32, s1.I32, n), Sse41.Insert(x0.U32, s1.U32, n), Sse41.Insert(x0.F32, x1.F32, n));
        Note("Sse41.LoadAlignedVector128NonTemporal", Sse41.LoadAlignedVector128NonTemporal((sbyte*)In),
            Sse41.LoadAlignedVector128NonTemporal((byte*)In), Sse41.LoadAlignedVector128NonTemporal((short*)In),
            Sse41.LoadAlignedVector128NonTemporal((ushort*)In), Sse41.LoadAlignedVector128NonTemporal((int*)In),
            Sse41.LoadAlignedVector128NonTemporal((uint*)In), Sse41.LoadAlignedVector128NonTemporal((long*)In),
            Sse41.LoadAlignedVector128NonTemporal((ulong*)In));
        Note("Sse41.Max", Sse41.Max(x0.I8, x1.I8), Sse41.Max(x0.U16, x1.U16), Sse41.Max(x0.I32, x1.I32),
            Sse41.Max(x0.U32, x1.U32));
        Note("Sse41.Min", Sse41.Min(x0.I8, x1.I8), Sse41.Min(x0.U16, x1.U16), Sse41.Min(x0.I32, x1.I32),
            Sse41.Min(x0.U32, x1.U32));
        Note("Sse41.MinHorizontal", Sse41.MinHorizontal(x0.U16));
        Note("Sse41.MultipleSumAbsoluteDifferences", Sse41.MultipleSumAbsoluteDifferences(x0.U8, x1.U8, n));
        Note("Sse41.Multiply", Sse41.Multiply(x0.I32, x1.I32));
        Note("Sse41.MultiplyLow", Sse41.MultiplyLow(x0.I32, x1.I32), Sse41.MultiplyLow(x0.U32, x1.U32));
        Note("Sse41.PackUnsignedSaturate", Sse41.PackUnsignedSaturate(x0.I32, x1.I32));
        Note("Sse41.RoundCurrentDirection", Sse41.RoundCurrentDirection(x0.F32), Sse41.RoundCurrentDirection(x0.F64));
        Note("Sse41.RoundCurrentDirectionScalar", Sse41.RoundCurrentDirectionScalar(x0.F32),
            Sse41.RoundCurrentDirectionScalar(x0.F32, x1.F32), Sse41.RoundCurrentDirectionScalar(x0.F64),
            Sse41.RoundCurrentDirectionScalar(x0.F64, x1.F64));
        Note("Sse41.RoundToNearestInteger", Sse41.RoundToNearestInteger(x0.F32), Sse41.RoundToNearestInteger(x0.F64));
        Note("Sse41.RoundToNearestIntegerScalar", Sse41.RoundToNearestIntegerScalar(x0.F32),
            Sse41.RoundToNearestIntegerScalar(x0.F32, x1.F32), Sse41.RoundToNearestIntegerScalar(x0.F64),
            Sse41.RoundToNearestIntegerScalar(x0.F64, x1.F64));
        Note("Sse41.RoundToNegativeInfinity", Sse41.RoundToNegativeInfinity(x0.F32),
            Sse41.RoundToNegativeInfinity(x0.F64));
        Note("Sse41.RoundToNegativeInfinityScalar", Sse41.RoundToNegativeInfinityScalar(x0.F32),
            Sse41.RoundToNegativeInfinityScalar(x0.F32, x1.F32), Sse41.RoundToNegativeInfinityScalar(x0.F64),
            Sse41.RoundToNegativeInfinityScalar(x0.F64, x1.F64));
        Note("Sse41.RoundToPositiveInfinity", Sse41.RoundToPositiveInfinity(x0.F32),
            Sse41.RoundToPositiveInfinity(x0.F64));
        Note("Sse41.RoundToPositiveInfinityScalar", Sse41.RoundToPositiveInfinityScalar(x0.F32),
            Sse41.RoundToPositiveInfinityScalar(x0.F32, x1.F32), Sse41.RoundToPositiveInfinityScalar(x0.F64),
            Sse41.RoundToPositiveInfinityScalar(x0.F64, x1.F64));
        Note("Sse41.RoundToZero", Sse41.RoundToZero(x0.F32), Sse41.RoundToZero(x0.F64));
        Note("Sse41.RoundToZeroScalar", Sse41.RoundToZeroScalar(x0.F32), Sse41.RoundToZeroScalar(x0.F32, x1.F32),
            Sse41.RoundToZeroScalar(x0.F64), Sse41.RoundToZeroScalar(x0.F64, x1.F64));
        Note("Sse41.TestC", Sse41.TestC(x0.I8, x1.I8), Sse41.TestC(x0.U8, x1.U8), Sse41.TestC(x0.I16, x1.I16),
            Sse41.TestC(x0.U16, x1.U16), Sse41.TestC(x0.I32, x1.I32), Sse41.TestC(x0.U32, x1.U32),
            Sse41.TestC(x0.I64, x1.I64), Sse41.TestC(x0.U64, x1.U64));
        Note("Sse41.TestNotZAndNotC", Sse41.TestNotZAndNotC(x0.I8, x1.I8), Sse41.TestNotZAndNotC(x0.U8, x1.U8),
            Sse41.TestNotZAndNotC(x0.I16, x1.I16), Sse41.TestNotZAndNotC(x0.U16, x1.U16),
            Sse41.TestNotZAndNotC(x0.I32, x1.I32), Sse41.TestNotZAndNotC(x0.U32, x1.U32),
            Sse41.TestNotZAndNotC(x0.I64, x1.I64), Sse41.TestNotZAndNotC(x0.U64, x1.U64));
        Note("Sse41.TestZ", Sse41.TestZ(x0.I8, x1.I8), Sse41.TestZ(x0.U8, x1.U8), Sse41.TestZ(x0.I16, x1.I16),
            Sse41.TestZ(x0.U16, x1.U16), Sse41.TestZ(x0.I32, x1.I32), Sse41.TestZ(x0.U32, x1.U32),
            Sse41.TestZ(x0.I64, x1.I64), Sse41.TestZ(x0.U64, x1.U64));
    }

    static void CheckSse42()
    {
        Note("Sse42.X64.Crc32", Sse42.X64.Crc32(s0.U64, s1.U64));
        Note("Sse42.CompareGreaterThan", Sse42.CompareGreaterThan(x0.I64, x1.I64));
        Note("Sse42.Crc32", Sse42.Crc32(s0.U32, s1.U8), Sse42.Crc32(s0.U32, s1.U16), Sse42.Crc32(s0.U32, s1.U32));
    }

    static void CheckAvx()
    {
        Note("Avx.Add", Avx.Add(y0.F32, y1.F32), Avx.Add(y0.F64, y1.F64));
        Note("Avx.AddSubtract", Avx.AddSubtract(y0.F32, y1.F32), Avx.AddSubtract(y0.F64, y1.F64));
        Note("Avx.And", Avx.And(y0.F32, y1.F32), Avx.And(y0.F64, y1.F64));
        Note("Avx.AndNot", Avx.AndNot(y0.F32, y1.F32), Avx.AndNot(y0.F64, y1.F64));
        Note("Avx.Blend", Avx.Blend(y0.F32, y1.F32, n), Avx.Blend(y0.F64, y1.F64, n));
        Note("Avx.BlendVariable", Avx.BlendVariable(y0.F32, y1.F32, y2.F32), Avx.BlendVariable(y0.F64, y1.F64, y2.F64));
        Note("Avx.BroadcastScalarToVector128", Avx.BroadcastScalarToVector128((float*)In));
        Note("Avx.BroadcastScalarToVector256", Avx.BroadcastScalarToVector256((float*)In),
            Avx.BroadcastScalarToVector256((double*)In));
        Note("Avx.BroadcastVector128ToVector256", Avx.BroadcastVector128ToVector256((float*)In),
            Avx.BroadcastVector128ToVector256((double*)In));
        Note("Avx.Ceiling", Avx.Ceiling(y0.F32), Avx.Ceiling(y0.F64));
        Note("Avx.Compare", Avx.Compare(x0.F32, x1.F32, (FloatComparisonMode)(n & 31)),
            Avx.Compare(y0.F32, y1.F32, (FloatComparisonMode)(n & 31)),
            Avx.Compare(x0.F64, x1.F64, (FloatComparisonMode)(n & 31)),
            Avx.Compare(y0.F64, y1.F64, (FloatComparisonMode)(n & 31)));
        Note("Avx.CompareEqual", Avx.CompareEqual(y0.F32, y1.F32), Avx.CompareEqual(y0.F64, y1.F64));
        Note("Avx.CompareGreaterThan", Avx.CompareGreaterThan(y0.F32, y1.F32), Avx.CompareGreaterThan(y0.F64, y1.F64));
        Note("Avx.CompareGreaterThanOrEqual", Avx.CompareGreaterThanOrEqual(y0.F32, y1.F32),
            Avx.CompareGreaterThanOrEqual(y0.F64, y1.F64));
        Note("Avx.CompareLessThan", Avx.CompareLessThan(y0.F32, y1.F32), Avx.CompareLessThan(y0.F64, y1.F64));
        Note("Avx.CompareLessThanOrEqual", Avx.CompareLessThanOrEqual(y0.F32, y1.F32),
            Avx.CompareLessThanOrEqual(y0.F64, y1.F64));
        Note("Avx.CompareNotEqual", Avx.CompareNotEqual(y0.F32, y1.F32), Avx.CompareNotEqual(y0.F64, y1.F64));
        Note("Avx.CompareNotGreaterThan", Avx.CompareNotGreaterThan(y0.F32, y1.F32),
            Avx.CompareNotGreaterThan(y0.F64, y1.F64));
        Note("Avx.CompareNotGreaterThanOrEqual", Avx.CompareNotGreaterThanOrEqual(y0.F32, y1.F32),
            Avx.CompareNotGreaterThanOrEqual(y0.F64, y1.F64));
        Note("Avx.CompareNotLessThan", Avx.CompareNotLessThan(y0.F32, y1.F32), Avx.CompareNotLessThan(y0.F64, y1.F64));
        Note("Avx.CompareNotLessThanOrEqual", Avx.CompareNotLessThanOrEqual(y0.F32, y1.F32),
            Avx.CompareNotLessThanOrEqual(y0.F64, y1.F64));
        Note("Avx.CompareOrdered", Avx.CompareOrdered(y0.F32, y1.F32), Avx.CompareOrdered(y0.F64, y1.F64));
        Note("Avx.CompareUnordered", Avx.CompareUnordered(y0.F32, y1.F32), Avx.CompareUnordered(y0.F64, y1.F64));
        Note("Avx.CompareScalar", Avx.CompareScalar(x0.F32, x1.F32, (FloatComparisonMode)(n & 31)),
            Avx.CompareScalar(x0.F64, x1.F64, (FloatComparisonMode)(n & 31)));
        Note("Avx.ConvertToVector128Int32", Avx.ConvertToVector128Int32(y0.F64));
        Note("Avx.ConvertToVector128Single", Avx.ConvertToVector128Single(y0.F64));
        Note("Avx.ConvertToVector256Double", Avx.ConvertToVector256Double(x0.I32),
            Avx.ConvertToVector256Double(x0.F32));
        Note("Avx.ConvertToVector256Int32", Avx.ConvertToVector256Int32(y0.F32));
        Note("Avx.ConvertToVector256Single", Avx.ConvertToVector256Single(y0.I32));
        Note("Avx.ConvertToVector256Int32WithTruncation", Avx.ConvertToVector256Int32WithTruncation(y0.F32));
        Note("Avx.ConvertToVector128Int32WithTruncation", Avx.ConvertToVector128Int32WithTruncation(y0.F64));
        Note("Avx.Divide", Avx.Divide(y0.F32, y1.F32), Avx.Divide(y0.F64, y1.F64));
        Note("Avx.DotProduct", Avx.DotProduct(y0.F32, y1.F32, n));
        Note("Avx.DuplicateEvenIndexed", Avx.DuplicateEvenIndexed(y0.F32), Avx.DuplicateEvenIndexed(y0.F64));
        Note("Avx.DuplicateOddIndexed", Avx.DuplicateOddIndexed(y0.F32));
        Note("Avx.ExtractVector128", Avx.ExtractVector128(y0.U8, n), Avx.ExtractVector128(y0.I8, n),
            Avx.ExtractVector128(y0.I16, n), Avx.ExtractVector128(y0.U16, n), Avx.ExtractVector128(y0.I32, n),
            Avx.ExtractVector128(y0.U32, n), Avx.ExtractVector128(y0.I64, n), Avx.ExtractVector128(y0.U64, n),
            Avx.ExtractVector128(y0.F32, n), Avx.ExtractVector128(y0.F64, n));
        Note("Avx.Floor", Avx.Floor(y0.F32), Avx.Floor(y0.F64));
        Note("Avx.HorizontalAdd", Avx.HorizontalAdd(y0.F32, y1.F32), Avx.HorizontalAdd(y0.F64, y1.F64));
        Note("Avx.HorizontalSubtract", Avx.HorizontalSubtract(y0.F32, y1.F32), Avx.HorizontalSubtract(y0.F64, y1.F64));
        Note("Avx.InsertVector128", Avx.InsertVector128(y0.U8, x1.U8, n), Avx.InsertVector128(y0.I8, x1.I8, n),
            Avx.InsertVector128(y0.I16, x1.I16, n), Avx.InsertVector128(y0.U16, x1.U16, n),
            Avx.InsertVector128(y0.I32, x1.I32, n), Avx.InsertVector128(y0.U32, x1.U32, n),
            Avx.InsertVector128(y0.I64, x1.I64, n), Avx.InsertVector128(y0.U64, x1.U64, n),
            Avx.InsertVector128(y0.F32, x1.F32, n), Avx.InsertVector128(y0.F64, x1.F64, n));
        Note("Avx.LoadAlignedVector256", Avx.LoadAlignedVector256((sbyte*)In), Avx.LoadAlignedVector256((byte*)In),
            Avx.LoadAlignedVector256((short*)In), Avx.LoadAlignedVector256((ushort*)In),
            Avx.LoadAlignedVector256((int*)In), Avx.LoadAlignedVector256((uint*)In),
            Avx.LoadAlignedVector256((long*)In), Avx.LoadAlignedVector256((ulong*)In),
            Avx.LoadAlignedVector256((float*)In), Avx.LoadAlignedVector256((double*)In));
        Note("Avx.LoadDquVector256", Avx.LoadDquVector256((sbyte*)In), Avx.LoadDquVector256((byte*)In),
            Avx.LoadDquVector256((short*)In), Avx.LoadDquVector256((ushort*)In), Avx.LoadDquVector256((int*)In),
            Avx.LoadDquVector256((uint*)In), Avx.LoadDquVector256((long*)In), Avx.LoadDquVector256((ulong*)In));
        Note("Avx.LoadVector256", Avx.LoadVector256((sbyte*)In), Avx.LoadVector256((byte*)In),
            Avx.LoadVector256((short*)In), Avx.LoadVector256((ushort*)In), Avx.LoadVector256((int*)In),
            Avx.LoadVector256((uint*)In), Avx.LoadVector256((long*)In), Avx.LoadVector256((ulong*)In),
            Avx.LoadVector256((float*)In), Avx.LoadVector256((double*)In));
        Note("Avx.MaskLoad", Avx.MaskLoad((float*)In, x0.F32), Avx.MaskLoad((double*)In, x0.F64),
            Avx.MaskLoad((float*)In, y0.F32), Avx.MaskLoad((double*)In, y0.F64));
        Avx.MaskStore((float*)Out, x0.F32, x1.F32); Avx.MaskStore((double*)Out, x0.F64, x1.F64);
        Avx.MaskStore((float*)Out, y0.F32, y1.F32); Avx.MaskStore((double*)Out, y0.F64, y1.F64); Note("Avx.MaskStore");
        Note("Avx.Max", Avx.Max(y0.F32, y1.F32), Avx.Max(y0.F64, y1.F64));
        Note("Avx.Min", Avx.Min(y0.F32, y1.F32), Avx.Min(y0.F64, y1.F64));
        Note("Avx.MoveMask", Avx.MoveMask(y0.F32), Avx.MoveMask(y0.F64));
        Note("Avx.Multiply", Avx.Multiply(y0.F32, y1.F32), Avx.Multiply(y0.F64, y1.F64));
        Note("Avx.Or", Avx.Or(y0.F32, y1.F32), Avx.Or(y0.F64, y1.F64));
        Note("Avx.Permute", Avx.Permute(x0.F32, n), Avx.Permute(x0.F64, n), Avx.Permute(y0.F32, n),
            Avx.Permute(y0.F64, n));
        Note("Avx.Permute2x128", Avx.Permute2x128(y0.U8, y1.U8, n), Avx.Permute2x128(y0.I8, y1.I8, n),
            Avx.Permute2x128(y0.I16, y1.I16, n), Avx.Permute2x128(y0.U16, y1.U16, n),
            Avx.Permute2x128(y0.I32, y1.I32, n), Avx.Permute2x128(y0.U32, y1.U32, n),
            Avx.Permute2x128(y0.I64, y1.I64, n), Avx.Permute2x128(y0.U64, y1.U64, n),
            Avx.Permute2x128(y0.F32, y1.F32, n), Avx.Permute2x128(y0.F64, y1.F64, n));
        Note("Avx.PermuteVar", Avx.PermuteVar(x0.F32, x1.I32), Avx.PermuteVar(x0.F64, x1.I64),
            Avx.PermuteVar(y0.F32, y1.I32), Avx.PermuteVar(y0.F64, y1.I64));
        Note("Avx.Reciprocal", Rough(Avx.Reciprocal(Squares)));
        Note("Avx.ReciprocalSqrt", Rough(Avx.ReciprocalSqrt(Squares)));
        Note("Avx.RoundCurrentDirection", Avx.RoundCurrentDirection(y0.F32), Avx.RoundCurrentDirection(y0.F64));
        Note("Avx.RoundToNearestInteger", Avx.RoundToNearestInteger(y0.F32), Avx.RoundToNearestInteger(y0.F64));
        Note("Avx.RoundToNegativeInfinity", Avx.RoundToNegativeInfinity(y0.F32), Avx.RoundToNegativeInfinity(y0.F64));
        Note("Avx.RoundToPositiveInfinity", Avx.RoundToPositiveInfinity(y0.F32), Avx.RoundToPositiveInfinity(y0.F64));
        Note("Avx.RoundToZero", Avx.RoundToZero(y0.F32), Avx.RoundToZero(y0.F64));
        Note("Avx.Shuffle", Avx.Shuffle(y0.F32, y1.F32, n), Avx.Shuffle(y0.F64, y1.F64, n));
        Note("Avx.Sqrt", Avx.Sqrt(y0.F32), Avx.Sqrt(y0.F64));
        Avx.Store((sbyte*)Out, y0.I8); Avx.Store((byte*)Out, y0.U8); Avx.Store((short*)Out, y0.I16);
        Avx.Store((ushort*)Out, y0.U16); Avx.Store((int*)Out, y0.I32); Avx.Store((uint*)Out, y0.U32);
        Avx.Store((long*)Out, y0.I64); Avx.Store((ulong*)Out, y0.U64); Avx.Store((float*)Out, y0.F32);
        Avx.Store((double*)Out, y0.F64); Note("Avx.Store");
        Avx.StoreAligned((sbyte*)Out, y0.I8); Avx.StoreAligned((byte*)Out, y0.U8);
        Avx.StoreAligned((short*)Out, y0.I16); Avx.StoreAligned((ushort*)Out, y0.U16);
        Avx.StoreAligned((int*)Out, y0.I32); Avx.StoreAligned((uint*)Out, y0.U32); Avx.StoreAligned((long*)Out, y0.I64);
        Avx.StoreAligned((ulong*)Out, y0.U64); Avx.StoreAligned((float*)Out, y0.F32);
        Avx.StoreAligned((double*)Out, y0.F64); Note("Avx.StoreAligned");
        Avx.StoreAlignedNonTemporal((sbyte*)Out, y0.I8); Avx.StoreAlignedNonTemporal((byte*)Out, y0.U8);
        Avx.StoreAlignedNonTemporal((short*)Out, y0.I16); Avx.StoreAlignedNonTemporal((ushort*)Out, y0.U16);
        Avx.StoreAlignedNonTemporal((int*)Out, y0.I32); Avx.StoreAlignedNonTemporal((uint*)Out, y0.U32);
        Avx.StoreAlignedNonTemporal((long*)Out, y0.I64); Avx.StoreAlignedNonTemporal((ulong*)Out, y0.U64);
        Avx.StoreAlignedNonTemporal((float*)Out, y0.F32); Avx.StoreAlignedNonTemporal((double*)Out, y0.F64);
        Note("Avx.StoreAlignedNonTemporal");
        Note("Avx.Subtract", Avx.Subtract(y0.F32, y1.F32), Avx.Subtract(y0.F64, y1.F64));
        Note("Avx.TestC", Avx.TestC(x0.F32, x1.F32), Avx.TestC(x0.F64, x1.F64), Avx.TestC(y0.U8, y1.U8),
            Avx.TestC(y0.I8, y1.I8), Avx.TestC(y0.I16, y1.I16), Avx.TestC(y0.U16, y1.U16), Avx.TestC(y0.I32, y1.I32),
            Avx.TestC(y0.U32, y1.U32), Avx.TestC(y0.I64, y1.I64), Avx.TestC(y0.U64, y1.U64), Avx.TestC(y0.F32, y1.F32),
            Avx.TestC(y0.F64, y1.F64));
        Note("Avx.TestNotZAndNotC", Avx.TestNotZAndNotC(x0.F32, x1.F32), Avx.TestNotZAndNotC(x0.F64, x1.F64),
            Avx.TestNotZAndNotC(y0.U8, y1.U8), Avx.TestNotZAndNotC(y0.I8, y1.I8), Avx.TestNotZAndNotC(y0.I16, y1.I16),
            Avx.TestNotZAndNotC(y0.U16, y1.U16), Avx.TestNotZAndNotC(y0.I32, y1.I32),
            Avx.TestNotZAndNotC(y0.U32, y1.U32), Avx.TestNotZAndNotC(y0.I64, y1.I64),
            Avx.TestNotZAndNotC(y0.U64, y1.U64), Avx.TestNotZAndNotC(y0.F32, y1.F32),
            Avx.TestNotZAndNotC(y0.F64, y1.F64));
        Note("Avx.TestZ", Avx.TestZ(x0.F32, x1.F32), Avx.TestZ(x0.F64, x1.F64), Avx.TestZ(y0.U8, y1.U8),
            Avx.TestZ(y0.I8, y1.I8), Avx.TestZ(y0.I16, y1.I16), Avx.TestZ(y0.U16, y1.U16), Avx.TestZ(y0.I32, y1.I32),
            Avx.TestZ(y0.U32, y1.U32), Avx.TestZ(y0.I64, y1.I64), Avx.TestZ(y0.U64, y1.U64), Avx.TestZ(y0.F32, y1.F32),
            Avx.TestZ(y0.F64, y1.F64));
        Note("Avx.UnpackHigh", Avx.UnpackHigh(y0.F32, y1.F32), Avx.UnpackHigh(y0.F64, y1.F64));
        Note("Avx.UnpackLow", Avx.UnpackLow(y0.F32, y1.F32), Avx.UnpackLow(y0.F64, y1.F64));
        Note("Avx.Xor", Avx.Xor(y0.F32, y1.F32), Avx.Xor(y0.F64, y1.F64));
    }

    static void CheckAvx2()
    {
        Note("Avx2.Abs", Avx2.Abs(y0.I8), Avx2.Abs(y0.I16), Avx2.Abs(y0.I32));
        Note("Avx2.Add", Avx2.Add(y0.I8, y1.I8), Avx2.Add(y0.U8, y1.U8), Avx2.Add(y0.I16, y1.I16),
            Avx2.Add(y0.U16, y1.U16), Avx2.Add(y0.I32, y1.I32), Avx2.Add(y0.U32, y1.U32), Avx2.Add(y0.I64, y1.I64),
            Avx2.Add(y0.U64, y1.U64));
        Note("Avx2.AddSaturate", Avx2.AddSaturate(y0.I8, y1.I8), Avx2.AddSaturate(y0.U8, y1.U8),
            Avx2.AddSaturate(y0.I16, y1.I16), Avx2.AddSaturate(y0.U16, y1.U16));
        Note("Avx2.AlignRight", Avx2.AlignRight(y0.I8, y1.I8, n), Avx2.AlignRight(y0.U8, y1.U8, n),
            Avx2.AlignRight(y0.I16, y1.I16, n), Avx2.AlignRight(y0.U16, y1.U16, n), Avx2.AlignRight(y0.I32, y1.I32, n),
            Avx2.AlignRight(y0.U32, y1.U32, n), Avx2.AlignRight(y0.I64, y1.I64, n), Avx2.AlignRight(y0.U64, y1.U64, n));
        Note("Avx2.And", Avx2.And(y0.I8, y1.I8), Avx2.And(y0.U8, y1.U8), Avx2.And(y0.I16, y1.I16),
            Avx2.And(y0.U16, y1.U16), Avx2.And(y0.I32, y1.I32), Avx2.And(y0.U32, y1.U32), Avx2.And(y0.I64, y1.I64),
            Avx2.And(y0.U64, y1.U64));
        Note("Avx2.AndNot", Avx2.AndNot(y0.I8, y1.I8), Avx2.AndNot(y0.U8, y1.U8), Avx2.AndNot(y0.I16, y1.I16),
            Avx2.AndNot(y0.U16, y1.U16), Avx2.AndNot(y0.I32, y1.I32), Avx2.AndNot(y0.U32, y1.U32),
            Avx2.AndNot(y0.I64, y1.I64), Avx2.AndNot(y0.U64, y1.U64));
        Note("Avx2.Average", Avx2.Average(y0.U8, y1.U8), Avx2.Average(y0.U16, y1.U16));
        Note("Avx2.Blend", Avx2.Blend(x0.I32, x1.I32, n), Avx2.Blend(x0.U32, x1.U32, n), Avx2.Blend(y0.I16, y1.I16, n),
            Avx2.Blend(y0.U16, y1.U16, n), Avx2.Blend(y0.I32, y1.I32, n), Avx2.Blend(y0.U32, y1.U32, n));
        Note("Avx2.BlendVariable", Avx2.BlendVariable(y0.I8, y1.I8, y2.I8), Avx2.BlendVariable(y0.U8, y1.U8, y2.U8),
            Avx2.BlendVariable(y0.I16, y1.I16, y2.I16), Avx2.BlendVariable(y0.U16, y1.U16, y2.U16),
            Avx2.BlendVariable(y0.I32, y1.I32, y2.I32), Avx2.BlendVariable(y0.U32, y1.U32, y2.U32),
            Avx2.BlendVariable(y0.I64, y1.I64, y2.I64), Avx2.BlendVariable(y0.U64, y1.U64, y2.U64));
        Note("Avx2.BroadcastScalarToVector128", Avx2.BroadcastScalarToVector128(x0.U8),
            Avx2.BroadcastScalarToVector128(x0.I8), Avx2.BroadcastScalarToVector128(x0.I16),
            Avx2.BroadcastScalarToVector128(x0.U16), Avx2.BroadcastScalarToVector128(x0.I32),
            Avx2.BroadcastScalarToVector128(x0.U32), Avx2.BroadcastScalarToVector128(x0.I64),
            Avx2.BroadcastScalarToVector128(x0.U64), Avx2.BroadcastScalarToVector128(x0.F32),
            Avx2.BroadcastScalarToVector128(x0.F64), Avx2.BroadcastScalarToVector128((byte*)In),
            Avx2.BroadcastScalarToVector128((sbyte*)In), Avx2.BroadcastScalarToVector128((short*)In),
            Avx2.BroadcastScalarToVector128((ushort*)In), Avx2.BroadcastScalarToVector128((int*)In),
            Avx2.BroadcastScalarToVector128((uint*)In), Avx2.BroadcastScalarToVector128((long*)In),
            Avx2.BroadcastScalarToVector128((ulong*)In));
        Note("Avx2.BroadcastScalarToVector256", Avx2.BroadcastScalarToVector256(x0.U8),
            Avx2.BroadcastScalarToVector256(x0.I8), Avx2.BroadcastScalarToVector256(x0.I16),
            Avx2.BroadcastScalarToVector256(x0.U16), Avx2.BroadcastScalarToVector256(x0.I32),
            Avx2.BroadcastScalarToVector256(x0.U32), Avx2.BroadcastScalarToVector256(x0.I64),
            Avx2.BroadcastScalarToVector256(x0.U64), Avx2.BroadcastScalarToVector256(x0.F32),
            Avx2.BroadcastScalarToVector256(x0.F64), Avx2.BroadcastScalarToVector256((byte*)In),
            Avx2.BroadcastScalarToVector256((sbyte*)In), Avx2.BroadcastScalarToVector256((short*)In),
            Avx2.BroadcastScalarToVector256((ushort*)In), Avx2.BroadcastScalarToVector256((int*)In),
            Avx2.BroadcastScalarToVector256((uint*)In), Avx2.BroadcastScalarToVector256((long*)In),
            Avx2.BroadcastScalarToVector256((ulong*)In));
        Note("Avx2.BroadcastVector128ToVector256", Avx2.BroadcastVector128ToVector256((sbyte*)In),
            Avx2.BroadcastVector128ToVector256((byte*)In), Avx2.BroadcastVector128ToVector256((short*)In),
            Avx2.BroadcastVector128ToVector256((ushort*)In), Avx2.BroadcastVector128ToVector256((int*)In),
            Avx2.BroadcastVector128ToVector256((uint*)In), Avx2.BroadcastVector128ToVector256((long*)In),
            Avx2.BroadcastVector128ToVector256((ulong*)In));
        Note("Avx2.CompareEqual", Avx2.CompareEqual(y0.I8, y1.I8), Avx2.CompareEqual(y0.U8, y1.U8),
            Avx2.CompareEqual(y0.I16, y1.I16), Avx2.CompareEqual(y0.U16, y1.U16), Avx2.CompareEqual(y0.I32, y1.I32),
            Avx2.CompareEqual(y0.U32, y1.U32), Avx2.CompareEqual(y0.I64, y1.I64), Avx2.CompareEqual(y0.U64, y1.U64));
        Note("Avx2.CompareGreaterThan", Avx2.CompareGreaterThan(y0.I8, y1.I8), Avx2.CompareGreaterThan(y0.I16, y1.I16),
            Avx2.CompareGreaterThan(y0.I32, y1.I32), Avx2.CompareGreaterThan(y0.I64, y1.I64));
        Note("Avx2.ConvertToInt32", Avx2.ConvertToInt32(y0.I32));
        Note("Avx2.ConvertToUInt32", Avx2.ConvertToUInt32(y0.U32));
        Note("Avx2.ConvertToVector256Int16", Avx2.ConvertToVector256Int16(x0.I8), Avx2.ConvertToVector256Int16(x0.U8),
            Avx2.ConvertToVector256Int16((sbyte*)In), Avx2.ConvertToVector256Int16((byte*)In));
        Note("Avx2.ConvertToVector256Int32", Avx2.ConvertToVector256Int32(x0.I8), Avx2.ConvertToVector256Int32(x0.U8),
            Avx2.ConvertToVector256Int32(x0.I16), Avx2.ConvertToVector256Int32(x0.U16),
            Avx2.ConvertToVector256Int32((sbyte*)In), Avx2.ConvertToVector256Int32((byte*)In),
            Avx2.ConvertToVector256Int32((short*)In), Avx2.ConvertToVector256Int32((ushort*)In));
        Note("Avx2.ConvertToVector256Int64", Avx2.ConvertToVector256Int64(x0.I8), Avx2.ConvertToVector256Int64(x0.U8),
            Avx2.ConvertToVector256Int64(x0.I16), Avx2.ConvertToVector256Int64(x0.U16),
            Avx2.ConvertToVector256Int64(x0.I32), Avx2.ConvertToVector256Int64(x0.U32),
            Avx2.ConvertToVector256Int64((sbyte*)In), Avx2.ConvertToVector256Int64((byte*)In),
            Avx2.ConvertToVector256Int64((short*)In), Avx2.ConvertToVector256Int64((ushort*)In),
            Avx2.ConvertToVector256Int64((int*)In), Avx2.ConvertToVector256Int64((uint*)In));
        Note("Avx2.ExtractVector128", Avx2.ExtractVector128(y0.I8, n), Avx2.ExtractVector128(y0.U8, n),
            Avx2.ExtractVector128(y0.I16, n), Avx2.ExtractVector128(y0.U16, n), Avx2.ExtractVector128(y0.I32, n),
            Avx2.ExtractVector128(y0.U32, n), Avx2.ExtractVector128(y0.I64, n), Avx2.ExtractVector128(y0.U64, n));
        Note("Avx2.GatherVector128", Avx2.GatherVector128((int*)In, xi.I32, Scale),
            Avx2.GatherVector128((uint*)In, xi.I32, Scale), Avx2.GatherVector128((long*)In, xi.I32, Scale),
            Avx2.GatherVector128((ulong*)In, xi.I32, Scale), Avx2.GatherVector128((float*)In, xi.I32, Scale),
            Avx2.GatherVector128((double*)In, xi.I32, Scale), Avx2.GatherVector128((int*)In, xj.I64, Scale),
            Avx2.GatherVector128((uint*)In, xj.I64, Scale), Avx2.GatherVector128((long*)In, xj.I64, Scale),
            Avx2.GatherVector128((ulong*)In, xj.I64, Scale), Avx2.GatherVector128((float*)In, xj.I64, Scale),
            Avx2.GatherVector128((double*)In, xj.I64, Scale), Avx2.GatherVector128((int*)In, yj.I64, Scale),
            Avx2.GatherVector128((uint*)In, yj.I64, Scale), Avx2.GatherVector128((float*)In, yj.I64, Scale));
        Note("Avx2.GatherVector256", Avx2.GatherVector256((int*)In, yi.I32, Scale),
            Avx2.GatherVector256((uint*)In, yi.I32, Scale), Avx2.GatherVector256((long*)In, xi.I32, Scale),
            Avx2.GatherVector256((ulong*)In, xi.I32, Scale), Avx2.GatherVector256((float*)In, yi.I32, Scale),
            Avx2.GatherVector256((double*)In, xi.I32, Scale), Avx2.GatherVector256((long*)In, yj.I64, Scale),
            Avx2.GatherVector256((ulong*)In, yj.I64, Scale), Avx2.GatherVector256((double*)In, yj.I64, Scale));
        Note("Avx2.GatherMaskVector128", Avx2.GatherMaskVector128(x0.I32, (int*)In, xi.I32, x1.I32, Scale),
            Avx2.GatherMaskVector128(x0.U32, (uint*)In, xi.I32, x1.U32, Scale),
            Avx2.GatherMaskVector128(x0.I64, (long*)In, xi.I32, x1.I64, Scale),
            Avx2.GatherMaskVector128(x0.U64, (ulong*)In, xi.I32, x1.U64, Scale),
            Avx2.GatherMaskVector128(x0.F32, (float*)In, xi.I32, x1.F32, Scale),
            Avx2.GatherMaskVector128(x0.F64, (double*)In, xi.I32, x1.F64, Scale),
            Avx2.GatherMaskVector128(x0.I32, (int*)In, xj.I64, x1.I32, Scale),
            Avx2.GatherMaskVector128(x0.U32, (uint*)In, xj.I64, x1.U32, Scale),
            Avx2.GatherMaskVector128(x0.I64, (long*)In, xj.I64, x1.I64, Scale),
            Avx2.GatherMaskVector128(x0.U64, (ulong*)In, xj.I64, x1.U64, Scale),
            Avx2.GatherMaskVector128(x0.F32, (float*)In, xj.I64, x1.F32, Scale),
            Avx2.GatherMaskVector128(x0.F64, (double*)In, xj.I64, x1.F64, Scale),
            Avx2.GatherMaskVector128(x0.I32, (int*)In, yj.I64, x1.I32, Scale),
            Avx2.GatherMaskVector128(x0.U32, (uint*)In, yj.I64, x1.U32, Scale),
            Avx2.GatherMaskVector128(x0.F32, (float*)In, yj.I64, x1.F32, Scale));
        Note("Avx2.GatherMaskVector256", Avx2.GatherMaskVector256(y0.I32, (int*)In, yi.I32, y1.I32, Scale),
            Avx2.GatherMaskVector256(y0.U32, (uint*)In, yi.I32, y1.U32, Scale),
            Avx2.GatherMaskVector256(y0.I64, (long*)In, xi.I32, y1.I64, Scale),
            Avx2.GatherMaskVector256(y0.U64, (ulong*)In, xi.I32, y1.U64, Scale),
            Avx2.GatherMaskVector256(y0.F32, (float*)In, yi.I32, y1.F32, Scale),
            Avx2.GatherMaskVector256(y0.F64, (double*)In, xi.I32, y1.F64, Scale),
            Avx2.GatherMaskVector256(y0.I64, (long*)In, yj.I64, y1.I64, Scale),
            Avx2.GatherMaskVector256(y0.U64, (ulong*)In, yj.I64, y1.U64, Scale),
            Avx2.GatherMaskVector256(y0.F64, (double*)In, yj.I64, y1.F64, Scale));
        Note("Avx2.HorizontalAdd", Avx2.HorizontalAdd(y0.I16, y1.I16), Avx2.HorizontalAdd(y0.I32, y1.I32));
        Note("Avx2.HorizontalAddSaturate", Avx2.HorizontalAddSaturate(y0.I16, y1.I16));
        Note("Avx2.HorizontalSubtract", Avx2.HorizontalSubtract(y0.I16, y1.I16),
            Avx2.HorizontalSubtract(y0.I32, y1.I32));
        Note("Avx2.HorizontalSubtractSaturate", Avx2.HorizontalSubtractSaturate(y0.I16, y1.I16));
        Note("Avx2.InsertVector128", Avx2.InsertVector128(y0.I8, x1.I8, n), Avx2.InsertVector128(y0.U8, x1.U8, n),
            Avx2.InsertVector128(y0.I16, x1.I16, n), Avx2.InsertVector128(y0.U16, x1.U16, n),
            Avx2.InsertVector128(y0.I32, x1.I32, n), Avx2.InsertVector128(y0.U32, x1.U32, n),
            Avx2.InsertVector128(y0.I64, x1.I64, n), Avx2.InsertVector128(y0.U64, x1.U64, n));
        Note("Avx2.LoadAlignedVector256NonTemporal", Avx2.LoadAlignedVector256NonTemporal((sbyte*)In),
            Avx2.LoadAlignedVector256NonTemporal((byte*)In), Avx2.LoadAlignedVector256NonTemporal((short*)In),
            Avx2.LoadAlignedVector256NonTemporal((ushort*)In), Avx2.LoadAlignedVector256NonTemporal((int*)In),
            Avx2.LoadAlignedVector256NonTemporal((uint*)In), Avx2.LoadAlignedVector256NonTemporal((long*)In),
            Avx2.LoadAlignedVector256NonTemporal((ulong*)In));
        Note("Avx2.MaskLoad", Avx2.MaskLoad((int*)In, x0.I32), Avx2.MaskLoad((uint*)In, x0.U32),
            Avx2.MaskLoad((long*)In, x0.I64), Avx2.MaskLoad((ulong*)In, x0.U64), Avx2.MaskLoad((int*)In, y0.I32),
            Avx2.MaskLoad((uint*)In, y0.U32), Avx2.MaskLoad((long*)In, y0.I64), Avx2.MaskLoad((ulong*)In, y0.U64));
        Avx2.MaskStore((int*)Out, x0.I32, x1.I32); Avx2.MaskStore((uint*)Out, x0.U32, x1.U32);
        Avx2.MaskStore((long*)Out, x0.I64, x1.I64); Avx2.MaskStore((ulong*)Out, x0.U64, x1.U64);
        Avx2.MaskStore((int*)Out, y0.I32, y1.I32); Avx2.MaskStore((uint*)Out, y0.U32, y1.U32);
        Avx2.MaskStore((long*)Out, y0.I64, y1.I64); Avx2.MaskStore((ulong*)Out, y0.U64, y1.U64); Note("Avx2.MaskStore");
        Note("Avx2.MultiplyAddAdjacent", Avx2.MultiplyAddAdjacent(y0.I16, y1.I16),
            Avx2.MultiplyAddAdjacent(y0.U8, y1.I8));
        Note("Avx2.Max", Avx2.Max(y0.I8, y1.I8), Avx2.Max(y0.U8, y1.U8), Avx2.Max(y0.I16, y1.I16),
            Avx2.Max(y0.U16, y1.U16), Avx2.Max(y0.I32, y1.I32), Avx2.Max(y0.U32, y1.U32));
        Note("Avx2.Min", Avx2.Min(y0.I8, y1.I8), Avx2.Min(y0.U8, y1.U8), Avx2.Min(y0.I16, y1.I16),
            Avx2.Min(y0.U16, y1.U16), Avx2.Min(y0.I32, y1.I32), Avx2.Min(y0.U32, y1.U32));
        Note("Avx2.MoveMask", Avx2.MoveMask(y0.I8), Avx2.MoveMask(y0.U8));
        Note("Avx2.MultipleSumAbsoluteDifferences", Avx2.MultipleSumAbsoluteDifferences(y0.U8, y1.U8, n));
        Note("Avx2.Multiply", Avx2.Multiply(y0.I32, y1.I32), Avx2.Multiply(y0.U32, y1.U32));
        Note("Avx2.MultiplyHigh", Avx2.MultiplyHigh(y0.I16, y1.I16), Avx2.MultiplyHigh(y0.U16, y1.U16));
        Note("Avx2.MultiplyHighRoundScale", Avx2.MultiplyHighRoundScale(y0.I16, y1.I16));
        Note("Avx2.MultiplyLow", Avx2.MultiplyLow(y0.I16, y1.I16), Avx2.MultiplyLow(y0.U16, y1.U16),
            Avx2.MultiplyLow(y0.I32, y1.I32), Avx2.MultiplyLow(y0.U32, y1.U32));
        Note("Avx2.Or", Avx2.Or(y0.I8, y1.I8), Avx2.Or(y0.U8, y1.U8), Avx2.Or(y0.I16, y1.I16), Avx2.Or(y0.U16, y1.U16),
            Avx2.Or(y0.I32, y1.I32), Avx2.Or(y0.U32, y1.U32), Avx2.Or(y0.I64, y1.I64), Avx2.Or(y0.U64, y1.U64));
        Note("Avx2.PackSignedSaturate", Avx2.PackSignedSaturate(y0.I16, y1.I16),
            Avx2.PackSignedSaturate(y0.I32, y1.I32));
        Note("Avx2.PackUnsignedSaturate", Avx2.PackUnsignedSaturate(y0.I16, y1.I16),
            Avx2.PackUnsignedSaturate(y0.I32, y1.I32));
        Note("Avx2.Permute2x128", Avx2.Permute2x128(y0.I8, y1.I8, n), Avx2.Permute2x128(y0.U8, y1.U8, n),
            Avx2.Permute2x128(y0.I16, y1.I16, n), Avx2.Permute2x128(y0.U16, y1.U16, n),
            Avx2.Permute2x128(y0.I32, y1.I32, n), Avx2.Permute2x128(y0.U32, y1.U32, n),
            Avx2.Permute2x128(y0.I64, y1.I64, n), Avx2.Permute2x128(y0.U64, y1.U64, n));
        Note("Avx2.Permute4x64", Avx2.Permute4x64(y0.I64, n), Avx2.Permute4x64(y0.U64, n), Avx2.Permute4x64(y0.F64, n));
        Note("Avx2.PermuteVar8x32", Avx2.PermuteVar8x32(y0.I32, y1.I32), Avx2.PermuteVar8x32(y0.U32, y1.U32),
            Avx2.PermuteVar8x32(y0.F32, y1.I32));
        Note("Avx2.ShiftLeftLogical", Avx2.ShiftLeftLogical(y0.I16, x1.I16), Avx2.ShiftLeftLogical(y0.U16, x1.U16),
            Avx2.ShiftLeftLogical(y0.I32, x1.I32), Avx2.ShiftLeftLogical(y0.U32, x1.U32),
            Avx2.ShiftLeftLogical(y0.I64, x1.I64), Avx2.ShiftLeftLogical(y0.U64, x1.U64),
            Avx2.ShiftLeftLogical(y0.I16, n), Avx2.ShiftLeftLogical(y0.U16, n), Avx2.ShiftLeftLogical(y0.I32, n),
            Avx2.ShiftLeftLogical(y0.U32, n), Avx2.ShiftLeftLogical(y0.I64, n), Avx2.ShiftLeftLogical(y0.U64, n));
        Note("Avx2.ShiftLeftLogical128BitLane", Avx2.ShiftLeftLogical128BitLane(y0.I8, n),
            Avx2.ShiftLeftLogical128BitLane(y0.U8, n), Avx2.ShiftLeftLogical128BitLane(y0.I16, n),
            Avx2.ShiftLeftLogical128BitLane(y0.U16, n), Avx2.ShiftLeftLogical128BitLane(y0.I32, n),
            Avx2.ShiftLeftLogical128BitLane(y0.U32, n), Avx2.ShiftLeftLogical128BitLane(y0.I64, n),
            Avx2.ShiftLeftLogical128BitLane(y0.U64, n));
        Note("Avx2.ShiftLeftLogicalVariable", Avx2.ShiftLeftLogicalVariable(x0.I32, x1.U32),
            Avx2.ShiftLeftLogicalVariable(x0.U32, x1.U32), Avx2.ShiftLeftLogicalVariable(x0.I64, x1.U64),
            Avx2.ShiftLeftLogicalVariable(x0.U64, x1.U64), Avx2.ShiftLeftLogicalVariable(y0.I32, y1.U32),
            Avx2.ShiftLeftLogicalVariable(y0.U32, y1.U32), Avx2.ShiftLeftLogicalVariable(y0.I64, y1.U64),
            Avx2.ShiftLeftLogicalVariable(y0.U64, y1.U64));
        Note("Avx2.ShiftRightArithmetic", Avx2.ShiftRightArithmetic(y0.I16, x1.I16),
            Avx2.ShiftRightArithmetic(y0.I32, x1.I32), Avx2.ShiftRightArithmetic(y0.I16, n),
            Avx2.ShiftRightArithmetic(y0.I32, n));
        Note("Avx2.ShiftRightArithmeticVariable", Avx2.ShiftRightArithmeticVariable(x0.I32, x1.U32),
            Avx2.ShiftRightArithmeticVariable(y0.I32, y1.U32));
        Note("Avx2.ShiftRightLogical", Avx2.ShiftRightLogical(y0.I16, x1.I16), Avx2.ShiftRightLogical(y0.U16, x1.U16),
            Avx2.ShiftRightLogical(y0.I32, x1.I32), Avx2.ShiftRightLogical(y0.U32, x1.U32),
            Avx2.ShiftRightLogical(y0.I64, x1.I64), Avx2.ShiftRightLogical(y0.U64, x1.U64),
            Avx2.ShiftRightLogical(y0.I16, n), Avx2.ShiftRightLogical(y0.U16, n), Avx2.ShiftRightLogical(y0.I32, n),
            Avx2.ShiftRightLogical(y0.U32, n), Avx2.ShiftRightLogical(y0.I64, n), Avx2.ShiftRightLogical(y0.U64, n));
        Note("Avx2.ShiftRightLogical128BitLane", Avx2.ShiftRightLogical128BitLane(y0.I8, n),
            Avx2.ShiftRightLogical128BitLane(y0.U8, n), Avx2.ShiftRightLogical128BitLane(y0.I16, n),
            Avx2.ShiftRightLogical128BitLane(y0.U16, n), Avx2.ShiftRightLogical128BitLane(y0.I32, n),
            Avx2.ShiftRightLogical128BitLane(y0.U32, n), Avx2.ShiftRightLogical128BitLane(y0.I64, n),
            Avx2.ShiftRightLogical128BitLane(y0.U64, n));
        Note("Avx2.ShiftRightLogicalVariable", Avx2.ShiftRightLogicalVariable(x0.I32, x1.U32),
            Avx2.ShiftRightLogicalVariable(x0.U32, x1.U32), Avx2.ShiftRightLogicalVariable(x0.I64, x1.U64),
            Avx2.ShiftRightLogicalVariable(x0.U64, x1.U64), Avx2.ShiftRightLogicalVariable(y0.I32, y1.U32),
            Avx2.ShiftRightLogicalVariable(y0.U32, y1.U32), Avx2.ShiftRightLogicalVariable(y0.I64, y1.U64),
            Avx2.ShiftRightLogicalVariable(y0.U64, y1.U64));
        Note("Avx2.Shuffle", Avx2.Shuffle(y0.I8, y1.I8), Avx2.Shuffle(y0.U8, y1.U8), Avx2.Shuffle(y0.I32, n),
            Avx2.Shuffle(y0.U32, n));
        Note("Avx2.ShuffleHigh", Avx2.ShuffleHigh(y0.I16, n), Avx2.ShuffleHigh(y0.U16, n));
        Note("Avx2.ShuffleLow", Avx2.ShuffleLow(y0.I16, n), Avx2.ShuffleLow(y0.U16, n));
        Note("Avx2.Sign", Avx2.Sign(y0.I8, y1.I8), Avx2.Sign(y0.I16, y1.I16), Avx2.Sign(y0.I32, y1.I32));
        Note("Avx2.Subtract", Avx2.Subtract(y0.I8, y1.I8), Avx2.Subtract(y0.U8, y1.U8), Avx2.Subtract(y0.I16, y1.I16),
            Avx2.Subtract(y0.U16, y1.U16), Avx2.Subtract(y0.I32, y1.I32), Avx2.Subtract(y0.U32, y1.U32),
            Avx2.Subtract(y0.I64, y1.I64), Avx2.Subtract(y0.U64, y1.U64));
        Note("Avx2.SubtractSaturate", Avx2.SubtractSaturate(y0.I8, y1.I8), Avx2.SubtractSaturate(y0.I16, y1.I16),
            Avx2.SubtractSaturate(y0.U8, y1.U8), Avx2.SubtractSaturate(y0.U16, y1.U16));
        Note("Avx2.SumAbsoluteDifferences", Avx2.SumAbsoluteDifferences(y0.U8, y1.U8));
        Note("Avx2.UnpackHigh", Avx2.UnpackHigh(y0.I8, y1.I8), Avx2.UnpackHigh(y0.U8, y1.U8),
            Avx2.UnpackHigh(y0.I16, y1.I16), Avx2.UnpackHigh(y0.U16, y1.U16), Avx2.UnpackHigh(y0.I32, y1.I32),
            Avx2.UnpackHigh(y0.U32, y1.U32), Avx2.UnpackHigh(y0.I64, y1.I64), Avx2.UnpackHigh(y0.U64, y1.U64));
        Note("Avx2.UnpackLow", Avx2.UnpackLow(y0.I8, y1.I8), Avx2.UnpackLow(y0.U8, y1.U8),
            Avx2.UnpackLow(y0.I16, y1.I16), Avx2.UnpackLow(y0.U16, y1.U16), Avx2.UnpackLow(y0.I32, y1.I32),
            Avx2.UnpackLow(y0.U32, y1.U32), Avx2.UnpackLow(y0.I64, y1.I64), Avx2.UnpackLow(y0.U64, y1.U64));
        Note("Avx2.Xor", Avx2.Xor(y0.I8, y1.I8), Avx2.Xor(y0.U8, y1.U8), Avx2.Xor(y0.I16, y1.I16),
            Avx2.Xor(y0.U16, y1.U16), Avx2.Xor(y0.I32, y1.I32), Avx2.Xor(y0.U32, y1.U32), Avx2.Xor(y0.I64, y1.I64),
            Avx2.Xor(y0.U64, y1.U64));
    }

    static void CheckFma()
    {
        Note("Fma.MultiplyAdd", Fma.MultiplyAdd(x0.F32, x1.F32, x2.F32), Fma.MultiplyAdd(x0.F64, x1.F64, x2.F64),
            Fma.MultiplyAdd(y0.F32, y1.F32, y2.F32), Fma.MultiplyAdd(y0.F64, y1.F64, y2.F64));
        Note("Fma.MultiplyAddScalar", Fma.MultiplyAddScalar(x0.F32, x1.F32, x2.F32),
            Fma.MultiplyAddScalar(x0.F64, x1.F64, x2.F64));
        Note("Fma.MultiplyAddSubtract", Fma.MultiplyAddSubtract(x0.F32, x1.F32, x2.F32),
            Fma.MultiplyAddSubtract(x0.F64, x1.F64, x2.F64), Fma.MultiplyAddSubtract(y0.F32, y1.F32, y2.F32),
            Fma.MultiplyAddSubtract(y0.F64, y1.F64, y2.F64));
        Note("Fma.MultiplySubtract", Fma.MultiplySubtract(x0.F32, x1.F32, x2.F32),
            Fma.MultiplySubtract(x0.F64, x1.F64, x2.F64), Fma.MultiplySubtract(y0.F32, y1.F32, y2.F32),
            Fma.MultiplySubtract(y0.F64, y1.F64, y2.F64));
        Note("Fma.MultiplySubtractScalar", Fma.MultiplySubtractScalar(x0.F32, x1.F32, x2.F32),
            Fma.MultiplySubtractScalar(x0.F64, x1.F64, x2.F64));
        Note("Fma.MultiplySubtractAdd", Fma.MultiplySubtractAdd(x0.F32, x1.F32, x2.F32),
            Fma.MultiplySubtractAdd(x0.F64, x1.F64, x2.F64), Fma.MultiplySubtractAdd(y0.F32, y1.F32, y2.F32),
            Fma.MultiplySubtractAdd(y0.F64, y1.F64, y2.F64));
        Note("Fma.MultiplyAddNegated", Fma.MultiplyAddNegated(x0.F32, x1.F32, x2.F32),
            Fma.MultiplyAddNegated(x0.F64, x1.F64, x2.F64), Fma.MultiplyAddNegated(y0.F32, y1.F32, y2.F32),
            Fma.MultiplyAddNegated(y0.F64, y1.F64, y2.F64));
        Note("Fma.MultiplyAddNegatedScalar", Fma.MultiplyAddNegatedScalar(x0.F32, x1.F32, x2.F32),
            Fma.MultiplyAddNegatedScalar(x0.F64, x1.F64, x2.F64));
        Note("Fma.MultiplySubtractNegated", Fma.MultiplySubtractNegated(x0.F32, x1.F32, x2.F32),
            Fma.MultiplySubtractNegated(x0.F64, x1.F64, x2.F64), Fma.MultiplySubtractNegated(y0.F32, y1.F32, y2.F32),
            Fma.MultiplySubtractNegated(y0.F64, y1.F64, y2.F64));
        Note("Fma.MultiplySubtractNegatedScalar", Fma.MultiplySubtractNegatedScalar(x0.F32, x1.F32, x2.F32),
            Fma.MultiplySubtractNegatedScalar(x0.F64, x1.F64, x2.F64));
    }

    static void CheckBmi1()
    {
        Note("Bmi1.X64.AndNot", Bmi1.X64.AndNot(s0.U64, s1.U64));
        Note("Bmi1.X64.BitFieldExtract", Bmi1.X64.BitFieldExtract(s0.U64, s1.U8, s2.U8),
            Bmi1.X64.BitFieldExtract(s0.U64, s1.U16));
        Note("Bmi1.X64.ExtractLowestSetBit", Bmi1.X64.ExtractLowestSetBit(s0.U64));
        Note("Bmi1.X64.GetMaskUpToLowestSetBit", Bmi1.X64.GetMaskUpToLowestSetBit(s0.U64));
        Note("Bmi1.X64.ResetLowestSetBit", Bmi1.X64.ResetLowestSetBit(s0.U64));
        Note("Bmi1.X64.TrailingZeroCount", Bmi1.X64.TrailingZeroCount(s0.U64));
        Note("Bmi1.AndNot", Bmi1.AndNot(s0.U32, s1.U32));
        Note("Bmi1.BitFieldExtract", Bmi1.BitFieldExtract(s0.U32, s1.U8, s2.U8), Bmi1.BitFieldExtract(s0.U32, s1.U16));
        Note("Bmi1.ExtractLowestSetBit", Bmi1.ExtractLowestSetBit(s0.U32));
        Note("Bmi1.GetMaskUpToLowestSetBit", Bmi1.GetMaskUpToLowestSetBit(s0.U32));
        Note("Bmi1.ResetLowestSetBit", Bmi1.ResetLowestSetBit(s0.U32));
        Note("Bmi1.TrailingZeroCount", Bmi1.TrailingZeroCount(s0.U32));
    }

    static void CheckBmi2()
    {
        Note("Bmi2.X64.ZeroHighBits", Bmi2.X64.ZeroHighBits(s0.U64, s1.U64));
        Note("Bmi2.X64.MultiplyNoFlags", Bmi2.X64.MultiplyNoFlags(s0.U64, s1.U64),
            Bmi2.X64.MultiplyNoFlags(s0.U64, s1.U64, (ulong*)Out));
        Note("Bmi2.X64.ParallelBitDeposit", Bmi2.X64.ParallelBitDeposit(s0.U64, s1.U64));
        Note("Bmi2.X64.ParallelBitExtract", Bmi2.X64.ParallelBitExtract(s0.U64, s1.U64));
        Note("Bmi2.ZeroHighBits", Bmi2.ZeroHighBits(s0.U32, s1.U32));
        Note("Bmi2.MultiplyNoFlags", Bmi2.MultiplyNoFlags(s0.U32, s1.U32),
            Bmi2.MultiplyNoFlags(s0.U32, s1.U32, (uint*)Out));
        Note("Bmi2.ParallelBitDeposit", Bmi2.ParallelBitDeposit(s0.U32, s1.U32));
        Note("Bmi2.ParallelBitExtract", Bmi2.ParallelBitExtract(s0.U32, s1.U32));
    }

    static void CheckLzcnt()
    {
        Note("Lzcnt.X64.LeadingZeroCount", Lzcnt.X64.LeadingZeroCount(s0.U64));
        Note("Lzcnt.LeadingZeroCount", Lzcnt.LeadingZeroCount(s0.U32));
    }
}
