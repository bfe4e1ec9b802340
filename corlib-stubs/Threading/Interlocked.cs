using System.Threading;

namespace Cilc.Patches;

[Patch(typeof(Interlocked))]
public static class InterlockedPatch
{
    public static object ExchangeObject(ref object location1, object value) =>
        Collector.cilc_exchange_reference(ref location1, value);

    public static object CompareExchangeObject(ref object location1, object value, object comparand) =>
        Collector.cilc_compare_exchange_reference(ref location1, value, comparand);

    public static void _MemoryBarrierProcessWide() => Threads.cilc_process_barrier();
}
