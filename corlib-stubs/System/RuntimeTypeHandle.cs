using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(RuntimeTypeHandle))]
public static unsafe class RuntimeTypeHandlePatch
{
    private const int NilTypeToken = 0x02000000;
    private const TypeAttributes Serializable = (TypeAttributes)0x2000;

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_reflect_converts_by_constraints(TypeTable* from, TypeTable* to);

    public static RuntimeType GetRuntimeTypeFromHandle(nint handle) => TypeTable.Of(handle)->Type;

    public static RuntimeType GetRuntimeType(MethodTable* table) => ((TypeTable*)table)->Type;

    public static object InternalAlloc(MethodTable* table) => Objects.AllocateByType(table);

    public static object InternalAllocNoChecks(MethodTable* table) => Objects.AllocateByType(table);

    public static RuntimeAssembly GetAssembly(RuntimeType type) =>
        Assemblies.AssemblyFor(Assemblies.IdentityOf(TypeTable.Of(type)));

    public static RuntimeModule GetModule(RuntimeType type) =>
        Assemblies.ModuleFor(Assemblies.IdentityOf(TypeTable.Of(type)));

    public static TypeAttributes GetAttributes(RuntimeType type)
    {
        TypeTable* table = TypeTable.Of(type);
        if (table->Core.IsArray) return TypeAttributes.Public | TypeAttributes.Sealed | Serializable;
        return type.GetNativeTypeHandle().IsTypeDesc ? TypeAttributes.Public : table->Definition->Attributes;
    }

    public static int GetToken(RuntimeType type)
    {
        TypeDefinition* definition = TypeTable.Of(type)->Definition;
        return definition == null ? NilTypeToken : definition->Token;
    }

    public static RuntimeType? GetElementType(RuntimeType type)
    {
        TypeTable* table = TypeTable.Of(type);
        return table->HasElement ? table->Element->Type : null;
    }

    public static int GetArrayRank(RuntimeType type) => TypeTable.Of(type)->Rank;

    public static bool IsGenericVariable(RuntimeType type) => TypeTable.Of(type)->IsVariable;

    public static int GetGenericVariableIndex(RuntimeType type) => TypeTable.Of(type)->Definition->Arity;

    public static bool ContainsGenericVariables(RuntimeType type) =>
        TypeTable.Of(type)->IsVariable || TypeTable.Of(type)->Core.ContainsGenericVariables;

    [MetadataTier]
    public static bool CanCastTo(RuntimeType type, RuntimeType target) => ContainsGenericVariables(type)
        ? cilc_reflect_converts_by_constraints(TypeTable.Of(type), TypeTable.Of(target))
        : Casts.CanAssign(TypeTable.Of(type), TypeTable.Of(target));

    public static bool IsVisible(RuntimeType type)
    {
        TypeTable* table = TypeTable.Root(TypeTable.Of(type));
        if (table->IsVariable) return true;

        for (int i = 0; i < table->Info->ArgumentCount; i++)
        {
            if (!IsVisible(table->Argument(i)->Type)) return false;
        }
        if (table->Definition == null) return true;
        return table->Type.IsNestedPublic ? IsVisible(table->Definition->Enclosing->Type) : table->Type.IsPublic;
    }

    public static string ConstructName(ref RuntimeTypeHandle self, TypeNameFormatFlags format) =>
        TypeNames.Format(Table(self), format);

    public static RuntimeType[] GetInstantiationInternal(ref RuntimeTypeHandle self) =>
        (RuntimeType[])FillWithArguments(new RuntimeType[Table(self)->GenericArgumentCount], Table(self));

    public static Type[]? GetInstantiationPublic(ref RuntimeTypeHandle self) =>
        Table(self)->GenericArgumentCount is > 0 and int count ? FillWithArguments(new Type[count], Table(self)) : null;

    public static Type[] GetArgumentTypesFromFunctionPointer(RuntimeType type) =>
        FillWithArguments(new Type[TypeTable.Of(type)->Info->ArgumentCount], TypeTable.Of(type));

    public static RuntimeType MakeSZArray(ref RuntimeTypeHandle self) => CompositeTypes.VectorOf(Table(self))->Type;

    public static RuntimeType MakeArray(ref RuntimeTypeHandle self, int rank) =>
        CompositeTypes.ArrayOf(Table(self), rank)->Type;

    public static RuntimeType MakePointer(ref RuntimeTypeHandle self) => CompositeTypes.PointerTo(Table(self))->Type;

    public static RuntimeType MakeByRef(ref RuntimeTypeHandle self) => CompositeTypes.ByRefTo(Table(self))->Type;

    private static TypeTable* Table(RuntimeTypeHandle handle) => TypeTable.Of(handle.GetRuntimeTypeChecked());

    private static Type[] FillWithArguments(Type[] types, TypeTable* table)
    {
        for (int i = 0; i < types.Length; i++) types[i] = table->Argument(i)->Type;
        return types;
    }
}
