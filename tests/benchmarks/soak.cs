// soak [SECONDS]: sixteen threads allocate, lock, throw, leave objects to finalizers, and give way to new threads.
// It fails on damaged data, a thread that makes no progress, lost finalizers, or growth in resident memory.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

// Everything in it follows from its seed, so any thread can check it.
sealed class Payload
{
    readonly int seed;
    readonly string text;
    readonly (Payload Child, long Number)[] entries;

    public Payload(int seed, int depth)
    {
        this.seed = seed;
        text = seed.ToString();
        entries = new (Payload, long)[seed % 512 == 0 ? 3000 : seed % 24];
        for (int i = 0; i < entries.Length; i++)
            entries[i] = (depth > 0 && i < 2 ? new Payload(seed / 3 + i, depth - 1) : null, (long)seed * i);
    }

    public void Verify()
    {
        Soak.Require(int.Parse(text) == seed, "a string is damaged");
        for (int i = 0; i < entries.Length; i++)
        {
            var (child, number) = entries[i];
            Soak.Require(number == (long)seed * i && (child is null || child.seed == seed / 3 + i), "an array is damaged");
            child?.Verify();
        }
    }
}

sealed class Finalizable
{
    public static long Made, Finalized;
    readonly Payload payload;

    public Finalizable(Payload payload)
    {
        this.payload = payload;
        Interlocked.Increment(ref Made);
    }

    ~Finalizable()
    {
        payload.Verify();
        Interlocked.Increment(ref Finalized);
    }
}

sealed class Account
{
    public long Balance;
}

sealed class CarrierException(Payload payload) : Exception
{
    public Payload Payload => payload;
}

static class Soak
{
    const int Lanes = 16, StepsPerThread = 2000, Reports = 20, MostAwaitingFinalizers = 10_000;

    static readonly Payload[] s_shared = [.. Enumerable.Range(0, 10_000).Select(seed => new Payload(seed, 2))];
    static readonly Account[] s_accounts = [.. Enumerable.Range(0, 8).Select(_ => new Account())];
    static readonly ConditionalWeakTable<Payload, Payload> s_notes = [];
    static readonly long[] s_threadsEnded = new long[Lanes];
    [ThreadStatic] static Payload t_own;
    static volatile bool s_stopping;

    public static void Require(bool condition, string failure)
    {
        if (!condition) Environment.FailFast($"soak: {failure}");
    }

    static void Transfer(int from, int to)
    {
        lock (s_accounts[Math.Min(from, to)])
            lock (s_accounts[Math.Max(from, to)])
            {
                s_accounts[from].Balance--;
                s_accounts[to].Balance++;
            }
    }

    static void Throw(Payload payload, int depth)
    {
        if (depth == 0) throw new CarrierException(payload);
        var local = new Payload(depth, 1);
        try { Throw(payload, depth - 1); }
        finally { lock (local) local.Verify(); }
    }

    static void Step(Random random)
    {
        var fresh = new Payload(random.Next(), 2);
        Payload old = Interlocked.Exchange(ref s_shared[random.Next(s_shared.Length)], fresh);
        old.Verify();
        Transfer(random.Next(s_accounts.Length), random.Next(s_accounts.Length));
        switch (random.Next(16))
        {
            case 0:
                try { Throw(old, random.Next(6)); }
                catch (CarrierException caught) when (caught.Payload == old) { old.Verify(); }
                break;
            case 1:
                _ = new Finalizable(old);
                if (Finalizable.Made - Finalizable.Finalized > MostAwaitingFinalizers) GC.WaitForPendingFinalizers();
                break;
            case 2:
                GCHandle handle = GCHandle.Alloc(new Payload(random.Next(), 1));
                s_notes.AddOrUpdate(fresh, new Payload(random.Next(), 0));
                ((Payload)handle.Target).Verify();
                handle.Free();
                break;
            case 3:
                int hash = RuntimeHelpers.GetHashCode(fresh);
                lock (fresh) t_own?.Verify();
                Require(RuntimeHelpers.GetHashCode(t_own = fresh) == hash, "a hash has changed");
                break;
            default:
                if (s_notes.TryGetValue(old, out Payload note)) note.Verify();
                break;
        }
    }

    // Each thread starts its successor.
    static void StartLane(int lane, CountdownEvent running) => new Thread(() =>
    {
        var random = new Random();
        for (int step = 0; step < StepsPerThread; step++) Step(random);
        Interlocked.Increment(ref s_threadsEnded[lane]);
        if (s_stopping) running.Signal();
        else StartLane(lane, running);
    }).Start();

    static long ResidentMegabytes() =>
        long.Parse(File.ReadAllText("/proc/self/statm").Split(' ')[1]) * Environment.SystemPageSize >> 20;

    static void Main(string[] args)
    {
        TimeSpan length = TimeSpan.FromSeconds(args.Length > 0 ? int.Parse(args[0]) : 600);
        using var running = new CountdownEvent(Lanes);
        for (int lane = 0; lane < Lanes; lane++) StartLane(lane, running);

        var clock = Stopwatch.StartNew();
        var resident = new List<long>();
        while (resident.Count < Reports)
        {
            Thread.Sleep(length / Reports);
            resident.Add(ResidentMegabytes());
            Console.WriteLine($"{clock.Elapsed.TotalSeconds,6:F0} s: {resident[^1]} MB resident, " +
                $"{s_threadsEnded.Sum()} threads, {GC.CollectionCount(0)} collections, {Finalizable.Finalized} finalized");
        }
        s_stopping = true;
        Require(running.Wait(TimeSpan.FromMinutes(5)), "a thread hangs");

        GC.Collect();
        GC.WaitForPendingFinalizers();
        foreach (Payload payload in s_shared) payload.Verify();
        Require(s_accounts.Sum(account => account.Balance) == 0, "a lock let two threads in");
        Require(Finalizable.Made - Finalizable.Finalized <= Lanes, "finalizers were lost");
        // Memory swings between major collections, so the peaks of the two halves are compared.
        Require(resident[(Reports / 2)..].Max() <= resident[..(Reports / 2)].Max() * 1.15, "resident memory has grown");
        Console.WriteLine("ok");
    }
}
