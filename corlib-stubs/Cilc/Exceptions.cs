using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc;

// CilcFlight, and what only the overlay needs of it.
[StructLayout(LayoutKind.Sequential)]
public sealed unsafe class Flight(Exception exception)
{
    public readonly Exception Exception = exception;
    public readonly object Unwrapped = (exception as RuntimeWrappedException)?.WrappedException ?? exception;
    public nuint HandlerFrame;
    public void* HandlerClause;
    public bool Announced, Rethrown;
}

// The managed half of throwing. runtime/exceptions has the two passes.
public static unsafe class Exceptions
{
    public static EventHandler<FirstChanceExceptionEventArgs>? FirstChance;

    // Returns only if nothing catches the exception.
    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_throw(Flight flight, int untraced, delegate*<Flight, nint*, int, void> record);

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_resume(Flight flight);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Throw(object? exception)
    {
        Exception thrown = AsException(exception);
        if (Tracing.IsOn) Interlocked.Increment(ref Tracing.ExceptionCount);
        if (!Traces.AwaitsMore(thrown._stackTrace))
        {
            thrown._stackTrace = null;
            thrown._stackTraceString = null;
        }
        var flight = new Flight(thrown);
        cilc_throw(flight, untraced: 1, &Record);
        Uncaught(flight);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Rethrow(object exception)
    {
        var flight = new Flight(AsException(exception)) { Rethrown = true };
        cilc_throw(flight, untraced: 1, &Record);
        Uncaught(flight);
    }

    // For an exception that the runtime has caught and can do nothing with. Never returns.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Unhandled(Exception exception)
    {
        Report(exception);
        Lifetime.Abort();
    }

    public static string Describe(Exception exception)
    {
        try
        {
            return exception.ToString();
        }
        catch
        {
            return "\n   Cannot print exception string because Exception.ToString() failed.";
        }
    }

    // As on .NET, the report comes first, then the finally blocks run, then the process aborts.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Uncaught(Flight flight)
    {
        Report(flight.Exception);
        cilc_resume(flight);
    }

    private static void Report(Exception exception)
    {
        AppContext.OnUnhandledException(exception);
        Lifetime.WriteError("Unhandled exception. " + Describe(exception) + "\n");
    }

    private static Exception AsException(object? thrown) =>
        thrown as Exception ?? (thrown is null ? new NullReferenceException() : new RuntimeWrappedException(thrown));

    // The first pass calls this before each filter and before the second pass, so all user code sees a trace.
    private static void Record(Flight flight, nint* returnAddresses, int count)
    {
        if (flight.Rethrown) returnAddresses[0] = (nint)(returnAddresses[0] + Traces.Rethrown);
        flight.Rethrown = false;
        flight.Exception._stackTrace = Traces.Append(flight.Exception._stackTrace, returnAddresses, count);
        if (FirstChance is not { } handlers || flight.Announced) return;

        flight.Announced = true;
        Announce(handlers, flight.Exception);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Announce(EventHandler<FirstChanceExceptionEventArgs> handlers, Exception exception)
    {
        try
        {
            handlers(null, new FirstChanceExceptionEventArgs(exception));
        }
        catch
        {
            // An observer must not change where the first exception goes.
        }
    }
}
