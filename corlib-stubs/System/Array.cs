using System;
using System.Reflection;

namespace Cilc.Patches;

[Patch(typeof(Array))]
public static unsafe class ArrayPatch
{
    public static CorElementType GetCorElementTypeOfElementType(Array self) =>
        TypeTable.OfObject(self)->Element->ElementType;

    public static Array InternalCreate(RuntimeType elementType, int rank, int* lengths, int* lowerBounds)
    {
        TypeTable* element = TypeTable.Of(elementType);
        CheckElement(element);
        bool vector = rank == 1 && (lowerBounds == null || lowerBounds[0] == 0);
        return Arrays.Create(CompositeTypes.ArrayOf(element, vector ? 0 : rank), lengths, lowerBounds);
    }

    public static Array InternalCreateFromArrayType(RuntimeType arrayType, int rank, int* lengths, int* lowerBounds)
    {
        TypeTable* table = TypeTable.Of(arrayType);
        CheckElement(table->Element);
        return Arrays.Create(table, lengths, lowerBounds);
    }

    private static void CheckElement(TypeTable* element)
    {
        if (element->ElementType == CorElementType.ELEMENT_TYPE_BYREF || element->IsVariable)
        {
            throw new NotSupportedException(SR.NotSupported_Type);
        }
        if (element->Core.IsByRefLike) throw new NotSupportedException("Cannot create arrays of ByRef-like values.");
        if (element->Core.ContainsGenericVariables)
        {
            throw new NotSupportedException("Cannot create arrays of open type.");
        }
        if (element->Type == typeof(void)) throw new NotSupportedException("Arrays of System.Void are not supported.");
    }
}
