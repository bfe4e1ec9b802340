using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc;

// Runs static constructors. runtime/types/class_init.c decides which thread does, and the failures are kept here.
[StackTraceHidden]
public static unsafe class StaticConstructors
{
    // CilcClassInitTurn
    private enum Turn { Run, Proceed, Failed }

    private sealed class Failure(ClassInit* state, TypeInitializationException exception)
    {
        public readonly ClassInit* State = state;
        public readonly TypeInitializationException Exception = exception;
        public Failure? Next;
    }

    private static Failure? s_failures;

    [DllImport(Intrinsics.Runtime)] private static extern Turn cilc_class_init_begin(ClassInit* state);
    [DllImport(Intrinsics.Runtime)] private static extern void cilc_class_init_end(ClassInit* state, bool succeeded);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Run(ClassInit* state)
    {
        Turn turn = cilc_class_init_begin(state);
        if (turn == Turn.Proceed || (turn == Turn.Run && TryRun(state))) return;

        Failure failure = s_failures!;
        while (failure.State != state) failure = failure.Next!;
        throw failure.Exception;
    }

    private static bool TryRun(ClassInit* state)
    {
        bool succeeded = false;
        try
        {
            state->Run();
            succeeded = true;
        }
        catch (Exception cause)
        {
            Remember(new Failure(state, new(TypeNames.OfDefinition(state->Table->Definition), cause)));
        }
        cilc_class_init_end(state, succeeded);
        return succeeded;
    }

    private static void Remember(Failure failure)
    {
        do failure.Next = s_failures;
        while (Interlocked.CompareExchange(ref s_failures, failure, failure.Next) != failure.Next);
    }
}
