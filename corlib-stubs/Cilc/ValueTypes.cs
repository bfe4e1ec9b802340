using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// ValueType.Equals and GetHashCode for a struct that overrides neither.
public static unsafe class ValueTypes
{
    public static bool ValueEquals<T>(ref T self, object? other)
    {
        if (other is null || RuntimeHelpers.GetMethodTable(other) != Intrinsics.TableOf<T>()) return false;
        if (Intrinsics.IsInlineArray<T>()) throw InlineArrayRefusal();

        ref byte data = ref other.GetRawData();
        return Intrinsics.CanCompareBits<T>()
            ? SpanHelpers.SequenceEqual(ref Unsafe.As<T, byte>(ref self), ref data, (nuint)Unsafe.SizeOf<T>())
            : Intrinsics.FieldsEqual(ref self, ref Unsafe.As<byte, T>(ref data));
    }

    public static int ValueHash<T>(ref T self)
    {
        if (Intrinsics.IsInlineArray<T>()) throw InlineArrayRefusal();

        return Intrinsics.CanCompareBits<T>()
            ? HashBytes(ref Unsafe.As<T, byte>(ref self), Unsafe.SizeOf<T>())
            : HashCode.Combine(Intrinsics.HashFields(ref self));
    }

    private static NotSupportedException InlineArrayRefusal() =>
        new("Calling built-in Equals() or GetHashCode() on type marked as InlineArray is invalid.");

    public static bool FieldEquals<T>(bool soFar, ref T left, ref T right) =>
        soFar && (left is null ? right is null : left.Equals(right));

    // As on CoreCLR only the first field that is not null counts, so the others may change while the value is a key.
    public static int FieldHash<T>(int soFar, ref T field)
    {
        if (soFar != 0 || field is null) return soFar;

        int hash = field.GetHashCode();
        return hash == 0 ? int.MinValue : hash;
    }

    private static int HashBytes(ref byte data, int size)
    {
        HashCode hash = default;
        hash.AddBytes(new ReadOnlySpan<byte>(ref data, size));
        return hash.ToHashCode();
    }
}
