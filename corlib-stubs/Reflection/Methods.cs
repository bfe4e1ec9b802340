using System;
using System.Runtime.InteropServices;
using Cilc.Native;

namespace Cilc;

// Finds methods and their code.
public static unsafe class Methods
{
    // As in runtime/reflection/entries/methods.c.
    public enum CodeKind { Body, UnboxingThunk, VirtualThunk, OpenThunk }

    [DllImport(Intrinsics.Runtime)] private static extern void* cilc_reflect_code(CodeKind kind, MethodEntity* method);

    [DllImport(Intrinsics.Runtime)] private static extern void* cilc_reflect_code_for_null_this(MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern void* cilc_reflect_virtual_code(TypeTable* type, MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern MethodEntity* cilc_reflect_find_method(TypeTable* type, byte* name);

    // Of any accessibility, or null.
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_default_constructor")]
    public static extern MethodEntity* DefaultConstructor(TypeTable* type);

    // Whether it, or its owner, mentions a generic variable.
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_method_is_open")]
    public static extern bool IsOpen(MethodEntity* method);

    // Null for code that is no method's.
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_method_at")]
    public static extern MethodEntity* At(void* code);

    public static MethodEntity* InvokeOf(Delegate handler)
    {
        fixed (byte* name = "Invoke"u8) return cilc_reflect_find_method(TypeTable.OfObject(handler), name);
    }

    public static void* Code(MethodEntity* method, CodeKind kind = CodeKind.Body) =>
        Failures.Check(cilc_reflect_code(kind, method));

    // An instance method's code that takes an object for `this`, which for a value type is a box.
    public static void* CodeForObject(MethodEntity* method, RuntimeType owner) =>
        Code(method, owner.IsActualValueType ? CodeKind.UnboxingThunk : CodeKind.Body);

    public static void* CodeForNullThis(MethodEntity* method) => Failures.Check(cilc_reflect_code_for_null_this(method));

    public static void* VirtualCode(MethodEntity* method, RuntimeType owner, object target) =>
        Failures.Check(cilc_reflect_virtual_code(DynamicCasts.Server(target, owner), method));
}
