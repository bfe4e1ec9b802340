using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Cilc.Native;

// What compiled code calls when an object's class lacks an interface: compiler/import/dynamic_casts.c.
[StackTraceHidden]
public static class DynamicCasts
{
    public static bool Passes(bool byClass, object? value, RuntimeType target, bool mustPass) => byClass ||
        (value is IDynamicInterfaceCastable castable &&
            DynamicInterfaceCastableHelpers.IsInterfaceImplemented(castable, target, mustPass));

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
