// test: optimised
// test: environment CILC_GC_STRESS=1
// The events of sockets arrive whether the thread pool's workers are idle, asleep, blocked or busy.
using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

static class Program
{
    const int Rounds = 200;

    static readonly Socket s_listener = new(SocketType.Stream, ProtocolType.Tcp);

    // An asynchronous operation on each leaves it to the engine for good.
    static async Task<(Socket, Socket)> Connect()
    {
        var client = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        Task<Socket> accepted = s_listener.AcceptAsync();
        await client.ConnectAsync(s_listener.LocalEndPoint);
        Socket server = await accepted;
        server.NoDelay = true;
        foreach (var (from, to) in new[] { (client, server), (server, client) })
        {
            Task<int> received = to.ReceiveAsync(new byte[1]);
            await from.SendAsync(new byte[1]);
            await received;
        }
        return (client, server);
    }

    static async Task Answer(Socket socket)
    {
        byte[] one = new byte[1];
        while (await socket.ReceiveAsync(one) > 0)
        {
            one[0]++;
            await socket.SendAsync(one);
        }
    }

    static void AnswerSynchronously(Socket socket)
    {
        byte[] one = new byte[1];
        while (socket.Receive(one) > 0)
            socket.Send([(byte)(one[0] + 1)]);
    }

    static async Task<int> Ask(Socket socket, int rounds)
    {
        byte[] one = new byte[1];
        for (int i = 0; i < rounds; i++)
        {
            await socket.SendAsync(one);
            await socket.ReceiveAsync(one);
        }
        return one[0];
    }

    static int AskSynchronously(Socket socket)
    {
        byte[] one = new byte[1];
        for (int i = 0; i < Rounds; i++)
        {
            socket.Send(one);
            socket.Receive(one);
        }
        return one[0];
    }

    static async Task<Socket> ConnectToAnswerer()
    {
        var (client, server) = await Connect();
        _ = Answer(server);
        return client;
    }

    // The workers have the watch when they are taken away, and two other threads then need events.
    static void WhileEveryWorker(string does, Socket warm, Action<ManualResetEventSlim> occupy)
    {
        var (client, server) = Connect().Result;
        var answerer = new Thread(() => AnswerSynchronously(server));
        answerer.Start();
        var release = new ManualResetEventSlim();
        var started = new CountdownEvent(Environment.ProcessorCount);
        Task workers = Ask(warm, Rounds).ContinueWith(_ => Task.WhenAll(
            Enumerable.Range(0, Environment.ProcessorCount).Select(_ => Task.Run(() =>
            {
                started.Signal();
                occupy(release);
            })))).Unwrap();
        while (!started.IsSet) { }
        Console.WriteLine($"every worker {does}: {AskSynchronously(client)}");
        release.Set();
        workers.Wait();
        client.Close();
        answerer.Join();
    }

    static async Task<long> Flood(Socket client, Socket server)
    {
        Task sent = Task.Run(async () =>
        {
            await client.SendAsync(new byte[16 << 20]);
            client.Shutdown(SocketShutdown.Send);
        });
        byte[] buffer = new byte[8192];
        long total = 0;
        for (int count; (count = await server.ReceiveAsync(buffer)) > 0;)
            total += count;
        await sent;
        return total;
    }

    static async Task<SocketError> Reset(Socket warm)
    {
        var (client, server) = await Connect();
        Task<int> received = server.ReceiveAsync(new byte[1]);
        await Ask(warm, 20);
        client.Close(0);
        await ((Task)received).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return ((SocketException)received.Exception.InnerException).SocketErrorCode;
    }

    static void Main()
    {
        s_listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        s_listener.Listen();
        Socket[] clients = [.. Enumerable.Range(0, 16).Select(_ => ConnectToAnswerer().Result)];

        Console.WriteLine($"many at once: {Task.WhenAll(clients.Select(client => Ask(client, Rounds))).Result.Sum()}");
        int answers = 0;
        for (int pause = 0; pause < 8; pause++)
        {
            Thread.Sleep(pause);
            answers += Ask(clients[pause], 10).Result;
        }
        Console.WriteLine($"after pauses: {answers}");
        Console.WriteLine($"one side blocks: {AskSynchronously(clients[0])}");
        WhileEveryWorker("blocks", clients[1], release => release.Wait());
        WhileEveryWorker("computes", clients[2], release => { while (!release.IsSet) { } });
        var (from, to) = Connect().Result;
        Console.WriteLine($"full buffers, then the end: {Flood(from, to).Result}");
        Console.WriteLine($"reset: {Reset(clients[3]).Result}");
    }
}
