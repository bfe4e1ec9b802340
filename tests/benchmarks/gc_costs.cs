// gc_costs [LIVE-MEGABYTES]...: pauses, allocation, locks and exceptions, measured alike on any runtime.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;

sealed class Node(Node left, Node right)
{
    public readonly Node Left = left, Right = right;

    public static Node Tree(int depth) => depth == 0 ? null : new(Tree(depth - 1), Tree(depth - 1));
}

static class Program
{
    const int MB = 1 << 20, TreeDepth = 7;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Consume(Node node) => GC.KeepAlive(node);

    static double Seconds(Action work)
    {
        long start = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(start).TotalSeconds;
    }

    // The best of several runs, so that a JIT has reached its last tier.
    static double BestSeconds(Action work) => Enumerable.Range(0, 5).Min(_ => Seconds(work));

    // Objects differ in size between runtimes.
    static long TreeBytes()
    {
        Consume(Node.Tree(TreeDepth));
        long before = GC.GetAllocatedBytesForCurrentThread();
        Consume(Node.Tree(TreeDepth));
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    // One tree in eight replaces a live one, until the live heap has been replaced twice over. A pause is the length of a
    // step during which a collection was counted.
    static void Pauses(long megabytes)
    {
        var live = new Node[megabytes * MB / TreeBytes()];
        for (int i = 0; i < live.Length; i++) live[i] = Node.Tree(TreeDepth);
        GC.Collect();

        var random = new Random(1);
        var pauses = new List<double>();
        int majors = GC.CollectionCount(2), collections = GC.CollectionCount(0);
        TimeSpan reported = GC.GetTotalPauseDuration();
        double longest = 0;
        for (long step = 0, last = Stopwatch.GetTimestamp(); step < live.Length * 16L; step++)
        {
            Node tree = Node.Tree(TreeDepth);
            Consume(tree);
            if (step % 8 == 0) live[random.Next(live.Length)] = tree;
            long now = Stopwatch.GetTimestamp();
            double milliseconds = Stopwatch.GetElapsedTime(last, now).TotalMilliseconds;
            if (collections != (collections = GC.CollectionCount(0))) pauses.Add(milliseconds);
            (longest, last) = (Math.Max(longest, milliseconds), now);
        }
        GC.KeepAlive(live);
        pauses.Sort();
        Console.WriteLine($"{megabytes} MB live: {pauses.Count} pauses, {GC.CollectionCount(2) - majors} major, " +
            $"median {pauses.ElementAtOrDefault(pauses.Count / 2):F2} ms, longest {longest:F2} ms, " +
            $"reported total {(GC.GetTotalPauseDuration() - reported).TotalMilliseconds:F0} ms");
    }

    static void Allocation(int threadCount)
    {
        const int Trees = 200_000;
        double seconds = BestSeconds(() =>
        {
            Thread[] threads = [.. Enumerable.Range(0, threadCount).Select(_ => new Thread(() =>
            {
                for (int i = 0; i < Trees; i++) Consume(Node.Tree(TreeDepth));
            }))];
            foreach (Thread thread in threads) thread.Start();
            foreach (Thread thread in threads) thread.Join();
        });
        double objects = (double)threadCount * Trees * ((1 << TreeDepth) - 1);
        Console.WriteLine($"allocation on {threadCount} thread(s): {objects / seconds / 1e6:F0} million objects/s");
    }

    static void Cost(string name, int count, Action<int> repeat) =>
        Console.WriteLine($"{name}: {BestSeconds(() => repeat(count)) / count * 1e9:F1} ns");

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fail() => throw new InvalidOperationException();

    static void Main(string[] args)
    {
        Allocation(1);
        Allocation(2);

        // Threads have run by now, so a runtime cannot leave out its atomic instructions.
        object monitor = new();
        Lock gate = new();
        long entered = 0;
        Cost("lock on an object", 10_000_000, count => { for (int i = 0; i < count; i++) lock (monitor) entered++; });
        Cost("lock on a Lock", 10_000_000, count => { for (int i = 0; i < count; i++) lock (gate) entered++; });
        Cost("throw and catch", 50_000, count =>
        {
            for (int i = 0; i < count; i++)
            {
                try { Fail(); }
                catch (InvalidOperationException) { entered++; }
            }
        });

        foreach (long megabytes in args.Length > 0 ? args.Select(long.Parse) : [100, 1024]) Pauses(megabytes);
    }
}
