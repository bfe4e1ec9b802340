using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// The structs of metadata/, as far as the overlay reads them. Calling any cilc_reflect_ function is what makes a
// program embed its metadata.

// Bytes
public unsafe struct Blob(byte* data, int size)
{
    public byte* Data = data;
    public int Size = size;

    public readonly ReadOnlySpan<byte> Span => new(Data, Size);
}

// AssemblyIdentity, in metadata/reader/image.h.
public unsafe struct AssemblyRow
{
    public byte* Name, Culture;
    public ushort Major, Minor, Build, Revision;
    public AssemblyNameFlags Flags;
    public Blob Key;
}

// Assembly
public unsafe struct AssemblyEntity
{
    // The loader finds one by its name, and each token that is resolved needs it.
    private static ByAssembly<nint> s_known = default;

    [DllImport(Intrinsics.Runtime)]
    private static extern AssemblyEntity* cilc_reflect_assembly(AssemblyIdentity* identity);

    public static AssemblyEntity* Of(AssemblyIdentity* identity)
    {
        PlugIn.BindReferences(identity);
        if (s_known[identity] is not 0 and nint known) return (AssemblyEntity*)known;

        AssemblyEntity* found = cilc_reflect_assembly(identity);
        lock (typeof(AssemblyEntity)) s_known[identity] = (nint)found;
        return found;
    }

    public static AssemblyEntity* Of(RuntimeModule module) => Of((AssemblyIdentity*)module.m_pData);

    public static AssemblyEntity* Of(RuntimeAssembly assembly) => Of((AssemblyIdentity*)assembly.m_assembly);
}

// Type
public unsafe struct TypeEntity
{
    [DllImport(Intrinsics.Runtime)] private static extern TypeTable* cilc_reflect_load_type(TypeEntity* type);

    [DllImport(Intrinsics.Runtime)] private static extern TypeEntity* cilc_reflect_type(TypeTable* table);

    public static TypeEntity* Of(RuntimeType type) => cilc_reflect_type(TypeTable.Of(type));

    // Throws if the type is missing or malformed.
    public static RuntimeType Load(TypeEntity* type) => Failures.Check(cilc_reflect_load_type(type))->Type;
}

// TypeList
public unsafe struct TypeEntityList
{
    public TypeEntity** Items;
    public int Count;

    public readonly T[] Load<T>() where T : Type
    {
        var types = new T[Count];
        for (int i = 0; i < Count; i++) types[i] = Unsafe.As<T>(TypeEntity.Load(Items[i]));
        return types;
    }
}

// Method, which is what a RuntimeMethodHandle points to.
public unsafe struct MethodEntity
{
    public TypeEntity* Owner;
    public byte* Name;
    public int Token;
    public ushort Flags, ImplementationFlags;
    public int ArrayMethod;
    public MethodEntity* Definition, Generic;
    public TypeEntityList Arguments;

    public readonly MethodAttributes Attributes => (MethodAttributes)Flags;

    public readonly MethodImplAttributes Implementation => (MethodImplAttributes)ImplementationFlags;

    public readonly bool IsStatic => (Attributes & MethodAttributes.Static) != 0;

    public readonly bool IsVirtual => (Attributes & MethodAttributes.Virtual) != 0;

    public readonly bool IsOfArray => ArrayMethod != 0;

    public readonly bool IsNamed(ReadOnlySpan<byte> name) =>
        MemoryMarshal.CreateReadOnlySpanFromNullTerminated(Name).SequenceEqual(name);

    public static MethodEntity* Of(RuntimeMethodHandleInternal handle) => (MethodEntity*)handle.Value;

    public static RuntimeMethodHandleInternal Handle(MethodEntity* method) => new((nint)method);

    public static IRuntimeMethodInfo? Stub(MethodEntity* method) =>
        method == null ? null : new RuntimeMethodInfoStub(Handle(method), null);
}

// Field, which is what a RuntimeFieldHandle points to.
public unsafe struct FieldEntity
{
    public TypeEntity* Owner;
    public byte* Name;
    public int Token;
    public ushort Flags;

    public readonly FieldAttributes Attributes => (FieldAttributes)Flags;

    public static FieldEntity* Of(RuntimeFieldHandleInternal handle) => (FieldEntity*)handle.Value;

    public static FieldEntity* Of(RtFieldInfo field) => (FieldEntity*)field.m_fieldHandle;

    public static IRuntimeFieldInfo Stub(FieldEntity* field) => new RuntimeFieldInfoStub(new((nint)field), null);
}
