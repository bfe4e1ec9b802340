using System;
using System.Collections;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(Environment))]
public static class EnvironmentPatch
{
    [Target("get_ExitCode")]
    public static int GetExitCode() => Lifetime.ExitCode;

    [Target("set_ExitCode")]
    public static void SetExitCode(int value) => Lifetime.ExitCode = value;

    public static void Exit(int exitCode) => Lifetime.Exit(exitCode);

    // Only a failed assertion has an error source, and its message already holds a trace.
    public static unsafe void FailFast(
        StackCrawlMarkHandle mark, string? message, ObjectHandleOnStack exception, string? errorSource)
    {
        if (string.IsNullOrEmpty(message))
            message = "Runtime operation halted by call to System.Environment.FailFast(). (0x80131623)";
        Lifetime.WriteError("Process terminated.\n" + (errorSource is null ? "" : errorSource + "\n") + message + "\n");
        if (errorSource is null)
        {
            cilc_report_stack();
            if (Unsafe.AsRef<object>(exception._ptr) is Exception cause)
                Lifetime.WriteError(Exceptions.Describe(cause));
        }
        Lifetime.Abort();
    }

    // The first is the program's full path, however it was started.
    public static string[] GetCommandLineArgsNative()
    {
        string[] arguments = Lifetime.Arguments(first: 0);
        if (arguments.Length > 0) arguments[0] = Environment.ProcessPath ?? arguments[0];
        return arguments;
    }

    public static string? GetEnvironmentVariableCore(string variable) => EnvironmentVariables.Get(variable);

    public static string? GetEnvironmentVariableCore_NoArrayPool(string variable) => EnvironmentVariables.Get(variable);

    public static void SetEnvironmentVariableCore(string variable, string? value) =>
        EnvironmentVariables.Set(variable, value);

    public static IDictionary GetEnvironmentVariables() => EnvironmentVariables.All();

    [DllImport(Intrinsics.Runtime)]
    private static extern void cilc_report_stack();
}
