// Handles of every kind, and what the GC class reports. Objects that must die are made on threads that have ended.
// test: environment DOTNET_gcConcurrent=0
using System;
using System.Collections.Generic;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

sealed class Phoenix
{
    public static Phoenix Risen;

    ~Phoenix() => Risen = this;
}

sealed class Resource(List<string> log, string name) : SafeHandle(0, ownsHandle: true)
{
    public override bool IsInvalid => false;

    protected override bool ReleaseHandle()
    {
        log.Add($"released {name}");
        return true;
    }
}

sealed class Owner(List<string> log, Resource resource)
{
    ~Owner() => log.Add($"owner sees closed={resource.IsClosed}");
}

static unsafe class Program
{
    const int MB = 1 << 20;
    static object s_held;

    static void Show(string what, params object[] values) => Console.WriteLine($"{what}: {string.Join(' ', values)}");

    static void Apart(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        thread.Join();
    }

    static void Collect()
    {
        Apart(GC.Collect);
        GC.WaitForPendingFinalizers();
    }

    static void MakeGarbage(int bytes)
    {
        for (int made = 0; made < bytes; made += 1024) s_held = new byte[1000];
        s_held = null;
    }

    static string Thrown(Action action)
    {
        try { action(); return "nothing"; }
        catch (Exception exception) { return exception.GetType().Name; }
    }

    static void Handles()
    {
        GCHandle normal = default, weak = default, tracking = default, pinned = default;
        GCHandle<string> typed = default;
        WeakGCHandle<string> typedWeak = default;
        nuint disguised = 0;
        Apart(() =>
        {
            normal = GCHandle.Alloc(new string('n', 3));
            var phoenix = new Phoenix();
            weak = GCHandle.Alloc(phoenix, GCHandleType.Weak);
            tracking = GCHandle.Alloc(phoenix, GCHandleType.WeakTrackResurrection);
            pinned = GCHandle.Alloc(new[] { 4, 5, 6 }, GCHandleType.Pinned);
            disguised = ~(nuint)pinned.AddrOfPinnedObject();
            typed = new(new string('t', 2));
            typedWeak = new(new string('w', 2));
        });
        Collect();
        MakeGarbage(20 * MB);
        Show("strong", GCHandle.FromIntPtr(GCHandle.ToIntPtr(normal)).Target, typed.Target);
        Show("pinned", ~disguised == (nuint)pinned.AddrOfPinnedObject(), ((int*)~disguised)[2]);
        Show("weak", weak.Target is null, typedWeak.TryGetTarget(out _));
        Apart(() =>
        {
            Show("tracking", tracking.Target is Phoenix, tracking.Target == Phoenix.Risen);
            Phoenix.Risen = null;
            normal.Target = new string('y', 4);
        });
        GC.Collect(0);
        Collect();
        Show("later", tracking.Target is null, normal.Target);
        Show("pinning references", Thrown(() => GCHandle.Alloc(new object[1], GCHandleType.Pinned)));
        normal.Free();
        Show("freed", normal.IsAllocated, Thrown(() => normal.Free()));

        using var typedPin = new PinnedGCHandle<byte[]>(new byte[] { 7 });
        byte* data = typedPin.GetAddressOfArrayData();
        Collect();
        Show("typed pin", data == typedPin.GetAddressOfArrayData(), *data);
    }

    static void Dependents()
    {
        DependentHandle first = default, second = default, cycle = default;
        var table = new ConditionalWeakTable<object, object>();
        Apart(() =>
        {
            object middle = new(), self = new();
            second = new(middle, new string('d', 3));
            first = new(s_held = new object(), middle);
            cycle = new(self, new[] { self });
            object key = s_held;
            for (int i = 0; i < 1000; i++) table.Add(key, key = new object());
        });
        for (int round = 0; round < 2; round++, s_held = null)
        {
            Collect();
            Apart(() =>
            {
                int entries = 0;
                foreach (var _ in table) entries++;
                Show("dependents", first.Target is null, second.Dependent ?? "none", cycle.Target is null, entries);
            });
        }
    }

    static void SafeHandles()
    {
        var log = new List<string>();
        Apart(() => _ = new Owner(log, new Resource(log, "dropped")));
        Collect();
        var borrowed = new Resource(log, "borrowed");
        bool added = false;
        borrowed.DangerousAddRef(ref added);
        borrowed.Dispose();
        log.Add("disposed");
        borrowed.DangerousRelease();
        Show("safe handles", string.Join(", ", log), Thrown(() => borrowed.DangerousAddRef(ref added)));
    }

    static bool Near(long actual, long expected) => Math.Abs(actual - expected) < expected / 10;

    static void Bytes()
    {
        long before = GC.GetTotalMemory(forceFullCollection: true), held = 0;
        Apart(() =>
        {
            var blocks = new byte[10_000][];
            for (int i = 0; i < blocks.Length; i++) blocks[i] = new byte[1000];
            held = GC.GetTotalMemory(forceFullCollection: true) - before;
            GC.KeepAlive(blocks);
        });
        Show("in use", Near(held, 10 * MB), GC.GetTotalMemory(forceFullCollection: true) - before < MB);

        long own = GC.GetAllocatedBytesForCurrentThread(), total = GC.GetTotalAllocatedBytes(precise: true);
        long none = GC.GetAllocatedBytesForCurrentThread() - own;
        MakeGarbage(20 * MB);
        Apart(() => MakeGarbage(30 * MB));
        Show("allocated", none, Near(GC.GetAllocatedBytesForCurrentThread() - own, 20 * MB),
            Near(GC.GetTotalAllocatedBytes(precise: true) - total, 50 * MB));
    }

