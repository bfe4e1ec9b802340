using System.Diagnostics.Tracing;

namespace Cilc.Patches;

// What CoreLib's ILLink.Substitutions.xml asks for when event sources are switched off.
[Patch(typeof(EventSource))]
public static class EventSourcePatch
{
    public static bool IsEnabled(EventSource self) => false;

    public static bool IsEnabled(EventSource self, EventLevel level, EventKeywords keywords) => false;

    public static bool IsEnabled(EventSource self, EventLevel level, EventKeywords keywords, EventChannel channel) =>
        false;

    [Target("Finalize")]
    public static void Destroy(EventSource self) { }
}
