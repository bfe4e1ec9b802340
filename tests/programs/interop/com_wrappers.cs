// ComWrappers against com_wrappers.c, by hand and through the source generator; and TypeMapping.
#pragma warning disable SYSLIB1092
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.InteropServices.Marshalling;
using System.Threading;

[assembly: TypeMap<Counter>("counter", typeof(Counter))]
[assembly: TypeMap<Counter>("", typeof(List<int[]>), typeof(string))]
[assembly: TypeMap<int>("twice", typeof(int)), TypeMap<int>("twice", typeof(long))]
[assembly: TypeMap<long>(null, typeof(int))]
[assembly: TypeMapAssemblyTarget<Counter>("app"), TypeMapAssemblyTarget<short>("Absent")]
[assembly: TypeMapAssociation<Counter>(typeof(Dictionary<string, Counter[,]>.KeyCollection), typeof(int))]
[assembly: TypeMapAssociation<Counter>(typeof(List<>), typeof(Counter)), TypeMapAssociation<Counter>(typeof(int*), typeof(nint))]

[GeneratedComInterface, Guid("11111111-0000-0000-0000-000000000000")]
partial interface ICounter
{
    int Add(int amount);
}

[GeneratedComInterface(StringMarshalling = StringMarshalling.Utf8), Guid("22222222-0000-0000-0000-000000000000")]
partial interface INamedCounter : ICounter
{
    string Describe(string prefix, ICounter other);
}

[GeneratedComClass]
partial class Counter : INamedCounter
{
    int total;
    public int Add(int amount) => amount < 0 ? throw new InvalidOperationException() : total += amount;
    public string Describe(string prefix, ICounter other) => $"{prefix} {total} {other.Add(0)}";
}

class Choosy : Counter, ICustomQueryInterface
{
    public Func<CustomQueryInterfaceResult> Answer;

    public CustomQueryInterfaceResult GetInterface(ref Guid id, out nint result)
    {
        result = 0;
        CustomQueryInterfaceResult answer = Answer();
        if (answer == CustomQueryInterfaceResult.Handled) result = 1234;
        return answer;
    }
}

class Proxy(nint unknown)
{
    ~Proxy() => Marshal.Release(unknown);
}

unsafe class ByHand : ComWrappers
{
    static readonly ComInterfaceEntry* entry = (ComInterfaceEntry*)NativeMemory.Alloc((nuint)sizeof(ComInterfaceEntry));

    static ByHand()
    {
        var table = (nint*)RuntimeHelpers.AllocateTypeAssociatedMemory(typeof(ByHand), 4 * sizeof(nint));
        GetIUnknownImpl(out table[0], out table[1], out table[2]);
        table[3] = (nint)(delegate* unmanaged<ComInterfaceDispatch*, int, int*, int>)&Add;
        *entry = new() { IID = typeof(ICounter).GUID, Vtable = (nint)table };
    }

    [UnmanagedCallersOnly]
    static int Add(ComInterfaceDispatch* self, int amount, int* total)
    {
        *total = ComInterfaceDispatch.GetInstance<Counter>(self).Add(amount);
        return 0;
    }

    protected override ComInterfaceEntry* ComputeVtables(object value, CreateComInterfaceFlags flags, out int count)
    {
        count = 1;
        return entry;
    }

    protected override object CreateObject(nint unknown, CreateObjectFlags flags)
    {
        Marshal.AddRef(unknown);
        return new Proxy(unknown);
    }

    protected override void ReleaseObjects(IEnumerable objects) => throw new NotSupportedException();
}

static unsafe partial class Program
{
    const string Library = "com_wrappers";
    static readonly Guid counterId = typeof(ICounter).GUID, trackerTargetId = new("64bd43f8-bfee-4ec4-b7eb-2935158dae21");
    static readonly ByHand wrappers = new();

    [DllImport(Library)] static extern nint new_counter();
    [DllImport(Library)] static extern int live_counters();
    [DllImport(Library)] static extern int add_to(nint counter, int amount);
    [DllImport(Library)] static extern void release_on_new_thread(nint counter);
    [LibraryImport(Library, EntryPoint = "new_counter")] private static partial ICounter NewCounter();
    [LibraryImport(Library, EntryPoint = "add_to")] private static partial int AddTo(ICounter counter, int amount);

    // Each step has a thread of its own, so that it leaves nothing on a stack.
    static void Show(string name, Func<object> step)
    {
        var thread = new Thread(() =>
        {
            try { Console.WriteLine($"{name}: {step()}"); }
            catch (Exception exception) { Console.WriteLine($"{name}: {exception.GetType().Name} {exception.HResult:x}"); }
        });
        thread.Start();
        thread.Join();
        foreach (int generation in (int[])[0, 2, 2, 2])
        {
            GC.Collect(generation);
            GC.WaitForPendingFinalizers();
        }
    }

    static uint Call(nint self, int slot) => ((delegate* unmanaged<nint, uint>)(*(nint**)self)[slot])(self);

