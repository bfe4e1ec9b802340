using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// The structs of runtime/abi/object.h, as far as the overlay reads them.

// CilcMethodTable. CoreLib's MethodTable is another view of the same memory.
[StructLayout(LayoutKind.Explicit)]
public unsafe struct TypeTable
{
    private const int HandleTag = 2;
    private const byte FlagsEnumTrait = 0x10;
    private const byte UnforeseenTrait = 0x40;

    [FieldOffset(0)] public MethodTable Core;
    [FieldOffset(12)] public CorElementType ElementType;
    [FieldOffset(13)] private byte _traits;
    [FieldOffset(32)] private TypeState* _state;
    [FieldOffset(40)] public TypeDetails* Info;

    public static TypeTable* Of(nint handle) =>
        (handle & HandleTag) == 0 ? (TypeTable*)handle : *(TypeTable**)(handle - HandleTag);

    public static TypeTable* Of(RuntimeType type) => Of(type.m_handle);

    public static TypeTable* OfObject(object value) => (TypeTable*)RuntimeHelpers.GetMethodTable(value);

    public RuntimeType Type => Unsafe.As<nint, RuntimeType>(ref _state->Exposed);

    // Null for arrays, pointers, byrefs and function pointers.
    public TypeDefinition* Definition => Info->Definition;

    public bool IsFlagsEnum => (_traits & FlagsEnumTrait) != 0;

    public bool IsUnforeseen => (_traits & UnforeseenTrait) != 0;

    public bool IsEnum => Core.IsPrimitive && !Core.IsTruePrimitive;

    public bool IsVariable => ElementType is CorElementType.ELEMENT_TYPE_VAR or CorElementType.ELEMENT_TYPE_MVAR;

    public bool HasElement =>
        Core.IsArray || ElementType is CorElementType.ELEMENT_TYPE_PTR or CorElementType.ELEMENT_TYPE_BYREF;

    public TypeTable* Element => Argument(0);

    public int Rank => Core.IsSzArray ? 1 : Core.MultiDimensionalArrayRank;

    public int GenericArgumentCount => Core.HasInstantiation ? Info->ArgumentCount : 0;

    public TypeTable* Argument(int index) => ((TypeTable**)(Info + 1))[index];

    // What is left when every array, pointer and byref is taken off.
    public static TypeTable* Root(TypeTable* table)
    {
        while (table->HasElement) table = table->Element;
        return table;
    }
}

// CilcTypeState
public unsafe struct TypeState
{
    public uint Flags;
    public TypeTable* Table;
    public nint Exposed;
}

// CilcTypeInfo. The arguments follow it.
public unsafe struct TypeDetails
{
    public TypeDefinition* Definition;
    public TypeTable* GenericDefinition;
    public void* Finalizer;
    public ClassInit* ClassInit;
    public uint ValueSize;
    public int ArgumentCount;
}

// CilcTypeDefinition
public unsafe struct TypeDefinition
{
    public byte* Namespace, Name;
    public AssemblyIdentity* Assembly;
    public TypeTable* Enclosing;
    public byte* Variance;
    public EnumMember* EnumMembers;
    public int EnumMemberCount;
    public TypeAttributes Attributes;
    public int Token;
    public int Arity;
}

// CilcEnumMember
public unsafe struct EnumMember
{
    public ulong Value;
    public byte* Name;
}

// CilcClassInit
public unsafe struct ClassInit
{
    public uint Done, Owner;
    public delegate*<void> Run;
    public TypeTable* Table;
}

// CilcAssembly
public unsafe struct AssemblyIdentity
{
    public byte* Name, FullName, Culture, ModuleName, RuntimeVersion, PublicKey;
    public int PublicKeySize;
    public AssemblyNameFlags Flags;
    public uint HashAlgorithm;
    public int Index;
    public ushort Major, Minor, Build, Revision;
}
