using System;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(Marshal))]
public static class MarshalPatch
{
    [ThreadStatic] private static int t_lastError;

    public static int GetLastPInvokeError() => t_lastError;

    public static void SetLastPInvokeError(int error) => t_lastError = error;
}
