using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// What compiled code calls when an object's class lacks an interface: compiler/import/dynamic_casts.c.
[StackTraceHidden]
public static unsafe class DynamicCasts
{
    public static bool Passes(bool byClass, object? value, RuntimeType target, bool mustPass) => byClass ||
        (value is IDynamicInterfaceCastable castable &&
            DynamicInterfaceCastableHelpers.IsInterfaceImplemented(castable, target, mustPass));

    public static bool Claims(object value, TypeTable* target) =>
        target->Core.IsInterface && Passes(byClass: false, value, target->Type, mustPass: false);

    // The class of an object, or else the interface whose methods serve it as a `target`.
    public static TypeTable* Server(object value, RuntimeType target)
    {
        if (value is not IDynamicInterfaceCastable || Casts.CanCast(TypeTable.OfObject(value), TypeTable.Of(target)))
            return TypeTable.OfObject(value);
        var offered = (RuntimeType?)ImplementationOf(value, target);
        if (offered is not { IsInterface: true } || !offered.IsAssignableTo(target))
            RejectImplementation(value, target, offered);
        return TypeTable.Of(offered!);
    }

    public static Type? ImplementationOf(object value, RuntimeType target) =>
        (value as IDynamicInterfaceCastable)?.GetInterfaceImplementation(new RuntimeTypeHandle(target)).m_type;

    public static void RejectImplementation(object value, RuntimeType target, RuntimeType? offered)
    {
        if (offered is null) throw new InvalidCastException(SR.Format(SR.InvalidCast_FromTo, value.GetType(), target));
        throw new InvalidOperationException(
            !offered.IsInterface ? SR.Format(SR.IDynamicInterfaceCastable_NotInterface, offered)
            : !offered.IsAssignableTo(target)
                ? SR.Format(SR.IDynamicInterfaceCastable_DoesNotImplementRequested, offered, target)
            : SR.Format(SR.IDynamicInterfaceCastable_MissingImplementationAttribute, offered,
                nameof(DynamicInterfaceCastableImplementationAttribute)));
    }
}
