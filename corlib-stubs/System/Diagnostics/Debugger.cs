using System.Diagnostics;

namespace Cilc.Patches;

// No managed debugger can attach to native code.
[Patch(typeof(Debugger))]
public static class DebuggerPatch
{
    [Target("get_IsAttached")]
    public static bool IsAttached() => false;

    public static bool Launch() => false;

    public static bool IsLogging() => false;

    public static void Break() { }

    public static void Log(int level, string? category, string? message) { }
}
