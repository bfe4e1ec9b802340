using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(ArraySortHelper<>))]
public static class ArraySortHelperPatch<T>
{
    [Target(".cctor")]
    public static void Initialize() { }

    [Target("get_Default")]
    public static IArraySortHelper<T> GetDefault()
    {
        if (typeof(T) == typeof(int) || typeof(T) == typeof(uint) || typeof(T) == typeof(long) || typeof(T) == typeof(double))
        {
            return Unsafe.As<IArraySortHelper<T>>(Intrinsics.Singleton(typeof(NumberSorter<>), typeof(T)));
        }
        if (typeof(IComparable<T>).IsAssignableFrom(typeof(T)))
        {
            return Unsafe.As<IArraySortHelper<T>>(Intrinsics.Singleton(typeof(GenericArraySortHelper<>), typeof(T)));
        }
        return Unsafe.As<IArraySortHelper<T>>(Intrinsics.Singleton(typeof(ArraySortHelper<T>)));
    }
}

[Patch(typeof(ArraySortHelper<,>))]
public static class ArraySortHelperPatch<TKey, TValue>
{
    [Target(".cctor")]
    public static void Initialize() { }

    [Target("get_Default")]
    public static IArraySortHelper<TKey, TValue> GetDefault()
    {
        if (typeof(IComparable<TKey>).IsAssignableFrom(typeof(TKey)))
        {
            return Unsafe.As<IArraySortHelper<TKey, TValue>>(
                Intrinsics.Singleton(typeof(GenericArraySortHelper<,>), typeof(TKey), typeof(TValue)));
        }
        return Unsafe.As<IArraySortHelper<TKey, TValue>>(Intrinsics.Singleton(typeof(ArraySortHelper<TKey, TValue>)));
    }
}
