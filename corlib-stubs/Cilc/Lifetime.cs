using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Cilc;

// How the process starts and ends.
[StackTraceHidden]
public static unsafe class Lifetime
{
    public static int ExitCode;

    private static int s_argc;
    private static byte** s_argv;
    private static int s_exitingThread;

    [DllImport(Intrinsics.Runtime)] private static extern void cilc_wait_for_foreground_threads();
    [DllImport(Intrinsics.Runtime)] private static extern void exit(int status);
    [DllImport(Intrinsics.Runtime)] private static extern int pause();

    [DllImport(Intrinsics.Runtime, EntryPoint = "abort")]
    public static extern void Abort();

    public static int Run(int argc, byte** argv)
    {
        s_argc = argc;
        s_argv = argv;
        ExitCode = Intrinsics.InvokeMain(Arguments(first: 1));
        cilc_wait_for_foreground_threads();
        RaiseProcessExit();
        return ExitCode;
    }

    public static string[] Arguments(int first)
    {
        var arguments = new string[s_argc > first ? s_argc - first : 0];
        for (int i = 0; i < arguments.Length; i++) arguments[i] = CText.Decode(s_argv[first + i])!;
        return arguments;
    }

    public static void Exit(int exitCode)
    {
        ExitCode = exitCode;
        RaiseProcessExit();
        exit(ExitCode);
    }

    public static void WriteError(string message) => WriteError(Encoding.UTF8.GetBytes(message));

    public static void WriteError(ReadOnlySpan<byte> message)
    {
        fixed (byte* bytes = message) Interop.Sys.LogError(bytes, message.Length);
    }

    // The first thread to get here runs the handlers and ends the process, and others wait for that. A handler that
    // itself calls Exit goes straight on.
    private static void RaiseProcessExit()
    {
        int self = Environment.CurrentManagedThreadId;
        int exiting = Interlocked.CompareExchange(ref s_exitingThread, self, 0);
        if (exiting == self) return;
        while (exiting != 0) pause();

        try
        {
            AppContext.OnProcessExit();
        }
        catch (Exception exception)
        {
            Exceptions.Unhandled(exception);
        }
    }
}
