using System;
using System.Collections.Generic;
using System.Diagnostics.Tracing;
using System.Runtime.CompilerServices;

namespace Cilc.Patches;

// With event sources switched off these fold away, as CoreLib's ILLink.Substitutions.xml asks.
[Patch(typeof(EventSource))]
public static class EventSourcePatch
{
    // The runtime's own events could only go through EventPipe.
    public static bool IsEnabled(EventSource self) =>
        Tracing.IsOn && self.m_eventSourceEnabled && self is not NativeRuntimeEventSource;

    public static bool IsEnabled(EventSource self, EventLevel level, EventKeywords keywords) =>
        self.IsEnabled(level, keywords, EventChannel.None);

    public static bool IsEnabled(EventSource self, EventLevel level, EventKeywords keywords, EventChannel channel) =>
        self.IsEnabled() &&
        self.IsEnabledCommon(enabled: true, self.m_level, self.m_matchAnyKeyword, level, keywords, channel);

    [Target("Finalize")]
    public static void Destroy(EventSource self)
    {
        if (Tracing.IsOn) Dispose(self, disposing: false);
    }

    public static IEnumerable<EventSource> GetSources()
    {
        if (!Tracing.IsOn) return [];
        Tracing.CreateRuntimeSources();
        List<EventSource> sources = [];
        lock (EventListener.EventListenersLock)
        {
            foreach (WeakReference<EventSource> weak in EventListener.s_EventSources)
                if (weak.TryGetTarget(out EventSource? source) && !source.IsDisposed) sources.Add(source);
        }
        return sources;
    }

    public static void DefineEventPipeEvents(EventSource self) { }

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    private static extern void Dispose(EventSource self, bool disposing);
}

[Patch(typeof(EventSourceInitHelper))]
public static class EventSourceInitHelperPatch
{
    public static void EnsurePreregisteredEventSourcesExist()
    {
        if (!Tracing.IsOn) return;
        Tracing.CreateRuntimeSources();
        if (EventSource.IsMeterSupported) EventSourceInitHelper.GetMetricsEventSource();
    }
}