    static void Collections()
    {
        int young = GC.CollectionCount(0), old = GC.CollectionCount(2);
        object survivor = new int[10];
        GC.Collect(0);
        GC.Collect();
        GC.Collect();
        Show("counts", GC.CollectionCount(0) - young >= 3, GC.CollectionCount(2) - old >= 2, GC.CollectionCount(3));
        Show("generations", GC.MaxGeneration, GC.GetGeneration(survivor), GC.GetGeneration(new byte[100_000]));

        GCMemoryInfo info = GC.GetGCMemoryInfo(GCKind.FullBlocking);
        Show("info", info.Index > old, info.Generation, info.Concurrent, info.PauseDurations[0] > TimeSpan.Zero,
            info.PromotedBytes > 0, info.HeapSizeBytes > info.FragmentedBytes,
            info.TotalCommittedBytes >= info.HeapSizeBytes, info.TotalAvailableMemoryBytes > info.TotalCommittedBytes,
            info.MemoryLoadBytes > 0, GC.GetTotalPauseDuration() >= info.PauseDurations[0]);

        young = GC.CollectionCount(0);
        for (int i = 0; i < 2000 && GC.CollectionCount(0) == young; i++)
        {
            GC.AddMemoryPressure(50 * MB);
            Thread.Sleep(1);
        }
        GC.RemoveMemoryPressure(50 * MB);
        Show("pressure", GC.CollectionCount(0) > young, Thrown(() => GC.AddMemoryPressure(-1)));
    }

    static void NoCollectionRegion()
    {
        bool started = GC.TryStartNoGCRegion(32 * MB);
        int count = GC.CollectionCount(0);
        MakeGarbage(30 * MB);
        Show("region", started, GC.CollectionCount(0) - count, GCSettings.LatencyMode, Thrown(GC.EndNoGCRegion));
        Show("no region", Thrown(GC.EndNoGCRegion));
        GC.TryStartNoGCRegion(MB);
        GC.Collect();
        Show("induced", Thrown(GC.EndNoGCRegion), GCSettings.LatencyMode == GCLatencyMode.NoGCRegion);
    }

    static void RegionCallback()
    {
        using var called = new ManualResetEventSlim();
        void Register(int size) => GC.RegisterNoGCRegionCallback(size, called.Set);
        Show("no region to watch", Thrown(() => Register(MB)));
        GC.TryStartNoGCRegion(32 * MB);
        Show("registered", Thrown(() => Register(500 * MB)), Thrown(() => Register(8 * MB)), Thrown(() => Register(MB)));
        Show("too soon", called.Wait(20));
        MakeGarbage(16 * MB);
        Show("called", called.Wait(10_000), Thrown(GC.EndNoGCRegion));
    }

    // A background collection of .NET's gives no notice, so this test turns those off.
    static void Notifications()
    {
        GC.RegisterForFullGCNotification(50, 50);
        Show("no notice yet", GC.WaitForFullGCApproach(0), GC.WaitForFullGCComplete(0));
        var kept = new List<byte[]>();
        while (GC.WaitForFullGCApproach(1) != GCNotificationStatus.Succeeded && kept.Count < 5000)
            kept.Add(new byte[100_000]);
        GC.Collect();
        Show("notice", kept.Count < 5000, GC.WaitForFullGCComplete(10_000));
        GC.CancelFullGCNotification();
        Show("cancelled", GC.WaitForFullGCApproach(0));
    }

    static void SpecialArrays()
    {
        var arrays = new List<(long[] Array, nuint Disguised)>();
        Apart(() =>
        {
            for (int length = 1; length < 100_000; length *= 3)
            {
                long[] array = GC.AllocateUninitializedArray<long>(length, pinned: true);
                array[^1] = length;
                arrays.Add((array, ~(nuint)Unsafe.AsPointer(ref array[0])));
            }
        });
        MakeGarbage(10 * MB);
        GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        Show("pinned arrays", arrays.TrueForAll(entry =>
            entry.Array[^1] == entry.Array.Length && (nuint)Unsafe.AsPointer(ref entry.Array[0]) == ~entry.Disguised));
        Show("zeroed", Array.TrueForAll(GC.AllocateUninitializedArray<string>(50_000), text => text is null),
            GC.AllocateArray<int>(5000, pinned: true).AsSpan().ContainsAnyExcept(0),
            GC.AllocateUninitializedArray<byte>(MB).Length, Thrown(() => GC.AllocateArray<int>(-1, pinned: true)));
    }

    static void Main()
    {
        Handles();
        Dependents();
        SafeHandles();
        Bytes();
        Collections();
        NoCollectionRegion();
        RegionCallback();
        Notifications();
        SpecialArrays();
    }
}
