using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Cilc.Native;

namespace Cilc;

[StackTraceHidden]
public static unsafe class Casts
{
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_can_cast")]
    public static extern bool CanCast(TypeTable* table, TypeTable* target);

    // Reflection, unlike the cast instructions, takes a T for a Nullable<T>.
    public static bool CanAssign(TypeTable* table, TypeTable* target) =>
        CanCast(table, target) || (target->Core.IsNullable && target->Argument(0) == table);

    public static InvalidCastException Invalid(TypeTable* table, TypeTable* target)
    {
        string from = TypeNames.Unnested(table), to = TypeNames.Unnested(target);
        return new(from != to
            ? "Unable to cast object of type '" + from + "' to type '" + to + "'."
            : "[A]" + from + " cannot be cast to [B]" + to + ". Type A" + Origin(table) + " Type B" + Origin(target));
    }

    // Without metadata, as .NET describes an assembly that has no file.
    private static string Origin(TypeTable* table) =>
        " originates from '" + Assemblies.FullNameOf(table) + "' " +
        (Intrinsics.HasMetadata ? PlugIn.Origin(Assemblies.IdentityOf(table)) : "in the context 'Default' in a byte array.");

    public static void CheckArrayStore(Array array, object? value)
    {
        if (value is null) return;

        var element = (TypeTable*)RuntimeHelpers.GetMethodTable(array)->ElementType;
        TypeTable* table = TypeTable.OfObject(value);
        if (table == element || element == Intrinsics.TableOf<object>()) return;
        if (!CanCast(table, element) && !(Intrinsics.MayHaveClaims && DynamicCasts.Claims(value, element)))
            Throw.ArrayTypeMismatch();
    }

    public static object? BoxNullable<T>(T? value) where T : struct =>
        value.HasValue ? (object)value.GetValueOrDefault() : null;

    public static T? UnboxNullable<T>(object? value) where T : struct
    {
        if (value is null) return null;
        if (TypeTable.OfObject(value) != Intrinsics.TableOf<T>()) Throw.InvalidCast(value, Intrinsics.TableOf<T?>());
        return Unsafe.As<byte, T>(ref value.GetRawData());
    }
}
