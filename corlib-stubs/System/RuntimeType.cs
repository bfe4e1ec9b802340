using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc.Patches;

// Types as far as the compiler's tables describe them. Reflection/ has what they leave out.
[Patch(typeof(RuntimeType))]
public static unsafe class RuntimeTypePatch
{
    // No type is ever unloaded, so the cache is held strongly.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static RuntimeType.RuntimeTypeCache InitializeCache(RuntimeType self)
    {
        nint handle = GCHandle.InternalAlloc(new RuntimeType.RuntimeTypeCache(self), GCHandleType.Normal);
        if (Interlocked.CompareExchange(ref self.m_cache, handle, 0) != 0) GCHandle.InternalFree(handle);
        return Unsafe.As<RuntimeType.RuntimeTypeCache>(GCHandle.InternalGet(self.m_cache)!);
    }

    [Target("get_IsCollectible")]
    public static bool IsCollectible(RuntimeType self) => Intrinsics.HasMetadata && PlugIn.OwnsCollectible(TypeTable.Of(self));

    [Target("get_DeclaringType")]
    public static Type? GetDeclaringType(RuntimeType self)
    {
        TypeDefinition* definition = TypeTable.Of(self)->Definition;
        return definition == null || definition->Enclosing == null ? null : definition->Enclosing->Type;
    }

    // A variable's table has the parent that its constraints give it.
    [NamesTier]
    public static RuntimeType? GetBaseType(RuntimeType self) =>
        TypeTable.Of(self)->Core.ParentMethodTable is var parent && parent != null ? ((TypeTable*)parent)->Type : null;

    public static Type GetGenericTypeDefinition(RuntimeType self)
    {
        if (!self.IsGenericType) throw new InvalidOperationException(SR.InvalidOperation_NotGenericType);
        return self.IsGenericTypeDefinition ? self : TypeTable.Of(self)->Info->GenericDefinition->Type;
    }

    // Without the code for a TypeBuilder.
    [NamesTier]
    public static bool IsAssignableFrom(RuntimeType self, Type? c) =>
        c?.UnderlyingSystemType is RuntimeType source && Casts.CanAssign(TypeTable.Of(source), TypeTable.Of(self));

    public static object? Box(RuntimeType self, ref byte data)
    {
        MethodTable* table = &TypeTable.Of(self)->Core;
        if (self.GetNativeTypeHandle().IsTypeDesc || table->ContainsGenericVariables || self == typeof(void))
        {
            throw new ArgumentException(SR.Arg_TypeNotSupported);
        }
        if (table->IsByRefLike) throw new NotSupportedException(SR.NotSupported_ByRefLike);
        return table->IsValueType ? RuntimeHelpers.Box(table, ref data) : Unsafe.As<byte, object>(ref data);
    }

    public static object GetUninitializedObject(RuntimeType self)
    {
        if (Objects.ObstacleToCreating(self) is { } obstacle) throw obstacle;

        TypeTable* table = TypeTable.Of(self);
        if (table->Core.IsNullable) table = table->Argument(0);
        for (MethodTable* level = &table->Core; level != null; level = level->ParentMethodTable)
        {
            RuntimeType type = ((TypeTable*)level)->Type;
            if ((type.Attributes & TypeAttributes.BeforeFieldInit) != 0) continue;

            RuntimeHelpers.RunClassConstructor(type.TypeHandle);
        }
        return Objects.AllocateByType(&table->Core);
    }
}

[Patch(typeof(RuntimeType.RuntimeTypeCache))]
public static unsafe class RuntimeTypeCachePatch
{
    public const int GlobalTypeToken = 0x02000001;

    // The generic cache is composite from the start, so an enum's members are always in the same place.
    [Target(".ctor")]
    public static void Construct(RuntimeType.RuntimeTypeCache self, RuntimeType runtimeType)
    {
        Unsafe.AsRef(in self.m_runtimeType) = runtimeType;
        Unsafe.AsRef(in self.m_isGlobal) = RuntimeTypeHandle.GetToken(runtimeType) == GlobalTypeToken;
        self.m_genericCache = new RuntimeType.CompositeCacheEntry();
    }

    public static string? GetNamespace(RuntimeType.RuntimeTypeCache self)
    {
        TypeDefinition* definition = TypeTable.Root(TypeTable.Of(self.m_runtimeType))->Definition;
        if (definition == null) return null;

        while (definition->Enclosing != null) definition = definition->Enclosing->Definition;
        return self.m_namespace ??= CText.Decode(definition->Namespace);
    }
}
