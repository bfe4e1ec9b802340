using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Cilc;

// What the rest of the overlay, and compiled code, ask of runtime/reflection's loader.
[StackTraceHidden]
public static unsafe class Loader
{
    // Failure, in metadata/support/failure.h.
    public struct Failure
    {
        public int Kind;
        public fixed byte Message[1020];
    }

    [DllImport(Intrinsics.Runtime)]
    private static extern bool cilc_prepare_objects(TypeTable* table, Failure* failure);

    [DllImport(Intrinsics.Runtime)]
    private static extern void* cilc_reflect_deferred_code(void* member, Failure* failure);

    [DllImport(Intrinsics.Runtime, EntryPoint = "cilc_class_init_of_table")]
    public static extern ClassInit* ClassInitOf(TypeTable* table);

    public static void PrepareObjects(TypeTable* table)
    {
        Failure failure = default;
        if (!cilc_prepare_objects(table, &failure)) Raise(&failure);
    }

    // The code of a method that the compiler left to the JIT.
    public static void* DeferredCode(void* member)
    {
        Failure failure;
        failure.Kind = 0;
        void* code = cilc_reflect_deferred_code(member, &failure);
        if (code == null) Raise(&failure);
        return code;
    }

    private static void Raise(Failure* failure) => Throw.Failure(failure->Kind, CText.Decode(failure->Message)!);
}
