using System;
using System.Reflection;
using System.Text;

namespace Cilc;

// The spellings of a type's name.
public static unsafe class TypeNames
{
    public static string Format(TypeTable* table, TypeNameFormatFlags format)
    {
        var text = new StringBuilder();
        Append(text, table, format);
        return text.ToString();
    }

    // Namespace and name, without enclosing types or arguments.
    public static string OfDefinition(TypeDefinition* definition) =>
        CText.Decode(definition->Namespace) is [_, ..] space
            ? space + "." + CText.Decode(definition->Name)
            : CText.Decode(definition->Name)!;

    // As a failed cast shows it: the enclosing types are left out, but not those of its arguments.
    public static string Unnested(TypeTable* table)
    {
        if (table->HasElement) return Unnested(table->Element) + Suffix(table);
        if (table->Definition == null) return table->Type.ToString();

        var text = new StringBuilder(OfDefinition(table->Definition));
        AppendArguments(text, table, TypeNameFormatFlags.FormatNamespace);
        return text.ToString();
    }

    // Rank 0 stands for a vector.
    public static string ArraySuffix(int rank) =>
        rank == 0 ? "[]" : rank == 1 ? "[*]" : "[" + new string(',', rank - 1) + "]";

    private static string Suffix(TypeTable* table) => table->ElementType switch
    {
        CorElementType.ELEMENT_TYPE_PTR => "*",
        CorElementType.ELEMENT_TYPE_BYREF => "&",
        _ => ArraySuffix(table->Core.MultiDimensionalArrayRank),
    };

    private static void Append(StringBuilder text, TypeTable* table, TypeNameFormatFlags format)
    {
        bool qualified = (format & TypeNameFormatFlags.FormatNamespace) != 0;
        if (table->HasElement)
        {
            Append(text, table->Element, format & ~TypeNameFormatFlags.FormatAssembly);
            text.Append(Suffix(table));
        }
        else if (table->Definition == null)
        {
            if (qualified) AppendSignature(text, table);
        }
        else if (qualified && !table->IsVariable)
        {
            AppendPath(text, table->Definition);
            AppendArguments(text, table, format);
        }
        else
        {
            AppendEscaped(text, CText.Decode(table->Definition->Name)!);
        }

        if ((format & TypeNameFormatFlags.FormatAssembly) != 0) text.Append(", ").Append(Assemblies.FullNameOf(table));
    }

    private static void AppendPath(StringBuilder text, TypeDefinition* definition)
    {
        if (definition->Enclosing != null)
        {
            AppendPath(text, definition->Enclosing->Definition);
            text.Append('+');
        }
        AppendEscaped(text, OfDefinition(definition));
    }

    private static void AppendArguments(StringBuilder text, TypeTable* table, TypeNameFormatFlags format)
    {
        bool full = (format & TypeNameFormatFlags.FormatFullInst) != 0;
        if (table->GenericArgumentCount == 0 || (full && table->Core.IsGenericTypeDefinition)) return;

        for (int i = 0; i < table->GenericArgumentCount; i++)
        {
            text.Append(i == 0 ? '[' : ',');
            if (full) text.Append('[');
            Append(text, table->Argument(i), full ? format | TypeNameFormatFlags.FormatAssembly : format);
            if (full) text.Append(']');
        }
        text.Append(']');
    }

    private static void AppendSignature(StringBuilder text, TypeTable* functionPointer)
    {
        Append(text, functionPointer->Argument(0), TypeNameFormatFlags.FormatNamespace);
        text.Append('(');
        for (int i = 1; i < functionPointer->Info->ArgumentCount; i++)
        {
            if (i > 1) text.Append(", ");
            Append(text, functionPointer->Argument(i), TypeNameFormatFlags.FormatNamespace);
        }
        text.Append(')');
    }

    private static void AppendEscaped(StringBuilder text, string name)
    {
        foreach (char c in name)
        {
            if (c is ',' or '[' or ']' or '&' or '*' or '+' or '\\') text.Append('\\');
            text.Append(c);
        }
    }
}
