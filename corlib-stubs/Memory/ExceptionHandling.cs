using System;
using System.Runtime.ExceptionServices;
using System.Threading;

namespace Cilc.Patches;

[Patch(typeof(ExceptionHandling))]
public static unsafe class ExceptionHandlingFinalizerPatch
{
    // The runtime calls finalizers directly until there is a handler to offer their exceptions to.
    public static void SetUnhandledExceptionHandler(Func<Exception, bool> handler)
    {
        ArgumentNullException.ThrowIfNull(handler);
        if (Interlocked.CompareExchange(ref ExceptionHandling.s_handler, handler, null) is not null)
            throw new InvalidOperationException(SR.InvalidOperation_CannotRegisterSecondHandler);
        Collector.cilc_set_finalizer_caller(&CallFinalizer);
    }

    private static void CallFinalizer(delegate*<object, void> finalizer, object target)
    {
        try
        {
            finalizer(target);
        }
        catch (Exception exception) when (ExceptionHandling.IsHandledByGlobalHandler(exception))
        {
        }
    }
}
