using System.Runtime.InteropServices;

namespace Cilc.Patches;

[Patch(typeof(GCHandle))]
public static class GCHandlePatch
{
    public static nint InternalAlloc(object value, GCHandleType type) =>
        Collector.cilc_handle_create(type, value, null);

    public static void InternalFree(nint handle) => Collector.cilc_handle_free(handle);

    public static void InternalSet(nint handle, object value) => Collector.cilc_handle_store(handle, value);

    public static object InternalCompareExchange(nint handle, object value, object oldValue) =>
        Collector.cilc_handle_compare_exchange(handle, value, oldValue);
}
