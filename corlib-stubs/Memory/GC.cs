using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Cilc.Collector;

namespace Cilc.Patches;

[Patch(typeof(GC))]
public static unsafe class GCPatch
{
    private const int OldestGeneration = 2, LargeObjectThreshold = 85000, HighMemoryLoadPercent = 90;

    // Bits of the mode that GC.Collect passes on.
    private const int Optimized = 4, Compacting = 8;

    public static int GetMaxGeneration() => OldestGeneration;

    public static int GetGenerationInternal(object obj) => cilc_generation_of(obj);

    public static void _Collect(int generation, int mode, bool lowMemoryPressure)
    {
        // Whenever a collection would pay, allocation has started one already.
        if ((mode & Optimized) != 0)
            return;
        bool compactOnce = generation is < 0 or >= OldestGeneration && GCSettingsPatch.TakeCompactionRequest();
        cilc_collect(generation, compactOnce || (mode & Compacting) != 0);
    }

    public static int _CollectionCount(int generation, int getSpecialGCCount) => cilc_collection_count(generation);

    public static T[] AllocateArray<T>(int length, bool pinned) =>
        pinned ? Allocate<T>(length, GC.GC_ALLOC_FLAGS.GC_ALLOC_PINNED_OBJECT_HEAP) : new T[length];

    public static T[] AllocateUninitializedArray<T>(int length, bool pinned)
    {
        if (pinned || length < LargeObjectThreshold / Unsafe.SizeOf<T>())
            return GC.AllocateArray<T>(length, pinned);
        return Allocate<T>(length, GC.GC_ALLOC_FLAGS.GC_ALLOC_ZEROING_OPTIONAL);
    }

    private static T[] Allocate<T>(int length, GC.GC_ALLOC_FLAGS flags) =>
        Unsafe.As<T[]>(cilc_allocate_special_array(RuntimeHelpers.GetMethodTable(Array.Empty<T>()), length, flags));

    public static void SuppressFinalizeInternal(object o) => cilc_suppress_finalizer(o);

    public static void ReRegisterForFinalize(object obj)
    {
        ArgumentNullException.ThrowIfNull(obj);
        if (RuntimeHelpers.GetMethodTable(obj)->HasFinalizer)
            cilc_reregister_finalizer(obj);
    }

    public static void _WaitForPendingFinalizers() => cilc_wait_for_pending_finalizers();

    public static void _AddMemoryPressure(ulong bytesAllocated) => cilc_change_memory_pressure((long)bytesAllocated);

    public static void _RemoveMemoryPressure(ulong bytesAllocated) =>
        cilc_change_memory_pressure(-(long)bytesAllocated);

    public static int _StartNoGCRegion(long totalSize, bool lohSizeKnown, long lohSize, bool disallowFullBlockingGC) =>
        cilc_start_no_collection_region(totalSize);

    public static int _EndNoGCRegion() => cilc_end_no_collection_region();

    // The callback has a thread of its own, where .NET uses the finalizer's.
    public static GC.EnableNoGCRegionCallbackStatus _EnableNoGCRegionCallback(
        GC.NoGCRegionCallbackFinalizerWorkItem* item, long totalSize)
    {
        var state = (uint*)NativeMemory.Alloc(sizeof(uint));
        GC.EnableNoGCRegionCallbackStatus status = cilc_set_region_alarm(totalSize, state);
        if (status == GC.EnableNoGCRegionCallbackStatus.Success)
            new Thread(AwaitAlarm) { IsBackground = true }.UnsafeStart();
        else
            NativeMemory.Free(state);
        return status;

        void AwaitAlarm()
        {
            item->abandoned = !cilc_wait_for_region_alarm(state);
            NativeMemory.Free(state);
            item->callback(item);
        }
    }

    public static int _RefreshMemoryLimit(GC.GCHeapHardLimitInfo limits) =>
        cilc_refresh_memory_limit(limits.HeapHardLimit, limits.HeapHardLimitPercent);

