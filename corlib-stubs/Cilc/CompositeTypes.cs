using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Cilc;

// Arrays, pointers and byrefs asked for at run time: the checks in front of runtime/types/composite.h.
public static unsafe class CompositeTypes
{
    public const int MaxRank = 32;

    [DllImport(Intrinsics.Runtime)]
    private static extern TypeTable* cilc_composite_type(int kind, TypeTable* element, int rank);

    public static TypeTable* VectorOf(TypeTable* element) => ArrayOf(element, rank: 0);

    // Rank 0 stands for a vector.
    public static TypeTable* ArrayOf(TypeTable* element, int rank)
    {
        if (IsByRef(element)) throw BadElement(element, "", "ByRef");
        if (element->Core.IsByRefLike) throw BadElement(element, TypeNames.ArraySuffix(rank), "ByRef-like");
        if (element->Type == typeof(void)) throw BadElement(element, TypeNames.ArraySuffix(rank), "System.Void");
        if (rank > MaxRank)
        {
            throw new TypeLoadException(Describe(element, TypeNames.ArraySuffix(rank)) + " has too many dimensions.");
        }
        if (element->Info->ValueSize > ushort.MaxValue)
        {
            throw new TypeLoadException(
                "Array of type " + Describe(element, "") + " cannot be created because base value type is too large.");
        }
        CorElementType kind = rank == 0 ? CorElementType.ELEMENT_TYPE_SZARRAY : CorElementType.ELEMENT_TYPE_ARRAY;
        return cilc_composite_type((int)kind, element, rank);
    }

    public static TypeTable* PointerTo(TypeTable* element) => IsByRef(element)
        ? throw BadReferent(element, "a pointer to")
        : cilc_composite_type((int)CorElementType.ELEMENT_TYPE_PTR, element, 0);

    public static TypeTable* ByRefTo(TypeTable* element) => IsByRef(element)
        ? throw BadReferent(element, "a ByRef of")
        : cilc_composite_type((int)CorElementType.ELEMENT_TYPE_BYREF, element, 0);

    private static bool IsByRef(TypeTable* table) => table->ElementType == CorElementType.ELEMENT_TYPE_BYREF;

    private static string Describe(TypeTable* element, string suffix) =>
        "'" + element->Type.ToString() + suffix + "' from assembly '" + Assemblies.FullNameOf(element) + "'";

    private static TypeLoadException BadElement(TypeTable* element, string suffix, string what) =>
        new("Could not create array type " + Describe(element, suffix) + " because the element type is " + what + ".");

    private static TypeLoadException BadReferent(TypeTable* element, string what) => new(
        "Could not create " + what + " a ByRef. Type: '" + element->Type.ToString() + "'. Assembly: '" +
        Assemblies.FullNameOf(element) + "'.");
}
