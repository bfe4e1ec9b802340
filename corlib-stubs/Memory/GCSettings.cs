using System.Runtime;

namespace Cilc.Patches;

// The latency mode is only remembered: every collection stops the program.
[Patch(typeof(GCSettings))]
public static class GCSettingsPatch
{
    private static GCLatencyMode? s_latencyMode;
    private static bool s_compactOnce;

    [Target("get_IsServerGC")]
    public static bool IsServerGC() => false;

    public static GCLatencyMode GetGCLatencyMode() => Collector.cilc_in_no_collection_region()
        ? GCLatencyMode.NoGCRegion
        : s_latencyMode ?? GCLatencyMode.Interactive;

    public static GCSettings.SetLatencyModeStatus SetGCLatencyMode(GCLatencyMode newLatencyMode)
    {
        if (Collector.cilc_in_no_collection_region())
            return GCSettings.SetLatencyModeStatus.NoGCInProgress;
        s_latencyMode = newLatencyMode;
        return GCSettings.SetLatencyModeStatus.Succeeded;
    }

    public static GCLargeObjectHeapCompactionMode GetLOHCompactionMode() =>
        s_compactOnce ? GCLargeObjectHeapCompactionMode.CompactOnce : GCLargeObjectHeapCompactionMode.Default;

    public static void SetLOHCompactionMode(GCLargeObjectHeapCompactionMode newLOHCompactionMode) =>
        s_compactOnce = newLOHCompactionMode == GCLargeObjectHeapCompactionMode.CompactOnce;

    internal static bool TakeCompactionRequest()
    {
        bool requested = s_compactOnce;
        s_compactOnce = false;
        return requested;
    }
}
