using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(MethodTable))]
public static unsafe class MethodTablePatch
{
    public static uint GetNumInstanceFieldBytes(ref MethodTable self) =>
        self.IsValueType ? Table(ref self)->Info->ValueSize : self.GetNumInstanceFieldBytesIfContainsGCPointers();

    public static CorElementType GetPrimitiveCorElementType(ref MethodTable self) => Table(ref self)->ElementType;

    public static MethodTable* InstantiationArg0(ref MethodTable self) => &Table(ref self)->Argument(0)->Core;

    private static TypeTable* Table(ref MethodTable table) => (TypeTable*)Unsafe.AsPointer(ref table);
}
