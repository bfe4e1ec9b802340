using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Cilc;

// What the C runtime calls: see runtime/abi/program.h.
[StackTraceHidden]
public static unsafe class Exports
{
    [ThreadStatic] private static bool t_reportingOutOfMemory;

    public static int RunMain(int argc, byte** argv) => Lifetime.Run(argc, argv);

    // Throwing allocates. If that fails too, nothing can be done.
    public static void ThrowOutOfMemory()
    {
        if (t_reportingOutOfMemory)
        {
            Lifetime.WriteError("Out of memory.\n"u8);
            Lifetime.Abort();
        }

        t_reportingOutOfMemory = true;
        try
        {
            throw new OutOfMemoryException();
        }
        finally
        {
            t_reportingOutOfMemory = false;
        }
    }

    public static void ThrowArrayTooLarge() => Throw.ArrayTooLarge();

    public static void ThrowOverflow() => Throw.Overflow();

    public static void ThrowMissingDispatch(MethodTable* table) => throw new PlatformNotSupportedException(
        "An interface or generic virtual method of '" + ((TypeTable*)table)->Type.ToString() +
        "' was called that cilc did not compile.");

    // A filter that throws declines (ECMA-335 III.3.34).
    public static int RunFilter(void* filter, object exception, void* frame)
    {
        try
        {
            return ((delegate*<object, void*, int>)filter)(exception, frame);
        }
        catch
        {
            return 0;
        }
    }
}
