using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(TypeHandle))]
public static unsafe class TypeHandlePatch
{
    public static int GetCorElementType(ref TypeHandle self) =>
        (int)(Table(self)->IsEnum ? CorElementType.ELEMENT_TYPE_VALUETYPE : Table(self)->ElementType);

    public static bool CanCastTo(ref TypeHandle self, TypeHandle target) => Casts.CanCast(Table(self), Table(target));

    public static bool CanCastToForReflection(TypeHandle source, TypeHandle target) =>
        Casts.CanAssign(Table(source), Table(target));

    private static TypeTable* Table(TypeHandle handle) => TypeTable.Of((nint)handle.m_asTAddr);
}
