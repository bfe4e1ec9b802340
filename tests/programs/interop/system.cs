// What the class library asks of the operating system and of the runtime: files, processes, pipes, sockets, TLS,
// cryptography, compression, cultures, time zones, named mutexes and dynamic casts.
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.IO.Compression;
using System.IO.MemoryMappedFiles;
using System.IO.Pipes;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Security;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

interface IGreeter { string Greet(string name); }
interface IMarker { }
interface IBox<T> { T Get(); }
[DynamicInterfaceCastableImplementation] interface IPoliteGreeter : IGreeter { string IGreeter.Greet(string name) => $"Hello {name}, from {GetType().Name}"; }
[DynamicInterfaceCastableImplementation] interface IEmptyBox<T> : IBox<T> { T IBox<T>.Get() => default; }
class Greeter : IGreeter { public string Greet(string name) => "Hi " + name; }

class Chameleon : IDynamicInterfaceCastable
{
    public bool IsInterfaceImplemented(RuntimeTypeHandle type, bool mustPass) => !type.Equals(typeof(IMarker).TypeHandle);

    public RuntimeTypeHandle GetInterfaceImplementation(RuntimeTypeHandle type) =>
        (type.Equals(typeof(IGreeter).TypeHandle) ? typeof(IPoliteGreeter) : typeof(IEmptyBox<int>)).TypeHandle;
}

static class Program
{
    static async Task Show(string title, Func<Task<object>> run)
    {
        try { Console.WriteLine($"{title}: {await run().WaitAsync(TimeSpan.FromSeconds(60))}"); }
        catch (Exception e) { Console.WriteLine($"{title}: {e.GetType().Name}: {e.Message}"); }
    }

    static Task Show(string title, Func<object> run) => Show(title, () => Task.FromResult(run()));

    static async Task Files()
    {
        await Show("files", async () =>
        {
            Directory.CreateDirectory("a b/é");
            await File.WriteAllTextAsync("a b/é/note", "text");
            File.CreateSymbolicLink("link", "a b/é/note");
            File.SetUnixFileMode("link", UnixFileMode.UserRead | UnixFileMode.UserWrite);
            using var mapped = MemoryMappedFile.CreateFromFile("a b/é/note");
            using var view = mapped.CreateViewAccessor();
            return (object)$"{new FileInfo("link").LinkTarget} {File.GetUnixFileMode("link")} {view.ReadByte(1)} {new DriveInfo("/").IsReady}";
        });
        await Show("watcher", async () =>
        {
            var created = new TaskCompletionSource<string>();
            using var watcher = new FileSystemWatcher("a b") { EnableRaisingEvents = true };
            watcher.Created += (_, change) => created.TrySetResult(change.Name);
            File.WriteAllText("a b/new", "");
            return (object)await created.Task;
        });
        await Show("zip", () =>
        {
            ZipFile.CreateFromDirectory("a b", "all.zip");
            using ZipArchive archive = ZipFile.OpenRead("all.zip");
            var packed = new MemoryStream();
            using (var brotli = new BrotliStream(packed, CompressionLevel.Optimal, true)) archive.GetEntry("é/note").Open().CopyTo(brotli);
            packed.Position = 0;
            return new StreamReader(new BrotliStream(packed, CompressionMode.Decompress)).ReadToEnd();
        });
    }

    static async Task Processes()
    {
        await Show("process", async () =>
        {
            using var child = Process.Start(new ProcessStartInfo("sh", ["-c", "cat; echo $WORD; exit 3"])
            { RedirectStandardInput = true, RedirectStandardOutput = true, Environment = { ["WORD"] = "é" } });
            child.StandardInput.Write("in ");
            child.StandardInput.Close();
            await child.WaitForExitAsync();
            return (object)$"{child.StandardOutput.ReadToEnd().Trim()} {child.ExitCode}";
        });
        await Show("no program", () => Process.Start(new ProcessStartInfo("/absent") { WorkingDirectory = "/" }));
        await Show("signal", async () =>
        {
            var received = new TaskCompletionSource<PosixSignal>();
            using var handler = PosixSignalRegistration.Create(PosixSignal.SIGTERM, context => { context.Cancel = true; received.SetResult(context.Signal); });
            Process.Start("sh", ["-c", $"kill {Environment.ProcessId}"]).WaitForExit();
            return (object)await received.Task;
        });
        await Show("pipe", async () =>
        {
            string path = Path.GetFullPath("pipe");
            using var server = new NamedPipeServerStream(path);
            using var client = new NamedPipeClientStream(path);
            await Task.WhenAll(server.WaitForConnectionAsync(), client.ConnectAsync());
            client.WriteByte(7);
            return (object)server.ReadByte();
        });
        await Show("console", () => $"{Console.IsOutputRedirected} {Console.OutputEncoding.WebName} {Console.ReadLine() is null} {Console.ForegroundColor}");
    }

