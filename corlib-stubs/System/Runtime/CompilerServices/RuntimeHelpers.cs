using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(RuntimeHelpers))]
public static unsafe class RuntimeHelpersPatch
{
    public static void AllocateUninitializedClone(ObjectHandleOnStack handle)
    {
        ref object value = ref Unsafe.AsRef<object>(handle._ptr);
        MethodTable* table = RuntimeHelpers.GetMethodTable(value);
        value = table->HasComponentSize
            ? Objects.AllocateArray(table, Unsafe.As<RawArrayData>(value).Length)
            : Objects.Allocate(table);
    }

    public static bool ContentEquals(object left, object right) => SpanHelpers.SequenceEqual(
        ref left.GetRawData(), ref right.GetRawData(), RuntimeHelpers.GetMethodTable(left)->GetNumInstanceFieldBytes());

    public static void RunClassConstructor(QCallTypeHandle type)
    {
        TypeTable* table = TypeTable.Of(type._handle);
        ClassInit* state = Intrinsics.HasMetadata ? Loader.ClassInitOf(table) : table->Info->ClassInit;
        if (state != null) StaticConstructors.Run(state);
    }

    public static int SizeOf(QCallTypeHandle type)
    {
        TypeTable* table = TypeTable.Of(type._handle);
        return table->Type.ContainsGenericParameters || table->Type == typeof(void) ? -1 : (int)table->Info->ValueSize;
    }

    // Types live as long as the process.
    public static nint AllocateTypeAssociatedMemory(QCallTypeHandle type, uint size) =>
        (nint)NativeMemory.AllocZeroed(size);

    // Whatever is not compiled yet will be on its first call.
    public static void PrepareDelegate(Delegate? d) { }
}
