using System.Diagnostics.Tracing;

namespace Cilc;

// What event sources need of the runtime.
public static class Tracing
{
    // Kept only while they are on.
    public static uint ExceptionCount;

    public static bool IsOn => Intrinsics.Switch("System.Diagnostics.Tracing.EventSource.IsSupported", true);

    // CoreCLR makes these at start-up. Here they wait until someone asks for the list of sources.
    public static void CreateRuntimeSources()
    {
        _ = NativeRuntimeEventSource.Log;
        _ = RuntimeEventSource.Log;
    }
}
