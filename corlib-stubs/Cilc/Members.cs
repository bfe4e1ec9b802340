using System;

namespace Cilc;

// What compiled code calls with the CilcMember of a method or field.
public static unsafe class Members
{
    public static RuntimeMethodHandle MethodHandle(void* member) => throw Unsupported.Reflection("A method's handle");

    public static RuntimeFieldHandle FieldHandle(void* member) => throw Unsupported.Reflection("A field's handle");
}
