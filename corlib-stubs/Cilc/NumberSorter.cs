using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// Equal numbers cannot be told apart, so any algorithm gives CoreLib's result. This quicksort partitions without
// branches, where CoreLib's mispredicts every other comparison.
public sealed class NumberSorter<T> : IArraySortHelper<T> where T : unmanaged, INumber<T>
{
    private const int LongestInsertionSort = 16;

    private static GenericArraySortHelper<T> General =>
        Unsafe.As<GenericArraySortHelper<T>>(Intrinsics.Singleton(typeof(GenericArraySortHelper<T>)));

    public int BinarySearch(T[] keys, int index, int length, T value, IComparer<T>? comparer) =>
        General.BinarySearch(keys, index, length, value, comparer);

    public void Sort(Span<T> keys, IComparer<T>? comparer)
    {
        if ((comparer != null && comparer != Comparer<T>.Default) || HasLookalikes(keys))
            General.Sort(keys, comparer);
        else if (!IsAscending(keys))
            Sort(keys, 2 * BitOperations.Log2((uint)keys.Length));
    }

    private static bool IsAscending(Span<T> keys)
    {
        for (int i = 1; i < keys.Length; i++)
        {
            if (keys[i] < keys[i - 1]) return false;
        }
        return true;
    }

    // NaNs, and the two zeros, compare as equal but differ.
    private static bool HasLookalikes(Span<T> keys)
    {
        if (typeof(T) != typeof(double)) return false;
        foreach (T key in keys)
        {
            if (T.IsNaN(key) || (T.IsZero(key) && T.IsNegative(key))) return true;
        }
        return false;
    }

    private static void Sort(Span<T> keys, int levels)
    {
        for (; keys.Length > LongestInsertionSort && levels > 0; levels--)
        {
            T pivot = Median(keys[keys.Length / 4], keys[keys.Length / 2], keys[keys.Length / 4 * 3]);
            int smaller = MoveToFront(keys, pivot, orEqual: false);
            Sort(keys[..smaller], levels - 1);
            // A pivot that is the least is done with, however often it occurs.
            keys = keys[(smaller > 0 ? smaller : MoveToFront(keys, pivot, orEqual: true))..];
        }
        if (keys.Length > LongestInsertionSort)
            GenericArraySortHelper<T>.HeapSort(keys);
        else
            GenericArraySortHelper<T>.InsertionSort(keys);
    }

    private static T Median(T a, T b, T c) => T.Max(T.Min(a, b), T.Min(T.Max(a, b), c));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int MoveToFront(Span<T> keys, T pivot, bool orEqual)
    {
        ref T first = ref MemoryMarshal.GetReference(keys);
        nint moved = 0;
        foreach (ref T place in keys)
        {
            T key = place;
            place = Unsafe.Add(ref first, moved);
            Unsafe.Add(ref first, moved) = key;
            moved += (orEqual ? key <= pivot : key < pivot) ? 1 : 0;
        }
        return (int)moved;
    }
}
