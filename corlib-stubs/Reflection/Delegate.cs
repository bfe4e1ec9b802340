using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(Delegate))]
public static unsafe class DelegateMetadataPatch
{
    public static bool BindToMethodInfo(
        Delegate self, object? target, IRuntimeMethodInfo method, RuntimeType owner, DelegateBindingFlags flags) =>
        DelegateBinder.TryBind(self, target, MethodEntity.Of(method.Value), flags);

    // The most derived class's last method that fits.
    public static bool BindToMethodName(Delegate self, object? target, RuntimeType owner, string name,
        DelegateBindingFlags flags)
    {
        const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic |
                                      BindingFlags.Instance | BindingFlags.Static;
        StringComparison comparison = (flags & DelegateBindingFlags.CaselessMatching) != 0
            ? StringComparison.OrdinalIgnoreCase
            : StringComparison.Ordinal;
        for (RuntimeType? level = owner; level is not null; level = level.GetParentType())
        {
            MethodInfo[] methods = level.GetMethods(Declared);
            for (int i = methods.Length - 1; i >= 0; i--)
            {
                if (methods[i].IsGenericMethod || !methods[i].Name.Equals(name, comparison)) continue;
                if (BindToMethodInfo(self, target, (RuntimeMethodInfo)methods[i], level, flags)) return true;
            }
        }
        return false;
    }

    public static IRuntimeMethodInfo FindMethodHandle(Delegate self)
    {
        bool isNative = Unsafe.As<MulticastDelegate>(self).IsUnmanagedFunctionPtr();
        MethodEntity* method = isNative
            ? Methods.InvokeOf(self) : Methods.At((void*)(self._methodPtrAux != 0
            ? self._methodPtrAux : self._methodPtr));
        return MethodEntity.Stub(method) ?? throw new ArgumentException(SR.Argument_InvalidHandle);
    }

    // The handle names the exact instantiation, which CoreLib would work out from the target.
    public static MethodInfo GetMethodImpl(Delegate self) =>
        (MethodInfo)(self._methodBase ??= RuntimeType.GetMethodBase(FindMethodHandle(self))!);

    public static object? DynamicInvokeImpl(Delegate self, object?[]? arguments) =>
        RuntimeType.GetMethodBase((RuntimeType)self.GetType(),
            MethodEntity.Handle(Methods.InvokeOf(self)))!.Invoke(self, arguments);
}
