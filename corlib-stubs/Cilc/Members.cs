using System;
using System.Runtime.InteropServices;

namespace Cilc;

public static unsafe class Members
{
    [DllImport(Intrinsics.Runtime)] private static extern MethodEntity* cilc_reflect_member_method(void* member);
    [DllImport(Intrinsics.Runtime)] private static extern FieldEntity* cilc_reflect_member_field(void* member);

    // Compiled code calls these two with the CilcMember of a method or field.
    public static RuntimeMethodHandle MethodHandle(void* member) => new(MethodEntity.Stub(cilc_reflect_member_method(member)));

    public static RuntimeFieldHandle FieldHandle(void* member) => new(FieldEntity.Stub(cilc_reflect_member_field(member)));
}
