using System;
using System.Collections;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Cilc.Patches;

[Patch(typeof(Environment))]
public static class EnvironmentPatch
{
    [Target("get_ExitCode")]
    public static int GetExitCode() => Lifetime.ExitCode;

    [Target("set_ExitCode")]
    public static void SetExitCode(int value) => Lifetime.ExitCode = value;

    public static void Exit(int exitCode) => Lifetime.Exit(exitCode);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void FailFast(ref StackCrawlMark mark, string? message, Exception? exception, string? errorMessage)
    {
        Lifetime.WriteError("Process terminated.\n" + Line(errorMessage) + Line(message));
        Lifetime.WriteError(Line(Traces.OfCurrentThread()));
        if (exception is not null) Lifetime.WriteError(Exceptions.Describe(exception));
        Lifetime.Abort();
    }

    [Target("get_StackTrace")]
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static string GetStackTrace() => Traces.OfCurrentThread();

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

    private static string Line(string? text) => text is null ? "" : text + "\n";
}
