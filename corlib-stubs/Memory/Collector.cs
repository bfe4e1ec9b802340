using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cilc;

// runtime/gc/statistics.h
public struct CollectionRecord
{
    public long Index, Started, Pause;
    public long YoungBytesBefore, OldBytesBefore, OldBytesAfter;
    public long HeapBytes, CommittedBytes, PromotedBytes;
    public long PinnedObjects, PendingFinalizers;
    public int Generation, PauseBasisPoints;
    public bool Compacted;
}

// The functions of runtime/gc.
public static unsafe class Collector
{
    // The kind of handle that follows those of GCHandleType.
    public const GCHandleType DependentHandle = (GCHandleType)4;

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_move_references(ref byte destination, ref byte source, nuint size);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_clear_references(ref nint destination, nuint size);

    [DllImport(Intrinsics.Runtime)]
    public static extern object cilc_exchange_reference(ref object slot, object value);

    [DllImport(Intrinsics.Runtime)]
    public static extern object cilc_compare_exchange_reference(ref object slot, object value, object expected);

    [DllImport(Intrinsics.Runtime)]
    public static extern Array cilc_allocate_special_array(MethodTable* table, long length, GC.GC_ALLOC_FLAGS flags);

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_handle_create(GCHandleType kind, object target, object dependent);

    [DllImport(Intrinsics.Runtime)]
    public static extern nint cilc_handle_create_counted(object target, ulong* count);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_handle_free(nint handle);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_handle_store(nint slot, object value);

    [DllImport(Intrinsics.Runtime)]
    public static extern object cilc_handle_compare_exchange(nint slot, object value, object expected);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_suppress_finalizer(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_reregister_finalizer(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_wait_for_pending_finalizers();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_set_finalizer_caller(delegate*<delegate*<object, void>, object, void> caller);

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_is_finalizer_thread();

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_collect(int generation, bool compacting);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_change_memory_pressure(long bytes);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_start_no_collection_region(long size);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_end_no_collection_region();

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_in_no_collection_region();

    [DllImport(Intrinsics.Runtime)]
    public static extern GC.EnableNoGCRegionCallbackStatus cilc_set_region_alarm(long size, uint* state);

    [DllImport(Intrinsics.Runtime)]
    public static extern bool cilc_wait_for_region_alarm(uint* state);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_refresh_memory_limit(ulong limit, ulong percent);

    [DllImport(Intrinsics.Runtime)]
    public static extern void cilc_last_collection(GCKind kind, CollectionRecord* record);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_collection_count(int generation);

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_generation_of(object target);

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_total_pause();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_bytes_in_use();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_bytes_ever_allocated();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_thread_allocated_bytes();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_nursery_size();

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_percent_until_major();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_available_memory();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_configured_heap_limit();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_physical_memory();

    [DllImport(Intrinsics.Runtime)]
    public static extern long cilc_physical_memory_in_use();

    [DllImport(Intrinsics.Runtime)]
    public static extern int cilc_processor_count();
}
