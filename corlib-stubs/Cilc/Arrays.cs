using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Cilc;

// Arrays of any rank and bounds.
[StackTraceHidden]
public static unsafe class Arrays
{
    public static bool s_hasLowerBounds;

    // The arguments are lengths, or pairs of a lower bound and a length. For a vector of vectors they are the lengths
    // of as many levels as are to be filled.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Array New(MethodTable* type, int count, int* arguments)
    {
        var table = (TypeTable*)type;
        if (type->IsSzArray) return NewJagged(table, count, arguments);
        if (count == table->Rank) return Create(table, arguments, null);

        int* lengths = stackalloc int[CompositeTypes.MaxRank];
        int* lowerBounds = stackalloc int[CompositeTypes.MaxRank];
        for (int i = 0; i < table->Rank; i++)
        {
            lowerBounds[i] = arguments[2 * i];
            lengths[i] = arguments[2 * i + 1];
        }
        return Create(table, lengths, lowerBounds);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Array NewFromZero(MethodTable* type, int* lengths) => Create((TypeTable*)type, lengths, null);

    // The lower bounds may be null. One dimension that starts at 0 always gives a vector.
    public static Array Create(TypeTable* table, int* lengths, int* lowerBounds)
    {
        int rank = table->Rank;
        if (rank == 1 && (lowerBounds == null || lowerBounds[0] == 0))
        {
            return Allocate(table->Core.IsSzArray ? table : CompositeTypes.VectorOf(table->Element), lengths[0]);
        }

        Array array = Allocate(table, CountElements(rank, lengths, lowerBounds));
        ref int bounds = ref array.GetMultiDimensionalArrayBounds();
        for (int i = 0; i < rank; i++) Unsafe.Add(ref bounds, i) = lengths[i];
        if (lowerBounds != null) SetLowerBounds(ref Unsafe.Add(ref bounds, rank), lowerBounds, rank);
        return array;
    }

    // A program that cannot reach this has no code for lower bounds. Writing a static keeps it from running at build time.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void SetLowerBounds(ref int bounds, int* lowerBounds, int rank)
    {
        for (int i = 0; i < rank; i++) Unsafe.Add(ref bounds, i) = lowerBounds[i];
        s_hasLowerBounds = true;
    }

    private static Array Allocate(TypeTable* table, long length) =>
        Unsafe.As<Array>(Objects.AllocateArray(&table->Core, length));

    private static Array NewJagged(TypeTable* table, int levels, int* lengths)
    {
        Array array = Allocate(table, lengths[0]);
        for (int i = 0; levels > 1 && i < array.Length; i++)
        {
            Unsafe.As<object[]>(array)[i] = New(&table->Element->Core, levels - 1, lengths + 1);
        }
        return array;
    }

    private static long CountElements(int rank, int* lengths, int* lowerBounds)
    {
        long count = 1;
        bool tooLarge = false;
        for (int i = 0; i < rank; i++)
        {
            if (lengths[i] < 0) Throw.Overflow();
            if (lowerBounds != null && (long)lowerBounds[i] + lengths[i] - 1 > int.MaxValue)
            {
                throw new ArgumentOutOfRangeException(null,
                    "Higher indices will exceed Int32.MaxValue because of large lower bound and/or length.");
            }
            count *= lengths[i];
            tooLarge |= lengths[i] > Array.MaxLength || count > uint.MaxValue;
        }
        if (tooLarge) Throw.ArrayTooLarge();
        return count;
    }
}
