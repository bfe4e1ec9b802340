using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

// Every test folds, which leaves one constant object whose methods can be called directly.
[Patch(typeof(EqualityComparer<>))]
public static class EqualityComparerPatch<T>
{
    [Target(".cctor")]
    public static void Initialize() { }

    [Target("get_Default")]
    public static EqualityComparer<T> GetDefault()
    {
        if (typeof(T) == typeof(string))
        {
            return Unsafe.As<EqualityComparer<T>>(Intrinsics.Singleton(typeof(StringEqualityComparer)));
        }
        if (typeof(IEquatable<T>).IsAssignableFrom(typeof(T)))
        {
            return Unsafe.As<EqualityComparer<T>>(Intrinsics.Singleton(typeof(GenericEqualityComparer<>), typeof(T)));
        }
        if (Nullable.GetUnderlyingType(typeof(T)) != null)
        {
            return Unsafe.As<EqualityComparer<T>>(
                Intrinsics.Singleton(typeof(NullableEqualityComparer<>), Nullable.GetUnderlyingType(typeof(T))!));
        }
        if (typeof(T).IsEnum)
        {
            return Unsafe.As<EqualityComparer<T>>(Intrinsics.Singleton(typeof(EnumEqualityComparer<>), typeof(T)));
        }
        return Unsafe.As<EqualityComparer<T>>(Intrinsics.Singleton(typeof(ObjectEqualityComparer<>), typeof(T)));
    }
}