    static async Task Network()
    {
        await Show("udp", async () =>
        {
            using UdpClient receiver = new(new IPEndPoint(IPAddress.Loopback, 0)), sender = new(new IPEndPoint(IPAddress.Loopback, 0));
            await sender.SendAsync("ping"u8.ToArray(), (IPEndPoint)receiver.Client.LocalEndPoint);
            return (object)Encoding.UTF8.GetString((await receiver.ReceiveAsync()).Buffer);
        });
        await Show("https", async () =>
        {
            using var key = ECDsa.Create();
            using X509Certificate2 certificate = new CertificateRequest("CN=localhost", key, HashAlgorithmName.SHA256)
                .CreateSelfSigned(DateTimeOffset.Now.AddDays(-1), DateTimeOffset.Now.AddDays(1));
            using var listener = new TcpListener(IPAddress.Loopback, 0);
            listener.Start();
            using var client = new HttpClient(new HttpClientHandler
            {
                UseProxy = false,
                AutomaticDecompression = DecompressionMethods.GZip,
                ServerCertificateCustomValidationCallback = (_, offered, _, _) => offered.Thumbprint == certificate.Thumbprint,
            });
            Task<string> answer = client.GetStringAsync($"https://{listener.LocalEndpoint}/é");
            using var tls = new SslStream((await listener.AcceptTcpClientAsync()).GetStream());
            await tls.AuthenticateAsServerAsync(certificate);
            string request = await new StreamReader(tls).ReadLineAsync();
            var body = new MemoryStream();
            using (var gzip = new GZipStream(body, CompressionLevel.Fastest, true)) gzip.Write("secret"u8);
            await tls.WriteAsync(Encoding.ASCII.GetBytes($"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: {body.Length}\r\n\r\n"));
            await tls.WriteAsync(body.ToArray());
            return (object)$"{request} {await answer}";
        });
        await Show("cryptography", () =>
        {
            using var rsa = RSA.Create(2048);
            using var aes = Aes.Create();
            byte[] data = SHA256.HashData("data"u8), signature = rsa.SignData(data, HashAlgorithmName.SHA256, RSASignaturePadding.Pss);
            return $"{Convert.ToHexString(aes.DecryptCbc(aes.EncryptCbc(data, aes.IV), aes.IV), 0, 4)} {rsa.VerifyData(data, signature, HashAlgorithmName.SHA256, RSASignaturePadding.Pss)}";
        });
    }

    static async Task Cultures()
    {
        await Show("cultures", () => $"{1234.5.ToString("N1", new CultureInfo("de-DE"))} {"I".ToLower(new CultureInfo("tr-TR"))} " +
            $"{string.Compare("ä", "z", new CultureInfo("sv-SE"), CompareOptions.None)} {"e\u0301".Normalize().Length} {new IdnMapping().GetAscii("bücher.example")}");
        await Show("time zone", () => TimeZoneInfo.ConvertTimeBySystemTimeZoneId(new DateTimeOffset(2020, 7, 1, 0, 0, 0, default), "Europe/Paris").ToString("O"));
    }

    static T OnThread<T>(Func<T> run)
    {
        T result = default;
        var thread = new Thread(() => result = run());
        thread.Start();
        thread.Join();
        return result;
    }

    static async Task Mutexes()
    {
        string name = "cilc-test-" + Guid.NewGuid();
        await Show("mutex", () =>
        {
            using Mutex first = new(true, name, out bool isNew), second = new(true, @"Local\" + name, out bool isNewAgain), global = new(false, @"Global\" + name, out bool isOther);
            string held = $"{isNew} {isNewAgain} {isOther} {OnThread(() => second.WaitOne(10))} {second.WaitOne(0)}";
            first.ReleaseMutex();
            first.ReleaseMutex();
            OnThread(second.WaitOne);
            try { first.WaitOne(); }
            catch (AbandonedMutexException) { held += " abandoned"; }
            first.ReleaseMutex();
            return held;
        });
        await Show("closed", () => Mutex.TryOpenExisting(name, out _));
        await Show("not owned", () => { using var mutex = new Mutex(false, name, new NamedWaitHandleOptions()); mutex.ReleaseMutex(); return null; });
        await Show("with others", () => { using var mutex = new Mutex(false, name); return WaitHandle.WaitAny([mutex, new ManualResetEvent(true)]); });
        await Show("bad name", () => new Mutex(false, "a/b"));
        await Show("long name", () => new Mutex(false, new string('n', 300)));
    }

    [MethodImpl(MethodImplOptions.NoInlining)] static unsafe int ElementOf(int* items, int index) => items[index];
    [MethodImpl(MethodImplOptions.NoInlining)] static unsafe int ElementOfNull() => ElementOf(null, 3);
    [MethodImpl(MethodImplOptions.NoInlining)] static int After(ref int item) => Unsafe.Add(ref item, 2);

    static async Task Runtime()
    {
        object[] objects = [new Greeter(), new Chameleon(), "text"];
        await Show("is", () => string.Join(" ", objects.Select(item => $"{item is IGreeter}/{item is IMarker}")));
        await Show("calls", () => string.Join("; ", objects.OfType<IGreeter>().Select(greeter => greeter.Greet("Ann"))));
        await Show("generic", () => new Func<int>(((IBox<int>)objects[1]).Get)());
        await Show("stored", () => new System.Collections.Generic.List<IGreeter> { (IGreeter)objects[1] }[0].Greet("Bo"));
        await Show("denied", () => (IMarker)objects[1]);
        await Show("null pointer", () => ElementOfNull());
        await Show("null ref", () => After(ref Unsafe.NullRef<int>()));
    }

    static async Task Main()
    {
        await Files();
        await Processes();
        await Network();
        await Cultures();
        await Mutexes();
        await Runtime();
    }
}
