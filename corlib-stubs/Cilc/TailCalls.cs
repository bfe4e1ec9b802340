using System;
using System.Runtime.CompilerServices;

namespace Cilc;

// Where a tail call leaves its arguments for runtime/tail_call.S.
public static class TailCalls
{
    // CilcTailCall
    [InlineArray(144)]
    public struct Record
    {
        private long _word;
    }

    [ThreadStatic] public static Record Pending;
}
