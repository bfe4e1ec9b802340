using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// The tables that Reflection.Emit writes (ECMA-335 II.22).
public enum Table
{
    TypeDef = 0x02,
    Field = 0x04,
    MethodDef = 0x06,
    Param = 0x08,
    InterfaceImpl = 0x09,
    MemberRef = 0x0A,
    Constant = 0x0B,
    CustomAttribute = 0x0C,
    FieldMarshal = 0x0D,
    ClassLayout = 0x0F,
    FieldLayout = 0x10,
    StandAloneSig = 0x11,
    Event = 0x14,
    Property = 0x17,
    MethodSemantics = 0x18,
    MethodImpl = 0x19,
    ModuleRef = 0x1A,
    TypeSpec = 0x1B,
    ImplMap = 0x1C,
    FieldRva = 0x1D,
    NestedClass = 0x29,
    GenericParam = 0x2A,
    MethodSpec = 0x2B,
    GenericParamConstraint = 0x2C,
}

// The metadata of a dynamic assembly: see metadata/types/emitted.h. A row's values are in the order of its columns.
public readonly unsafe struct EmittedModule(AssemblyEntity* assembly)
{
    private enum Heap { Strings, Blobs, UserStrings, Data }

    // The runtime's copy of metadata/ has this prefix on its names (cmake/PrefixSymbols.cmake).
    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_add_to_heap")]
    private static extern int emitted_add_to_heap(AssemblyEntity* assembly, Heap heap, Blob bytes);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_add_row")]
    private static extern int emitted_add_row(AssemblyEntity* assembly, Table table, int owner, int* values);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_set_cell")]
    private static extern void emitted_set_cell(AssemblyEntity* assembly, int row, int column, int value);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_refer_to_type")]
    private static extern int emitted_refer_to_type(AssemblyEntity* assembly, TypeEntity* type);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_refer_to_method")]
    private static extern int emitted_refer_to_method(AssemblyEntity* assembly, int parent, MethodEntity* method);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_refer_to_field")]
    private static extern int emitted_refer_to_field(AssemblyEntity* assembly, int parent, FieldEntity* field);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_entity")]
    private static extern void* emitted_entity(AssemblyEntity* assembly, int token);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc.emitted_finish_type")]
    private static extern TypeEntity* emitted_finish_type(AssemblyEntity* assembly, int token);

    public static EmittedModule Of(QCallModule module) => new(AssemblyEntity.Of((AssemblyIdentity*)module._module));

    public static EmittedModule Of(RuntimeModule module) => new(AssemblyEntity.Of(module));

    public AssemblyEntity* Assembly => assembly;

    public int Text(string? text) => string.IsNullOrEmpty(text) ? 0 : Add(Heap.Strings, CText.Encode(text));

    public int Blob(ReadOnlySpan<byte> bytes) => Add(Heap.Blobs, bytes);

    public int Data(ReadOnlySpan<byte> bytes) => Add(Heap.Data, bytes);

    public int Literal(string text) =>
        Add(Heap.UserStrings, MemoryMarshal.AsBytes(text.AsSpan())) is not 0 and int token
        ? token
        : throw new OutOfMemoryException("A dynamic module's string literals exceed the 16 MB that a token can address.");

    public int Add(Table table, params ReadOnlySpan<int> values) => AddMember(table, 0, values);

    public int AddMember(Table table, int owner, params ReadOnlySpan<int> values)
    {
        fixed (int* cells = values) return emitted_add_row(assembly, table, owner, cells);
    }

    public void Set(int token, int column, int value) => emitted_set_cell(assembly, token, column, value);

    public void SetFlags(int token, int flags) => Set(token, Rows.Table(token) switch
    {
        MetadataTokenType.MethodDef => 2,
        MetadataTokenType.GenericPar => 1,
        _ => 0,
    }, flags);

    public void AddFlags(int token, int flags) => SetFlags(token, Rows.Flags(assembly, token) | flags);

    public int Reference(TypeEntity* type) => emitted_refer_to_type(assembly, type);

    public int Reference(int parent, MethodEntity* method) => emitted_refer_to_method(assembly, parent, method);

    public int Reference(int parent, FieldEntity* field) => emitted_refer_to_field(assembly, parent, field);

    public void* Entity(int token) => emitted_entity(assembly, token);

    public RuntimeType Finish(int type) => TypeEntity.Load(emitted_finish_type(assembly, type));

    private int Add(Heap heap, ReadOnlySpan<byte> bytes)
    {
        fixed (byte* data = bytes) return emitted_add_to_heap(assembly, heap, new(data, bytes.Length));
    }
}