    // Large objects share old space's budget.
    public static bool _RegisterForFullGCNotification(int maxGenerationPercentage, int largeObjectHeapPercentage)
    {
        FullCollections.Watch(Math.Max(maxGenerationPercentage, largeObjectHeapPercentage));
        return true;
    }

    public static bool _CancelFullGCNotification()
    {
        FullCollections.Cancel();
        return true;
    }

    public static int _WaitForFullGCApproach(int milliseconds) => (int)FullCollections.WaitForApproach(milliseconds);

    public static int _WaitForFullGCComplete(int milliseconds) => (int)FullCollections.WaitForCompletion(milliseconds);

    public static long GetTotalMemory() => cilc_bytes_in_use();

    public static long GetAllocatedBytesForCurrentThread() => cilc_thread_allocated_bytes();

    public static long GetTotalAllocatedBytes(bool precise) => cilc_bytes_ever_allocated();

    public static long _GetTotalPauseDuration() => cilc_total_pause() / TimeSpan.NanosecondsPerTick;

    public static long _GetGenerationBudget(int generation) => generation == 0 ? cilc_nursery_size() : 0;

    public static ulong GetSegmentSize() => (ulong)cilc_nursery_size();

    public static int GetLastGCPercentTimeInGC() => LastCollection(GCKind.Any).PauseBasisPoints / 100;

    public static ulong GetGenerationSize(int gen) =>
        gen == OldestGeneration ? (ulong)LastCollection(GCKind.Any).OldBytesAfter : 0;

    private static CollectionRecord LastCollection(GCKind kind)
    {
        CollectionRecord record;
        cilc_last_collection(kind, &record);
        return record;
    }

    public static void GetMemoryInfo(GCMemoryInfoData data, int kind)
    {
        CollectionRecord record = LastCollection((GCKind)kind);
        data._totalAvailableMemoryBytes = cilc_available_memory();
        data._highMemoryLoadThresholdBytes = cilc_physical_memory() / 100 * HighMemoryLoadPercent;
        data._memoryLoadBytes = record.Index == 0 ? 0 : cilc_physical_memory_in_use();
        data._heapSizeBytes = record.HeapBytes;
        data._fragmentedBytes = record.HeapBytes - record.OldBytesAfter;
        data._totalCommittedBytes = record.CommittedBytes;
        data._promotedBytes = record.PromotedBytes;
        data._pinnedObjectsCount = record.PinnedObjects;
        data._finalizationPendingCount = record.PendingFinalizers;
        data._index = record.Index;
        data._generation = record.Generation;
        data._pauseTimePercentage = record.PauseBasisPoints;
        data._compacted = record.Compacted ? (byte)1 : (byte)0;
        data._pauseDuration0 = new TimeSpan(record.Pause / TimeSpan.NanosecondsPerTick);
        data._generationInfo0 = Generation(record.YoungBytesBefore, 0, 0);
        data._generationInfo2 = Generation(record.OldBytesBefore, record.HeapBytes, data._fragmentedBytes);
    }

    // The struct has no constructor. Its fields are the size and the fragmentation before, then both after.
    private static GCGenerationInfo Generation(long sizeBefore, long sizeAfter, long fragmentationAfter) =>
        Unsafe.BitCast<GenerationSizes, GCGenerationInfo>(new(sizeBefore, 0, sizeAfter, fragmentationAfter));

    private readonly struct GenerationSizes(long before, long fragmentedBefore, long after, long fragmentedAfter)
    {
        public readonly long Before = before, FragmentedBefore = fragmentedBefore;
        public readonly long After = after, FragmentedAfter = fragmentedAfter;
    }

    public static IReadOnlyDictionary<string, object> GetConfigurationVariables() => new Dictionary<string, object>
    {
        ["ServerGC"] = false,
        ["ConcurrentGC"] = false,
        ["GCHeapHardLimit"] = cilc_configured_heap_limit(),
    };
}
