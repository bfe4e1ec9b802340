using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

// Every test folds, which leaves one constant object whose methods can be called directly.
[Patch(typeof(Comparer<>))]
public static class ComparerPatch<T>
{
    [Target(".cctor")]
    public static void Initialize() { }

    [Target("get_Default")]
    public static Comparer<T> GetDefault()
    {
        if (typeof(IComparable<T>).IsAssignableFrom(typeof(T)))
        {
            return Unsafe.As<Comparer<T>>(Intrinsics.Singleton(typeof(GenericComparer<>), typeof(T)));
        }
        if (Nullable.GetUnderlyingType(typeof(T)) != null)
        {
            return Unsafe.As<Comparer<T>>(
                Intrinsics.Singleton(typeof(NullableComparer<>), Nullable.GetUnderlyingType(typeof(T))!));
        }
        if (typeof(T).IsEnum) return Unsafe.As<Comparer<T>>(Intrinsics.Singleton(typeof(EnumComparer<>), typeof(T)));
        return Unsafe.As<Comparer<T>>(Intrinsics.Singleton(typeof(ObjectComparer<>), typeof(T)));
    }
}
