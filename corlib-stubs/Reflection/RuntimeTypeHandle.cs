using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

// What only metadata tells of a type. System/RuntimeTypeHandle.cs has what its method table does.
[Patch(typeof(RuntimeTypeHandle))]
public static unsafe class RuntimeTypeHandleMetadataPatch
{
    [DllImport(Intrinsics.Runtime)] private static extern MethodEntity* cilc_reflect_first_method(TypeTable* type);
    [DllImport(Intrinsics.Runtime)] private static extern MethodEntity* cilc_reflect_next_method(MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_fields(TypeTable* type, nint* fields, int room);

    [DllImport(Intrinsics.Runtime)] private static extern TypeEntityList cilc_reflect_interfaces(TypeTable* type);

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeEntity* cilc_reflect_constraint(TypeTable* type, int index);

    [DllImport(Intrinsics.Runtime)] private static extern MethodEntity* cilc_reflect_declaring_method(TypeTable* type);
    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_virtual_count(TypeTable* type, bool statics);

    [DllImport(Intrinsics.Runtime)]
    private static extern MethodEntity* cilc_reflect_virtual_at(TypeTable* type, int slot);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_is_unmanaged_function_pointer(TypeTable* type);

    [DllImport(Intrinsics.Runtime)]
    private static extern MethodEntity* cilc_reflect_implementation(TypeTable* type, MethodEntity* method);

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeTable* cilc_reflect_instantiate_type(TypeTable* type, TypeTable** arguments, int count);

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_variable_accepts(
        TypeTable* variable, TypeTable* argument, TypeTable* type, MethodEntity* method);

    public static RuntimeMethodHandleInternal GetFirstIntroducedMethod(RuntimeType type) =>
        MethodEntity.Handle(cilc_reflect_first_method(TypeTable.Of(type)));

    public static void GetNextIntroducedMethod(ref RuntimeMethodHandleInternal method) =>
        method = MethodEntity.Handle(cilc_reflect_next_method(MethodEntity.Of(method)));

    public static bool GetFields(RuntimeType type, Span<nint> buffer, out int count)
    {
        fixed (nint* fields = buffer) count = cilc_reflect_fields(TypeTable.Of(type), fields, buffer.Length);
        return count <= buffer.Length;
    }

    public static Type[] GetInterfaces(RuntimeType type) => cilc_reflect_interfaces(TypeTable.Of(type)).Load<Type>();

    public static Type[] GetConstraints(ref RuntimeTypeHandle self)
    {
        var constraints = new RuntimeType.ListBuilder<Type>();
        while (cilc_reflect_constraint(TypeTable.Of(self.m_type), constraints.Count) is var next && next != null)
        {
            constraints.Add(TypeEntity.Load(next));
        }
        return constraints.ToArray();
    }

    public static IRuntimeMethodInfo? GetDeclaringMethodForGenericParameter(RuntimeType type) =>
        MethodEntity.Stub(cilc_reflect_declaring_method(TypeTable.Of(type)));

    public static int GetNumVirtuals(RuntimeType type) => cilc_reflect_virtual_count(TypeTable.Of(type), false);

    public static int GetNumVirtualsAndStaticVirtuals(RuntimeType type) =>
        cilc_reflect_virtual_count(TypeTable.Of(type), true);

    public static nint GetMethodAt(MethodTable* type, int slot) =>
        (nint)cilc_reflect_virtual_at((TypeTable*)type, slot);

    public static void VerifyInterfaceIsImplemented(QCallTypeHandle type, QCallTypeHandle contract)
    {
        TypeTable* table = TypeTable.Of(type._handle), wanted = TypeTable.Of(contract._handle);
        if (!wanted->Type.IsActualInterface) throw new ArgumentException("Type passed must be an interface.");
        if (table->Type.IsActualInterface) throw new ArgumentException("'this' type cannot be an interface itself.");
        if (!Casts.CanCast(table, wanted)) throw new ArgumentException("Interface not found.");
    }

    public static RuntimeMethodHandleInternal GetInterfaceMethodImplementation(
        QCallTypeHandle type, QCallTypeHandle contract, RuntimeMethodHandleInternal method) =>
        MethodEntity.Handle(cilc_reflect_implementation(TypeTable.Of(type._handle), MethodEntity.Of(method)));

    public static void* GetUtf8NameInternal(MethodTable* type) => ((TypeTable*)type)->Definition->Name;

    public static void Instantiate(QCallTypeHandle definition, nint* handles, int count, ObjectHandleOnStack result)
    {
        TypeTable** arguments = stackalloc TypeTable*[count];
        for (int i = 0; i < count; i++) arguments[i] = TypeTable.Of(handles[i]);
        TypeTable* table = cilc_reflect_instantiate_type(TypeTable.Of(definition._handle), arguments, count);
        Unsafe.AsRef<object>(result._ptr) = Failures.Check(table)->Type;
    }

    public static bool SatisfiesConstraints(
        RuntimeType variable, RuntimeType? type, RuntimeMethodInfo? method, RuntimeType argument) =>
        cilc_reflect_variable_accepts(TypeTable.Of(variable), TypeTable.Of(argument),
            type is null ? null : TypeTable.Of(type), (MethodEntity*)(method?.m_handle ?? 0));

    public static bool IsUnmanagedFunctionPointer(RuntimeType type) =>
        cilc_reflect_is_unmanaged_function_pointer(TypeTable.Of(type));

    // No code is shared between instantiations.
    public static bool CompareCanonicalHandles(RuntimeType left, RuntimeType right) => left == right;

    // Nothing is unloaded.
    public static void RegisterCollectibleTypeDependency(RuntimeType type, RuntimeAssembly? assembly) { }

    public static void GetActivationInfo(RuntimeType type, out delegate*<void*, object> allocator, out void* table,
        out delegate*<object, void> construct, out delegate*<ref byte, void> constructValue, out bool isPublic)
    {
        if (Objects.ObstacleToCreating(type) is { } obstacle and not NotSupportedException)
        {
            throw type.IsDelegate() ? obstacle : new MissingMethodException(obstacle.Message);
        }

        MethodEntity* constructor = type.IsNullableOfT ? null : Methods.DefaultConstructor(TypeTable.Of(type));
        if (constructor == null && !type.IsActualValueType)
        {
            throw new MissingMethodException("No parameterless constructor defined.");
        }
        table = TypeTable.Of(type);
        allocator = type.IsNullableOfT ? null : &Allocate;
        construct = null;
        constructValue = null;
        isPublic = constructor == null ||
                   (constructor->Attributes & MethodAttributes.MemberAccessMask) == MethodAttributes.Public;
        if (constructor == null) return;

        if (!type.IsByRefLike) construct = (delegate*<object, void>)Methods.CodeForObject(constructor, type);
        if (type.IsActualValueType) constructValue = (delegate*<ref byte, void>)Methods.Code(constructor);
    }

    private static object Allocate(void* table) => Objects.AllocateByType((MethodTable*)table);
}
