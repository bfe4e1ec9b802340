using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Cilc;

// The rows of an assembly's metadata, by token.
public static unsafe class Rows
{
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_row_name")]
    public static extern byte* Name(AssemblyEntity* assembly, int token);

    // Of a TypeDef or an ExportedType.
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_row_namespace")]
    public static extern byte* Namespace(AssemblyEntity* assembly, int token);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_row_flags")]
    public static extern int Flags(AssemblyEntity* assembly, int token);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_row_signature")]
    public static extern Blob Signature(AssemblyEntity* assembly, int token);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_reflect_row_parent")]
    public static extern int Parent(AssemblyEntity* assembly, int token);

    [DllImport(Intrinsics.Runtime)]
    private static extern int cilc_reflect_row_count(AssemblyEntity* assembly, int table);

    public static int Count(AssemblyEntity* assembly, MetadataTokenType table) =>
        cilc_reflect_row_count(assembly, (int)table >>> 24);

    public static int Token(MetadataTokenType table, int row) => (int)table | row;

    public static int Row(int token) => token & 0xFFFFFF;

    public static MetadataTokenType Table(int token) => (MetadataTokenType)(token & ~0xFFFFFF);

    // Of a TypeDef or an ExportedType, without enclosing types.
    public static string FullName(AssemblyEntity* assembly, int token) =>
        CText.Decode(Namespace(assembly, token)) is [_, ..] space
        ? space + "." + CText.Decode(Name(assembly, token))
        : CText.Decode(Name(assembly, token))!;
}
