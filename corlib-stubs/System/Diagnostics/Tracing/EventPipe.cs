using System;
using System.Diagnostics.Tracing;

namespace Cilc.Patches;

// There is no EventPipe or LTTng, so only an EventListener hears events.
[Patch(typeof(EventPipeEventProvider))]
public static unsafe class EventPipeEventProviderPatch
{
    [ThreadStatic] private static Guid t_activity;

    public static void Register(EventPipeEventProvider self, Guid id, string name) { }

    public static void Unregister(EventPipeEventProvider self) { }

    public static nint DefineEventHandle(EventPipeEventProvider self, uint id, string name, long keywords, uint version,
        uint level, byte* metadata, uint size) => 0;

    public static EventProvider.WriteEventErrorCode EventWriteTransfer(EventPipeEventProvider self,
        in EventDescriptor descriptor, nint handle, Guid* activity, Guid* related, int count,
        EventProvider.EventData* data) => EventProvider.WriteEventErrorCode.NoError;

    // CoreLib gets the thread's activity, sets it, or does both.
    public static int EventActivityIdControl(Interop.Advapi32.ActivityControl control, ref Guid activity)
    {
        Guid old = t_activity;
        if (control != Interop.Advapi32.ActivityControl.EVENT_ACTIVITY_CTRL_GET_ID) t_activity = activity;
        if (control != Interop.Advapi32.ActivityControl.EVENT_ACTIVITY_CTRL_SET_ID) activity = old;
        return 0;
    }
}

[Patch(typeof(EventPipeEventDispatcher))]
public static class EventPipeEventDispatcherPatch
{
    [Target(".ctor")]
    public static void Construct(EventPipeEventDispatcher self) { }

    public static void SendCommand(EventPipeEventDispatcher self, EventListener listener, EventCommand command,
        bool enable, EventLevel level, EventKeywords keywords)
    { }
}

[Patch(typeof(XplatEventLogger))]
public static class XplatEventLoggerPatch
{
    [Target(".cctor")]
    public static void Initialize() { }

    public static EventListener? InitializePersistentListener() => null;
}
