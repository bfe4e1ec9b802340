// test: environment DOTNET_GCHeapHardLimit=0x6000000 DOTNET_PROCESSOR_COUNT=3
// Running out of a heap of 96 MB in several ways, going on afterwards, and giving the memory back.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;

static class Program
{
    const int MB = 1 << 20;

    static long Resident() => long.Parse(File.ReadAllText("/proc/self/statm").Split(' ')[1]) * Environment.SystemPageSize;

    // What a thread held is surely dead once it has ended.
    static void Exhaust(string name, int threadCount, Action fill)
    {
        int caught = 0;
        using var start = new Barrier(threadCount);
        void Run()
        {
            start.SignalAndWait();
            try { fill(); }
            catch (OutOfMemoryException) { Interlocked.Increment(ref caught); }
        }
        Thread[] threads = [.. Enumerable.Range(0, threadCount).Select(_ => new Thread(Run))];
        foreach (Thread thread in threads) thread.Start();
        foreach (Thread thread in threads) thread.Join();
        Console.WriteLine($"{name}: caught {caught}, then {Enumerable.Range(0, 100_000).Select(i => $"{i}").ToList().Count}");
    }

    static void Hoard(Func<object> make)
    {
        for (var hoard = new LinkedList<object>(); ;) hoard.AddLast(make());
    }

    static void Main()
    {
        Console.WriteLine($"{Environment.ProcessorCount} processors, {GC.GetGCMemoryInfo().TotalAvailableMemoryBytes / MB} MB");
        Exhaust("one array", 1, () => Hoard(() => new byte[200 * MB]));
        Exhaust("small objects", 1, () => Hoard(() => new object()));
        Exhaust("medium arrays", 1, () => Hoard(() => new byte[3000]));
        Exhaust("large arrays", 1, () => Hoard(() => new byte[MB]));
        Exhaust("pinned arrays", 1, () => Hoard(() => GC.AllocateArray<byte>(500, pinned: true)));
        Exhaust("text", 1, () => { for (var text = new StringBuilder(); ;) text.Append('x', 1000); });
        Exhaust("four threads", 4, () => Hoard(() => new long[40]));

        long full = 0;
        var toucher = new Thread(() =>
        {
            long[][] arrays = [.. Enumerable.Range(0, 8000).Select(_ => Enumerable.Repeat(1L, 1000).ToArray())];
            full = Resident();
            GC.KeepAlive(arrays);
        });
        toucher.Start();
        toucher.Join();
        GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        Console.WriteLine($"returned to the system: {full - Resident() > 48 * MB}");
    }
}
