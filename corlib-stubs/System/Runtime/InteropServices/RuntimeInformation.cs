using System;
using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(RuntimeInformation))]
public static class RuntimeInformationPatch
{
    // Under dotnet, the host supplies this setting.
    [Target("get_RuntimeIdentifier")]
    public static string GetRuntimeIdentifier() => AppContext.GetData("RUNTIME_IDENTIFIER") as string ?? "linux-x64";
}
