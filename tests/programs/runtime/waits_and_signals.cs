// test: optimised
// test: environment CILC_GC_STRESS=1
// Locks, wait handles, interrupts, timers, POSIX signals, and threads that native code makes or holds up.
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

static unsafe class Program
{
    const int Interrupt = 2, Terminate = 15, User1 = 10, Patience = 60_000;

    [DllImport("libc")] static extern int kill(int process, int signal);
    [DllImport("libc")] static extern int pipe(int* ends);
    [DllImport("libc")] static extern nint read(int file, byte* buffer, nint size);
    [DllImport("libc")] static extern nint write(int file, byte* buffer, nint size);
    [DllImport("libc")] static extern int pthread_join(nint thread, nint* result);
    [DllImport("libc")]
    static extern int pthread_create(nint* thread, void* attributes, delegate* unmanaged<nint, nint> entry, nint data);
    [DllImport("libc")]
    static extern void qsort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> compare);

    [ThreadStatic] static string t_name;
    static readonly ConcurrentBag<Thread> s_nativeThreads = [];

    static void Show(string what, params object[] values) => Console.WriteLine($"{what}: {string.Join(' ', values)}");

    static string Thrown(Action action)
    {
        try { action(); return "nothing"; }
        catch (Exception exception) { return exception.GetType().Name; }
    }

    static Thread Start(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        return thread;
    }

    static T Elsewhere<T>(Func<T> work)
    {
        T result = default;
        Start(() => result = work()).Join();
        return result;
    }

    static int CountUnder(Action enter, Action exit)
    {
        int[] counter = [0];
        void Count()
        {
            for (int i = 0; i < 5000; i++)
            {
                enter();
                counter = [counter[0] + 1];
                exit();
            }
        }
        foreach (Thread thread in new[] { Start(Count), Start(Count), Start(Count) }) thread.Join();
        return counter[0];
    }

    static void Locks()
    {
        var gate = new Lock();
        Show("Lock", CountUnder(gate.Enter, gate.Exit), Thrown(gate.Exit));
        lock (gate)
            lock (gate)
                Show("Lock held", gate.IsHeldByCurrentThread, Elsewhere(() => gate.TryEnter(10)));

        foreach (object target in new object[] { new(), "a literal", typeof(Program), Array.Empty<int>() })
            Show("monitor", CountUnder(() => Monitor.Enter(target), () => Monitor.Exit(target)));

        var readers = new ReaderWriterLockSlim();
        Show("writers", CountUnder(readers.EnterWriteLock, readers.ExitWriteLock));
    }

    static void WaitHandles()
    {
        using var mutex = new Mutex();
        Show("mutex", CountUnder(() => mutex.WaitOne(), mutex.ReleaseMutex), Thrown(mutex.ReleaseMutex));
        Show("abandoned", Elsewhere(mutex.WaitOne), Thrown(() => mutex.WaitOne()), Elsewhere(() => mutex.WaitOne(5)));
        mutex.ReleaseMutex();

        using var semaphore = new Semaphore(1, 2);
        using AutoResetEvent first = new(false), second = new(true);
        Show("semaphore", semaphore.Release(), Thrown(() => semaphore.Release()));
        Show("several", WaitHandle.WaitAll([first, second], 5), WaitHandle.WaitAny([first, second]),
            WaitHandle.WaitAny([first, second], 5), WaitHandle.SignalAndWait(first, first));

        ThreadPool.RegisterWaitForSingleObject(first, (_, _) => second.Set(), null, Timeout.Infinite, true);
        first.Set();
        Show("registered wait", second.WaitOne(Patience));
    }

    static void Interrupts()
    {
        object held = new(), free = new();
        var heldLock = new Lock();
        Thread main = Thread.CurrentThread;
        (string, Action)[] waits =
        [
            ("sleep", () => Thread.Sleep(Timeout.Infinite)),
            ("join", main.Join),
            ("enter", () => Monitor.Enter(held)),
            ("Lock", heldLock.Enter),
            ("wait", () => { lock (free) Monitor.Wait(free); }),
            ("event", () => new ManualResetEvent(false).WaitOne()),
            ("slim", () => new SemaphoreSlim(0).Wait()),
        ];
        lock (held)
            lock (heldLock)
                foreach (var (name, wait) in waits)
                {
                    Thread thread = Start(() => Show($"interrupted {name}", Thrown(wait), Thrown(() => Thread.Sleep(1))));
                    while ((thread.ThreadState & ThreadState.WaitSleepJoin) == 0) Thread.Sleep(1);
                    thread.Interrupt();
                    thread.Join();
                }
        main.Interrupt();
        Show("pending interrupt", Thrown(() => Thread.Sleep(Patience)));
    }

    static void Timers()
    {
        var ticks = new SemaphoreSlim(0);
        using (new Timer(_ => ticks.Release(), null, 0, 5))
            Show("timer", ticks.Wait(Patience), ticks.Wait(Patience), ticks.Wait(Patience));
        using var periodic = new PeriodicTimer(TimeSpan.FromMilliseconds(5));
        Show("periodic", periodic.WaitForNextTickAsync().AsTask().Result);
        using var source = new CancellationTokenSource(20);
        Show("timeout", Thrown(() => Task.Delay(Patience, source.Token).GetAwaiter().GetResult()));
    }

    static void Signals()
    {
        var seen = new BlockingCollection<string>();
        void Handle(PosixSignalContext context)
        {
            context.Cancel = true;
            seen.Add(context.Signal.ToString());
        }
        using var terminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Handle);
        using var user = PosixSignalRegistration.Create((PosixSignal)User1, Handle);
        Console.CancelKeyPress += (_, press) =>
        {
            press.Cancel = true;
            seen.Add(press.SpecialKey.ToString());
        };
        foreach (int signal in new[] { Terminate, User1, Interrupt })
        {
            kill(Environment.ProcessId, signal);
            Show("signal", seen.TryTake(out string name, Patience) ? name : "lost");
        }
    }

    [UnmanagedCallersOnly]
    static int Compare(int* left, int* right)
    {
        GC.Collect(0);
        return *left - *right;
    }

    [UnmanagedCallersOnly]
    static nint RunNativeThread(nint number)
    {
        s_nativeThreads.Add(Thread.CurrentThread);
        t_name = $"thread {number}";
        int[] items = [5, 3, (int)number, 9, 7];
        fixed (int* first = items) qsort(first, items.Length, sizeof(int), &Compare);
        bool sound = t_name == $"thread {number}" && Thread.CurrentThread.IsBackground
            && Thrown(() => items[9]++) == nameof(IndexOutOfRangeException);
        return sound ? items[0] * 10 + items[4] : -1;
    }

    static void NativeThreads()
    {
        nint* threads = stackalloc nint[4];
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], null, &RunNativeThread, i);
        for (int i = 0; i < 4; i++)
        {
            nint result;
            Show("native thread", pthread_join(threads[i], &result), result);
        }
        foreach (Thread thread in s_nativeThreads) Show("ended", thread.Join(Patience), thread.IsAlive);
    }

    static void BlockedInNativeCode()
    {
        int* ends = stackalloc int[2];
        pipe(ends);
        var ready = new ManualResetEventSlim();
        Thread reader = Start(() =>
        {
            byte[] buffer = new byte[1];
            string young = new('r', 3);
            ready.Set();
            fixed (byte* data = buffer) Show("read", read(ends[0], data, 1), buffer[0], young);
        });
        ready.Wait();
        for (int i = 0; i < 20; i++)
        {
            GC.Collect();
            Thread.Sleep(1);
        }
        byte answer = 42;
        write(ends[1], &answer, 1);
        reader.Join();
    }

    static void Main()
    {
        Locks();
        WaitHandles();
        Interrupts();
        Timers();
        Signals();
        NativeThreads();
        BlockedInNativeCode();
    }
}
