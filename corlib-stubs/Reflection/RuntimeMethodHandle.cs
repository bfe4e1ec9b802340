using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security;

namespace Cilc.Patches;

[Patch(typeof(RuntimeMethodHandle))]
public static unsafe class RuntimeMethodHandlePatch
{
    private const int NilMethodToken = 0x06000000;

    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_virtual_number(MethodEntity* method);
    [DllImport(Intrinsics.Runtime)] private static extern void* cilc_reflect_function_pointer(MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern MethodEntity* cilc_reflect_method_on(TypeTable* owner, MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern MethodEntity* cilc_reflect_instantiate_method(
        MethodEntity* method, TypeTable** arguments, int count, out int offender);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_is_friend(AssemblyEntity* user, AssemblyEntity* owner);

    public static MethodAttributes GetAttributes(RuntimeMethodHandleInternal method) => Of(method)->Attributes;

    public static MethodImplAttributes GetImplAttributes(IRuntimeMethodInfo method) =>
        Of(method.Value)->IsOfArray ? MethodImplAttributes.IL : Of(method.Value)->Implementation;

    public static MethodTable* GetMethodTable(RuntimeMethodHandleInternal method) =>
        &TypeTable.Of(TypeEntity.Load(Of(method)->Owner))->Core;

    public static int GetSlot(RuntimeMethodHandleInternal method) => cilc_reflect_virtual_number(Of(method));

    public static int GetMethodDef(RuntimeMethodHandleInternal method) => Of(method)->Token | NilMethodToken;

    public static void* GetUtf8NameInternal(RuntimeMethodHandleInternal method) => Of(method)->Name;

    public static bool IsConstructor(RuntimeMethodHandleInternal method) =>
        (Of(method)->Attributes & MethodAttributes.RTSpecialName) != 0 &&
        (Of(method)->IsNamed(".ctor"u8) || Of(method)->IsNamed(".cctor"u8));

    public static bool HasMethodInstantiation(RuntimeMethodHandleInternal method) => Of(method)->Arguments.Count > 0;

    public static int GetGenericParameterCount(RuntimeMethodHandleInternal method) => Of(method)->Arguments.Count;

    public static bool IsGenericMethodDefinition(RuntimeMethodHandleInternal method) =>
        HasMethodInstantiation(method) && Of(method)->Generic == Of(method);

    public static bool IsTypicalMethodDefinition(IRuntimeMethodInfo method) =>
        Of(method.Value)->Definition == Of(method.Value);

    public static IRuntimeMethodInfo GetTypicalMethodDefinition(IRuntimeMethodInfo method) =>
        IsTypicalMethodDefinition(method) ? method : MethodEntity.Stub(Of(method.Value)->Definition)!;

    public static IRuntimeMethodInfo StripMethodInstantiation(IRuntimeMethodInfo method) =>
        MethodEntity.Stub(Of(method.Value)->Generic)!;

    public static void GetMethodInstantiation(
        RuntimeMethodHandleInternal method, ObjectHandleOnStack result, Interop.BOOL asRuntimeTypes)
    {
        TypeEntityList arguments = Of(method)->Arguments;
        Unsafe.AsRef<object?>(result._ptr) = arguments.Count == 0 ? null
            : asRuntimeTypes != Interop.BOOL.FALSE ? arguments.Load<RuntimeType>() : arguments.Load<Type>();
    }

    public static string ConstructInstantiation(IRuntimeMethodInfo method, TypeNameFormatFlags format)
    {
        RuntimeType[] arguments = Of(method.Value)->Arguments.Load<RuntimeType>();
        var names = new string[arguments.Length];
        for (int i = 0; i < names.Length; i++) names[i] = TypeNames.Format(TypeTable.Of(arguments[i]), format);
        return "[" + string.Join(",", names) + "]";
    }

    public static RuntimeMethodHandleInternal GetMethodFromCanonical(RuntimeMethodHandleInternal method,
        RuntimeType owner) =>
        MethodEntity.Handle(cilc_reflect_method_on(TypeTable.Of(owner), Of(method)));

    public static RuntimeMethodHandleInternal GetStubIfNeeded(
        RuntimeMethodHandleInternal method, RuntimeType owner, RuntimeType[]? arguments)
    {
        if (owner.IsGenericType) method = GetMethodFromCanonical(method, owner);
        if (arguments is null) return method;

        TypeTable** tables = stackalloc TypeTable*[arguments.Length];
        for (int i = 0; i < arguments.Length; i++) tables[i] = TypeTable.Of(arguments[i]);
        MethodEntity* instance =
            cilc_reflect_instantiate_method(Of(method), tables, arguments.Length, out int offender);
        if (instance != null) return MethodEntity.Handle(instance);

        throw new VerificationException(
            $"Method {owner}.{CText.Decode(Of(method)->Name)}: type argument '{arguments[offender]}' violates the " +
            $"constraint of type parameter '{TypeEntity.Load(Of(method)->Generic->Arguments.Items[offender])}'.");
    }

    public static nint GetFunctionPointer(RuntimeMethodHandleInternal method) => Methods.IsOpen(Of(method))
        ? throw new InvalidOperationException(
            "Could not execute the method because either the method itself or the containing type is not fully instantiated.")
        : (nint)Failures.Check(cilc_reflect_function_pointer(Of(method)));

    public static object? InvokeMethod(object? target, void** arguments, Signature signature, bool isConstructor) =>
        isConstructor ? Invoker.Of(signature).Construct(arguments) : Invoker.Of(signature).Call(target, arguments);

    public static RuntimeMethodBody? GetMethodBody(IRuntimeMethodInfo method, RuntimeType owner) =>
        MethodBodies.Read(Of(method.Value));

    // A compiler never applies what is private to another type, so only internals are in question.
    public static Interop.BOOL IsCAVisibleFromDecoratedType(
        QCallTypeHandle attribute, RuntimeMethodHandleInternal constructor, QCallTypeHandle source, QCallModule module)
    {
        TypeTable* table = TypeTable.Of(attribute._handle);
        AssemblyIdentity* user = (AssemblyIdentity*)module._module, owner = table->Definition->Assembly;
        bool isVisible = user == owner || !IsInternal(table->Definition) ||
                         cilc_reflect_is_friend(AssemblyEntity.Of(user), AssemblyEntity.Of(owner));
        return isVisible ? Interop.BOOL.TRUE : Interop.BOOL.FALSE;
    }

    // CoreLib has asked about the type already.
    public static Interop.BOOL GetIsCollectible(RuntimeMethodHandleInternal method) =>
        PlugIn.AnyIsLoaded && Array.Exists(Of(method)->Arguments.Load<Type>(), type => type.IsCollectible)
            ? Interop.BOOL.TRUE : Interop.BOOL.FALSE;

    // Nothing is unloaded.
    public static LoaderAllocator? GetLoaderAllocatorInternal(RuntimeMethodHandleInternal method) => null;

    private static MethodEntity* Of(RuntimeMethodHandleInternal method) => MethodEntity.Of(method);

    private static bool IsInternal(TypeDefinition* type) =>
        (type->Attributes & TypeAttributes.VisibilityMask) is TypeAttributes.NotPublic or TypeAttributes.NestedPrivate
            or TypeAttributes.NestedAssembly or TypeAttributes.NestedFamANDAssem ||
        (type->Enclosing != null && IsInternal(type->Enclosing->Definition));
}
