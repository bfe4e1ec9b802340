// Calls that the importer expands itself, and so must check itself.
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;
using System.Threading;

public static unsafe class Intrinsics
{
    static double Real(double x, float y, ulong bits) =>
        Math.Sqrt(x) + MathF.Abs(y) + Math.FusedMultiplyAdd(x, x, y) + Math.Max(x, 1) + BitOperations.PopCount(bits) +
        BitOperations.RotateLeft(bits, 3) + BitConverter.DoubleToInt64Bits(x) + Math.BigMul(bits, bits, out _);

    static T Memory<T>(ref T value, T[] array, byte* bytes, int index)
    {
        Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), index) = Unsafe.ReadUnaligned<T>(bytes);
        if (Unsafe.AreSame(ref value, ref array[0]) || RuntimeHelpers.IsReferenceOrContainsReferences<T>())
            Unsafe.CopyBlock(bytes, Unsafe.AsPointer(ref value), (uint)Unsafe.SizeOf<T>());
        return Unsafe.As<long, T>(ref *(long*)bytes) ?? Unsafe.BitCast<int, T>(index);
    }

    static object Atomic(ref int count, ref object shared, ref long wide)
    {
        Interlocked.Add(ref count, Interlocked.CompareExchange(ref count, 1, Volatile.Read(ref count)));
        Volatile.Write(ref wide, Interlocked.Exchange(ref wide, 2));
        Interlocked.MemoryBarrier();
        GC.KeepAlive(shared);
        return Interlocked.CompareExchange(ref shared, "text", null);
    }

    static bool Types<T>(T value, object other, DayOfWeek day) where T : new() =>
        typeof(T) == other.GetType() || typeof(T).IsValueType || typeof(T).IsAssignableTo(typeof(string)) ||
        day.HasFlag(DayOfWeek.Monday) || new T() is null || value.GetType().IsEnum;

    static nint Bytes<T>(ref T a, ref T b, void* bytes, object box, Span<T> span)
    {
        Unsafe.WriteUnaligned(bytes, a);
        Unsafe.Copy(bytes, ref b);
        Unsafe.InitBlock(bytes, Unsafe.Unbox<byte>(box), 4);
        span.Clear();
        return Unsafe.ByteOffset(ref a, ref b);
    }

    static object Facts<T>(T a, T b, DayOfWeek day, float real) =>
        (Type.GetTypeCode(typeof(T)), Nullable.GetUnderlyingType(typeof(T)), typeof(DayOfWeek).GetEnumUnderlyingType(),
         typeof(T).IsGenericType, day.CompareTo(day), System.Collections.Generic.EqualityComparer<T>.Default.Equals(a, b),
         MathF.Sin(real) + MathF.ReciprocalEstimate(real) + float.ConvertToIntegerNative<int>(real));

    static int Text(string text, Span<char> span, int index) => text[index] + span[index] + text.Length + new string(span).Length;

    static int Vectors(Vector128<int> a, Vector256<float> b, int* source, byte lane) =>
        Sse2.Shuffle(a + Vector128.Load(source), 27).GetElement(lane) + (int)(b * Vector256.Create(2f)).ToScalar();
}