    static void Exposed()
    {
        nint unknown = 0, counter = 0, target = 0;
        WeakReference weak = null;
        Show("same pointer", () =>
        {
            var value = new Counter();
            weak = new(value);
            unknown = wrappers.GetOrCreateComInterfaceForObject(value, CreateComInterfaceFlags.TrackerSupport);
            return $"{unknown == wrappers.GetOrCreateComInterfaceForObject(value, 0)} {Marshal.Release(unknown)}";
        });
        Show("query", () => $"{Marshal.QueryInterface(unknown, counterId, out counter)} {Marshal.QueryInterface(unknown, Guid.AllBitsSet, out nint none):x} {none}");
        Show("held by its count", () => $"{add_to(counter, 3)} {Marshal.AddRef(counter)} {Marshal.Release(counter)} {Marshal.Release(counter)}");
        Show("unwrapped", () => $"{ComWrappers.TryGetObject(counter, out object value)} {value == weak.Target} {wrappers.GetOrCreateObjectForComInstance(counter, CreateObjectFlags.Unwrap)}");
        Show("tracked", () => $"{Marshal.QueryInterface(unknown, trackerTargetId, out target)} {Call(target, 3)} {Marshal.Release(target)} {Marshal.Release(unknown)}");
        Show("held by a tracker", () => $"{weak.IsAlive} {Marshal.AddRef(unknown)} {Call(target, 4)}");
        Show("counted again", () => { int total = add_to(counter, 4); release_on_new_thread(counter); return total; });
        Show("released", () => weak.IsAlive);

        var choosy = new Choosy();
        unknown = wrappers.GetOrCreateComInterfaceForObject(choosy, 0);
        foreach (CustomQueryInterfaceResult answer in Enum.GetValues<CustomQueryInterfaceResult>())
        {
            choosy.Answer = () => answer;
            Show($"custom {answer}", () => $"{Marshal.QueryInterface(unknown, counterId, out nint result):x} {Math.Min(result, 9999)}");
        }
        choosy.Answer = () => throw new FormatException();
        Show("custom throws", () => $"{Marshal.QueryInterface(unknown, counterId, out counter):x} {add_to(counter, 1)}");
    }

    static void Imported()
    {
        nint native = new_counter();
        object proxy = null;
        Show("proxy", () => proxy = wrappers.GetOrCreateObjectForComInstance(native, 0));
        Show("cached", () => $"{proxy == wrappers.GetOrCreateObjectForComInstance(native, 0)} {proxy == wrappers.GetOrCreateObjectForComInstance(native, CreateObjectFlags.UniqueInstance)}");
        Show("instance", () => $"{ComWrappers.TryGetComInstance(proxy, out nint unknown)} {unknown == native} {Marshal.Release(unknown)} {ComWrappers.TryGetObject(native, out _)}");
        Show("weak", () => $"{new WeakReference<object>(proxy).TryGetTarget(out _)} {Marshal.Release(native)}");
        Show("dropped", () => { proxy = null; return live_counters(); });
        Show("freed", () => live_counters());
    }

    static void Generated()
    {
        Show("native", () => { ICounter counter = NewCounter(); return $"{counter.Add(2)} {AddTo(counter, 3)} {counter is INamedCounter} {counter}"; });
        Show("stored", () =>
        {
            List<ICounter> counters = [new Counter(), NewCounter()];
            var copies = new ICounter[2];
            Array.Copy(new object[] { NewCounter() }, copies, 1);
            copies.SetValue(counters[1], 1);
            return $"{counters[1].Add(1)} {copies[0].Add(5)} {copies[1].Add(1)}";
        });
        Show("not stored", () => ((object[])new INamedCounter[1])[0] = NewCounter());
        Show("reflected", () =>
        {
            ICounter counter = NewCounter();
            var add = typeof(ICounter).GetMethod("Add");
            return $"{typeof(INamedCounter).IsInstanceOfType(counter)} {add.Invoke(counter, [2])} {add.Invoke(new Counter(), [3])}";
        });
        Show("native fails", () => NewCounter().Add(-1));
        Show("managed", () => $"{AddTo(new Counter(), 5)} {AddTo(new Counter(), -1):x}");
        Show("both ways", () =>
        {
            var strategy = new StrategyBasedComWrappers();
            nint unknown = strategy.GetOrCreateComInterfaceForObject(new Counter(), 0);
            var named = (INamedCounter)strategy.GetOrCreateObjectForComInstance(unknown, CreateObjectFlags.UniqueInstance);
            return $"{named.Add(6)} {((ICounter)named).Add(1)} {named.Describe("é", NewCounter())} {named is Counter}";
        });
        Show("freed", () => live_counters());
    }

    static void Maps()
    {
        var external = TypeMapping.GetOrCreateExternalTypeMapping<Counter>();
        foreach (string key in (string[])["counter", "", "twice"]) Show($"external '{key}'", () => external[key]);
        var proxies = TypeMapping.GetOrCreateProxyTypeMapping<Counter>();
        Type[] sources = [typeof(Dictionary<string, Counter[,]>.KeyCollection), typeof(List<>), typeof(int*), typeof(List<int>), typeof(List<>).GetGenericArguments()[0]];
        foreach (Type source in sources) Show("proxy of " + source.Name, () => proxies[source]);
        Show("no entries", () => TypeMapping.GetOrCreateProxyTypeMapping<int>().TryGetValue(typeof(int), out _));
        Show("duplicate", TypeMapping.GetOrCreateExternalTypeMapping<int>);
        Show("null", TypeMapping.GetOrCreateExternalTypeMapping<long>);
        Show("no assembly", TypeMapping.GetOrCreateExternalTypeMapping<short>);
    }

    static void Main()
    {
        Exposed();
        Imported();
        Generated();
        Maps();
    }
}
