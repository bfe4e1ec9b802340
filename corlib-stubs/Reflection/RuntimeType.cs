using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Cilc.Patches;

[Patch(typeof(RuntimeType))]
public static unsafe class RuntimeTypeMetadataPatch
{
    [DllImport(Intrinsics.Runtime)] private static extern TypeEntity* cilc_reflect_parent(TypeTable* type);

    // A table has only the definition of an open parent.
    [MetadataTier]
    public static RuntimeType? GetParentType(RuntimeType self)
    {
        var parent = (TypeTable*)TypeTable.Of(self)->Core.ParentMethodTable;
        if (parent == null || self.GetNativeTypeHandle().IsTypeDesc || self.MetadataToken == RuntimeTypeCachePatch.GlobalTypeToken) return null;
        return parent->Core.ContainsGenericVariables
            ? TypeEntity.Load(cilc_reflect_parent(TypeTable.Of(self))) : parent->Type;
    }

    // Without an attribute it is a digest of the name, as on .NET, but not the same one.
    public static void GetGuid(MethodTable* table, Guid* result)
    {
        RuntimeType type = ((TypeTable*)table)->Type;
        if (type.GetCustomAttributes(typeof(GuidAttribute), inherit: false) is [GuidAttribute declared])
        {
            *result = new Guid(declared.Value);
            return;
        }
        Span<byte> digest = stackalloc byte[20];
        var hash = new Sha1ForNonSecretPurposes();
        hash.Start();
        hash.Append(Encoding.UTF8.GetBytes(TypeNames.OfDefinition(((TypeTable*)table)->Definition) + type.DeclaringType + type.Assembly.FullName));
        hash.Finish(digest);
        *result = new Guid(digest[..sizeof(Guid)]);
    }
}
