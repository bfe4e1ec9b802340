using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// Fills in delegates that reflection makes, as compiler/import/delegates.c does for those that code makes.
public static unsafe class DelegateBinder
{
    private enum Fit { None, Open, Closed }

    [DllImport(Intrinsics.Runtime)]
    private static extern Fit cilc_reflect_delegate_fit(
        MethodEntity* invoke, MethodEntity* method, TypeTable* target, DelegateBindingFlags flags);

    public static bool TryBind(Delegate handler, object? target, MethodEntity* method, DelegateBindingFlags flags)
    {
        Fit fit = cilc_reflect_delegate_fit(
            Methods.InvokeOf(handler), method, target is null ? null : TypeTable.OfObject(target), flags);
        if (fit == Fit.None) return false;
        if (Methods.IsOpen(method)) throw new ArgumentException(SR.Arg_DlgtTargMeth);

        RuntimeType owner = TypeEntity.Load(method->Owner);
        if (fit == Fit.Open)
        {
            if (method->IsVirtual && !method->IsStatic && method->Arguments.Count > 0) throw new NotSupportedException();
            bool isDirect = method->IsStatic || owner.IsActualValueType;
            BindOpen(handler, Methods.Code(method, isDirect ? Methods.CodeKind.Body : Methods.CodeKind.VirtualThunk));
            return true;
        }
        if (owner.IsNullableOfT) throw new NotSupportedException();

        BindClosed(handler, target, method->IsStatic ? Methods.Code(method)
            : target is null && !owner.IsActualValueType ? Methods.CodeForNullThis(method)
            : method->IsVirtual && target is not null ? Methods.VirtualCode(method, owner, target)
            : Methods.CodeForObject(method, owner));
        return true;
    }

    // As a delegate type's constructor.
    public static Delegate Construct(RuntimeType type, object? target, void* code)
    {
        if (code == null) throw new ArgumentNullException("method");

        Delegate handler = Delegate.InternalAlloc(type);
        MethodEntity* method = Methods.At(code);
        if (method != null && TryBind(handler, target, method, DelegateBindingFlags.RelaxedSignature)) return handler;

        if (target is null) BindOpen(handler, code);
        else BindClosed(handler, target, code);
        return handler;
    }

    private static void BindOpen(Delegate handler, void* code)
    {
        BindClosed(handler, handler, Methods.Code(Methods.InvokeOf(handler), Methods.CodeKind.OpenThunk));
        handler._methodPtrAux = (nint)code;
    }

    private static void BindClosed(Delegate handler, object? target, void* code)
    {
        handler._target = target;
        handler._methodPtr = (nint)code;
    }
}
