using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Cilc;

// Throws what the last cilc_reflect_ function of this thread reported.
[StackTraceHidden]
public static unsafe class Failures
{
    [DllImport(Intrinsics.Runtime)] private static extern Loader.Failure* cilc_reflect_last_failure();

    // For a function whose null need not be a failure.
    public static void ThrowIfAny()
    {
        Loader.Failure* failure = cilc_reflect_last_failure();
        if (failure->Kind != 0) Throw.Failure(failure->Kind, CText.Decode(failure->Message)!);
    }

    public static void* Check(void* result)
    {
        if (result == null) ThrowIfAny();
        return result;
    }

    public static TypeTable* Check(TypeTable* table) => (TypeTable*)Check((void*)table);
}
