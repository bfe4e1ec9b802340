using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

[Patch(typeof(RuntimeHelpers))]
public static unsafe class RuntimeHelpersMetadataPatch
{
    public static void RunModuleConstructor(QCallModule module) =>
        RuntimeHelpers.RunClassConstructor(Unsafe.AsRef<RuntimeModule>(module._ptr).RuntimeType.TypeHandle);

    // Only checks its arguments: whatever is not compiled yet will be on its first call.
    public static void PrepareMethod(RuntimeMethodHandleInternal handle, nint* arguments, int count)
    {
        MethodEntity* method = MethodEntity.Of(handle);
        if ((method->Attributes & MethodAttributes.Abstract) != 0) throw new ArgumentException("Abstract methods cannot be prepared.");

        int wanted = TypeTable.Of(TypeEntity.Load(method->Owner))->GenericArgumentCount + method->Arguments.Count;
        bool isValid = arguments == null ? !Methods.IsOpen(method) : count == wanted;
        for (int i = 0; i < count; i++) isValid &= !TypeTable.Of(arguments[i])->Type.ContainsGenericParameters;
        if (!isValid) throw new ArgumentException("The given generic instantiation was invalid.");
    }
}

[Patch(typeof(Array.ArrayInitializeCache))]
public static unsafe class ArrayInitializeCachePatch
{
    public static delegate*<ref byte, void> GetElementConstructorEntrypoint(QCallTypeHandle array) =>
        (delegate*<ref byte, void>)Methods.Code(Methods.DefaultConstructor(TypeTable.Of(array._handle)->Element));
}
