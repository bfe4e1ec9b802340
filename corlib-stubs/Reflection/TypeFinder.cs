using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Cilc;

// Finds a type by its unescaped name. Null when there is none.
public static unsafe class TypeFinder
{
    [DllImport(Intrinsics.Runtime)]
    private static extern TypeEntity* cilc_reflect_find_type(AssemblyEntity* assembly, byte* space, byte* name);

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeEntity* cilc_reflect_find_nested(TypeTable* enclosing, byte* space, byte* name);

    public static RuntimeType? TopLevel(AssemblyEntity* assembly, string fullName, bool ignoreCase)
    {
        if (ignoreCase)
        {
            fullName = Spelling(assembly, MetadataTokenType.TypeDef, fullName) ??
                       Spelling(assembly, MetadataTokenType.ExportedType, fullName) ?? fullName;
        }
        return Find(assembly, null, fullName);
    }

    public static RuntimeType? Nested(RuntimeType enclosing, string fullName, bool ignoreCase)
    {
        if (!ignoreCase) return Find(null, enclosing, fullName);

        foreach (RuntimeType nested in enclosing.Cache.GetNestedTypeList(RuntimeType.MemberListType.All, null))
        {
            if (IsSpelled(TypeNames.OfDefinition(TypeTable.Of(nested)->Definition), fullName)) return nested;
        }
        return null;
    }

    // Metadata need not divide a name at its last dot.
    private static RuntimeType? Find(AssemblyEntity* assembly, RuntimeType? enclosing, string fullName)
    {
        for (int dot = fullName.LastIndexOf('.'); ; dot = fullName.AsSpan(0, dot).LastIndexOf('.'))
        {
            fixed (byte* space = CText.Encode(fullName[..Math.Max(dot, 0)]), name = CText.Encode(fullName[(dot > 0 ? dot + 1 : 0)..]))
            {
                TypeEntity* type = enclosing is null
                    ? (TypeEntity*)Failures.Check(cilc_reflect_find_type(assembly, space, name))
                    : cilc_reflect_find_nested(TypeTable.Of(enclosing), space, name);
                if (type != null) return TypeEntity.Load(type);
            }
            if (dot <= 0) return null;
        }
    }

    // How the table spells the name of a type that is not nested.
    private static string? Spelling(AssemblyEntity* assembly, MetadataTokenType table, string fullName)
    {
        for (int row = 1; row <= Rows.Count(assembly, table); row++)
        {
            int token = Rows.Token(table, row), parent = Rows.Parent(assembly, token);
            if (Rows.Table(parent) == table && Rows.Row(parent) != 0) continue;

            string spelling = Rows.FullName(assembly, token);
            if (IsSpelled(spelling, fullName)) return spelling;
        }
        return null;
    }

    private static bool IsSpelled(string spelling, string name) =>
        spelling.Equals(name, StringComparison.OrdinalIgnoreCase);
}
