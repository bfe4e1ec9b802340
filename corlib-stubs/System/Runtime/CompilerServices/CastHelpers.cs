using System.Runtime.CompilerServices;
using Cilc.Native;

namespace Cilc.Patches;

[Patch(typeof(CastHelpers))]
public static unsafe class CastHelpersPatch
{
    public static object? IsInstanceOfAny(void* target, object? value) =>
        value is null || TypeTable.OfObject(value) == target ||
        Casts.CanAssign(TypeTable.OfObject(value), TypeTable.Of((nint)target)) ||
        (Intrinsics.MayHaveClaims && DynamicCasts.Claims(value, TypeTable.Of((nint)target))) ? value : null;

    public static object? ChkCastAny(void* target, object? value) => IsInstanceOfAny(target, value) == value
        ? value
        : throw Casts.Invalid(TypeTable.OfObject(value!), TypeTable.Of((nint)target));

    public static void ThrowInvalidCastExceptionInternal(void* source, void* target) =>
        throw Casts.Invalid(TypeTable.Of((nint)source), TypeTable.Of((nint)target));
}
