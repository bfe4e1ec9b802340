using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(RuntimeFieldHandle))]
public static unsafe class RuntimeFieldHandlePatch
{
    [DllImport(Intrinsics.Runtime)] private static extern int cilc_reflect_field_offset(FieldEntity* field);
    [DllImport(Intrinsics.Runtime)] private static extern bool cilc_reflect_is_thread_static(FieldEntity* field);
    [DllImport(Intrinsics.Runtime)] private static extern byte* cilc_reflect_static_address(FieldEntity* field);
    [DllImport(Intrinsics.Runtime)] private static extern Blob cilc_reflect_field_data(FieldEntity* field);

    public static void* GetUtf8NameInternal(RuntimeFieldHandleInternal field) => FieldEntity.Of(field)->Name;

    public static FieldAttributes GetAttributes(RuntimeFieldHandleInternal field) => FieldEntity.Of(field)->Attributes;

    public static int GetToken(nint field) => ((FieldEntity*)field)->Token;

    public static MethodTable* GetApproxDeclaringMethodTable(RuntimeFieldHandleInternal field) =>
        &TypeTable.Of(TypeEntity.Load(FieldEntity.Of(field)->Owner))->Core;

    // Every instantiation has fields of its own.
    public static bool AcquiresContextFromThis(RuntimeFieldHandleInternal field) => false;

    public static RuntimeFieldHandleInternal GetStaticFieldForGenericType(RuntimeFieldHandleInternal field,
        MethodTable* owner) =>
        field;

    public static LoaderAllocator? GetLoaderAllocatorInternal(RuntimeFieldHandleInternal field) => null;

    // CoreLib's fast path takes a static struct for a box, and a static's address for the same on every thread.
    public static bool IsFastPathSupported(RtFieldInfo field) => !field.IsStatic ||
        (!cilc_reflect_is_thread_static(FieldEntity.Of(field)) &&
         TypeTable.Of((RuntimeType)field.FieldType)->ElementType != CorElementType.ELEMENT_TYPE_VALUETYPE);

    public static int GetInstanceFieldOffset(RtFieldInfo field) => cilc_reflect_field_offset(FieldEntity.Of(field));

    public static nint GetStaticFieldAddress(RtFieldInfo field) =>
        (nint)cilc_reflect_static_address(FieldEntity.Of(field));

    public static bool GetRVAFieldInfo(RuntimeFieldHandleInternal field, out void* address, out uint size)
    {
        Blob data = cilc_reflect_field_data(FieldEntity.Of(field));
        address = data.Data;
        size = (uint)data.Size;
        return address != null;
    }

    public static ref byte GetFieldDataReference(object? target, RuntimeFieldInfo field) => ref field.IsStatic
        ? ref *(byte*)GetStaticFieldAddress((RtFieldInfo)field)
        : ref Unsafe.Add(ref target!.GetRawData(), GetInstanceFieldOffset((RtFieldInfo)field));

    public static object? GetValue(RtFieldInfo field, object? target, RuntimeType type, RuntimeType owner,
        ref bool isInitialized)
    {
        if (!isInitialized) isInitialized = Initialize(field);
        return Values.Box(type, ref GetFieldDataReference(target, field));
    }

    public static void SetValue(
        RtFieldInfo field, object? target, object? value, RuntimeType type, RuntimeType owner, ref bool isInitialized)
    {
        if (!isInitialized) isInitialized = Initialize(field);
        if (isInitialized && field.IsStatic && field.IsInitOnly)
        {
            throw new FieldAccessException(SR.Format(SR.RFLCT_CannotSetInitonlyStaticField, field.Name,
                (owner.IsGenericType ? owner.GetGenericTypeDefinition() : owner).FullName));
        }
        Values.Store(type, ref GetFieldDataReference(target, field), value);
    }

    public static object? GetValueDirect(RtFieldInfo field, RuntimeType type, TypedReference target,
        RuntimeType owner) =>
        field.IsStatic || !TypeTable.Of(target._type)->Core.IsValueType
            ? field.GetValue(field.IsStatic ? null : TypedReference.ToObject(target))
            : Values.Box(type, ref FieldOfValue(field, target));

    public static void SetValueDirect(RtFieldInfo field, RuntimeType type, TypedReference target, object? value,
        RuntimeType owner)
    {
        if (field.IsStatic || !TypeTable.Of(target._type)->Core.IsValueType)
        {
            field.SetValue(field.IsStatic ? null : TypedReference.ToObject(target), value);
            return;
        }
        type.CheckValue(ref value);
        Values.Store(type, ref FieldOfValue(field, target), value);
    }

    private static ref byte FieldOfValue(RtFieldInfo field, TypedReference target)
    {
        if (TypeTable.Of(target._type)->Type != field.m_declaringType) throw new ArgumentException("Object type cannot be converted to target type.");
        return ref Unsafe.Add(ref target._value, GetInstanceFieldOffset(field));
    }

    // False while this thread is still running the static constructor.
    private static bool Initialize(RtFieldInfo field)
    {
        ClassInit* state = Loader.ClassInitOf(TypeTable.Of(field.m_declaringType));
        try
        {
            if (state != null) StaticConstructors.Run(state);
        }
        catch (TypeInitializationException cause)
        {
            throw new TargetInvocationException(cause);
        }
        return state == null || state->Done != 0;
    }
}
