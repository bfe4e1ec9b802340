using System;

namespace Cilc.Patches;

[Patch(typeof(Environment))]
public static class EnvironmentThreadingPatch
{
    [Target("get_CurrentManagedThreadId")]
    public static int CurrentManagedThreadId() => Threads.cilc_current_thread_id();

    public static int GetProcessorCount() => Collector.cilc_processor_count();
}
