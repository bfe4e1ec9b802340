using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Cilc;

// What a module's tokens stand for.
public static unsafe class Tokens
{
    public enum Wanted { Type, Method, Field }

    // TableScope, in runtime/reflection/entries/assemblies.c.
    private struct Scope
    {
        public AssemblyEntity* Assembly;
        public TypeTable** TypeArguments, MethodArguments;
        public int TypeCount, MethodCount;
    }

    [DllImport(Intrinsics.Runtime)]
    private static extern void* cilc_reflect_resolve(Scope* scope, int token, Wanted wanted);

    // A TypeTable, MethodEntity or FieldEntity. The module and the arguments are CoreLib's handles.
    public static void* Resolve(nint module, int token, Wanted wanted, ReadOnlySpan<nint> typeArguments = default,
        ReadOnlySpan<nint> methodArguments = default)
    {
        TypeTable** tables = stackalloc TypeTable*[typeArguments.Length + methodArguments.Length];
        var scope = new Scope
        {
            Assembly = AssemblyEntity.Of((AssemblyIdentity*)module),
            TypeArguments = tables,
            TypeCount = typeArguments.Length,
            MethodArguments = tables + typeArguments.Length,
            MethodCount = methodArguments.Length,
        };
        foreach (nint handle in typeArguments) *tables++ = TypeTable.Of(handle);
        foreach (nint handle in methodArguments) *tables++ = TypeTable.Of(handle);
        return Failures.Check(cilc_reflect_resolve(&scope, token, wanted));
    }

    // By its row of the TypeDef table.
    public static RuntimeType TypeAt(RuntimeModule module, int row) =>
        ((TypeTable*)Resolve(module.m_pData, Rows.Token(MetadataTokenType.TypeDef, row), Wanted.Type))->Type;
}
