// Nanoseconds for each crossing into native code, and for file and socket I/O: the best of several rounds.
// Run it under dotnet, and compiled by cilc and by NativeAOT.
using System;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

static class Program
{
    const int Rounds = 12, Sorted = 20_000;

    unsafe delegate int Comparer(int* left, int* right);

    [DllImport("libc")] static extern int abs(int value);
    [DllImport("libc")] static extern nint strlen(string text);
    [DllImport("libc")] static extern void qsort(int[] items, nint count, nint size, Comparer compare);
    [DllImport("libc")] static extern unsafe void qsort(int[] items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);

    static int comparisons;

    [UnmanagedCallersOnly]
    static unsafe int Compare(int* left, int* right)
    {
        comparisons++;
        return *left - *right;
    }

    // `run` gives the number of operations.
    static void Measure(string name, Func<int> run)
    {
        double best = double.MaxValue;
        for (int round = 0; round < Rounds; round++)
        {
            long start = Stopwatch.GetTimestamp();
            int count = run();
            best = Math.Min(best, Stopwatch.GetElapsedTime(start).TotalNanoseconds / count);
        }
        Console.WriteLine($"{name,-20} {best,9:F1}");
    }

    static int Repeat(int count, Action action)
    {
        for (int i = 0; i < count; i++) action();
        return count;
    }

    static unsafe void Calls()
    {
        Measure("P/Invoke", () => { int count = 0; while (count < 5_000_000) count += abs(-1); return count; });
        Measure("P/Invoke, string", () => Repeat(1_000_000, () => strlen("a short piece of text")));
        Measure("callback, pointer", () => { comparisons = 0; qsort(new int[Sorted], Sorted, sizeof(int), &Compare); return comparisons; });
        Comparer compare = (left, right) => { comparisons++; return *left - *right; };
        Measure("callback, delegate", () => { comparisons = 0; qsort(new int[Sorted], Sorted, sizeof(int), compare); return comparisons; });
    }

    static void Files()
    {
        string path = Path.GetTempFileName();
        var block = new byte[4096];
        using (var file = new FileStream(path, FileMode.Create, FileAccess.ReadWrite, FileShare.None, bufferSize: 0))
            Measure("file write and read", () => Repeat(10_000, () => { file.Position = 0; file.Write(block); file.Position = 0; file.ReadExactly(block); }));
        Measure("ReadAllBytes", () => Repeat(5000, () => File.ReadAllBytes(path)));
        File.Delete(path);
    }

    static void Sockets()
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        using var client = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        client.Connect(listener.LocalEndpoint);
        using Socket server = listener.AcceptSocket();
        byte[] message = new byte[64], received = new byte[64];
        Measure("socket", () => Repeat(5000, () => { client.Send(message); server.Receive(received); }));
        Measure("socket, async", () => Task.Run(async () =>
        {
            const int Count = 2000;
            for (int i = 0; i < Count; i++)
            {
                ValueTask<int> arrival = server.ReceiveAsync(received.AsMemory());
                await client.SendAsync(message.AsMemory());
                await arrival;
            }
            return Count;
        }).Result);
    }

    static void Main()
    {
        Calls();
        Files();
        Sockets();
    }
}
