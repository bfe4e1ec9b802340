// Listeners hear events, measurements and activities with no setting.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Diagnostics.Metrics;
using System.Diagnostics.Tracing;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

[EventSource(Name = "Shop-Orders")]
sealed class Orders : EventSource
{
    public static readonly Orders Log = new();

    public static class Keywords { public const EventKeywords Money = (EventKeywords)2; }

    [Event(1, Message = "{0} times {1}")] public void Placed(string item, int count) => WriteEvent(1, item, count);
    [Event(2, Level = EventLevel.Verbose)] public void Browsed() => WriteEvent(2);
    [Event(3, Keywords = Keywords.Money)] public void Paid(double amount, DayOfWeek day, bool cash) => WriteEvent(3, amount, day, cash);
    [Event(4)] public void PackStart() => WriteEvent(4);
    [Event(5)] public void PackStop() => WriteEvent(5);

    protected override void OnEventCommand(EventCommandEventArgs command) => Console.WriteLine("command " + command.Command);
}

sealed class Listener : EventListener;

// Takes a request, and gives an empty answer.
sealed class Server : MemoryStream
{
    public readonly StringBuilder Request = new();

    public Server() : base("HTTP/1.1 204 No Content\r\n\r\n"u8.ToArray()) { }

    public override ValueTask WriteAsync(ReadOnlyMemory<byte> bytes, CancellationToken token)
    {
        Request.Append(Encoding.ASCII.GetString(bytes.Span));
        return default;
    }
}

static class Program
{
    static string Text(object value) => value is IDictionary<string, object> fields
        ? "{" + string.Join(", ", fields.Select(field => $"{field.Key}={Text(field.Value)}")) + "}"
        : value is Array items ? string.Join("+", items.Cast<object>()) : $"{value}";

    static void Events()
    {
        Console.WriteLine($"{Orders.Log.Name} {Orders.Log.Guid} {Orders.Log.IsEnabled()} {Orders.Log.ConstructionException}");
        using var described = new EventSource("Described");
        using (var listener = new Listener())
        {
            listener.EventWritten += (_, written) => Console.WriteLine(
                $"{written.EventName} {written.Opcode} {written.Message} {string.Join(",", written.PayloadNames.Zip(written.Payload.Select(Text)))}");
            listener.EnableEvents(Orders.Log, EventLevel.Informational, Orders.Keywords.Money);
            listener.EnableEvents(described, EventLevel.LogAlways);
            Console.WriteLine($"{Orders.Log.IsEnabled(EventLevel.Verbose, 0)} {Orders.Log.IsEnabled(EventLevel.Error, Orders.Keywords.Money)}");
            Orders.Log.Placed("tea", 2);
            Orders.Log.Browsed();
            Orders.Log.Paid(2.5, DayOfWeek.Friday, true);
            described.Write("Shipped", new { To = new { City = "Oslo" }, Weights = new[] { 1, 2 }, Late = (int?)3 });
        }
        Orders.Log.Placed("unheard", 0);

        EventSource.SetCurrentThreadActivityId(Guid.AllBitsSet);
        EventSource.SetCurrentThreadActivityId(Guid.Empty, out Guid old);
        Console.WriteLine($"{old} {EventSource.CurrentThreadActivityId}");
    }

    // Every source is enabled, the runtime's too, while the thread pool works.
    static void FrameworkEvents()
    {
        ConcurrentDictionary<string, Guid> heard = [];
        using var counted = new ManualResetEventSlim();
        using var listener = new Listener();
        listener.EventWritten += (_, written) =>
        {
            heard[written.EventName] = written.ActivityId;
            if (written.Payload is [IDictionary<string, object> counter] && counter["Name"] is "exception-count") counted.Set();
        };
        listener.EventSourceCreated += (_, created) => listener.EnableEvents(created.EventSource, EventLevel.Verbose,
            EventKeywords.All, new Dictionary<string, string> { ["EventCounterIntervalSec"] = "0.05" });
        Task.Run(() => Task.Delay(1)).Wait();
        Orders.Log.PackStart();
        Orders.Log.PackStop();
        counted.Wait();
        Console.WriteLine($"{heard.ContainsKey("TaskScheduled")} {heard["PackStart"] != Guid.Empty} {heard["PackStart"] == heard["PackStop"]}");
        string[] known = ["Microsoft-Windows-DotNETRuntime", "System.Runtime", "System.Diagnostics.Metrics"];
        Console.WriteLine(known.Except(EventSource.GetSources().Select(source => source.Name)).Count());
    }

    static void Measurements()
    {
        using var meter = new Meter("Shop");
        Counter<int> sold = meter.CreateCounter<int>("sold");
        meter.CreateObservableGauge("stock", () => 7);
        using var listener = new MeterListener();
        listener.InstrumentPublished = (instrument, self) =>
        {
            if (instrument.Meter == meter || instrument.Name == "dotnet.exceptions") self.EnableMeasurementEvents(instrument);
        };
        listener.SetMeasurementEventCallback<int>((instrument, value, tags, _) => Console.WriteLine($"{instrument.Name} {value} {tags.Length}"));
        listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) => Console.WriteLine($"{instrument.Name} {value} {tags[0]}"));
        listener.Start();
        sold.Add(3, new KeyValuePair<string, object>("item", "tea"));
        listener.RecordObservableInstruments();
        try { throw new FormatException(); } catch (FormatException) { Console.WriteLine(sold.Enabled); }
    }

    static void Activities()
    {
        var server = new Server();
        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false, ConnectCallback = (_, _) => new(server) });
        using var listener = new ActivityListener
        {
            ShouldListenTo = source => source.Name == "System.Net.Http",
            Sample = (ref _) => ActivitySamplingResult.AllData,
            ActivityStopped = activity => Console.WriteLine($"{activity.OperationName} {activity.GetTagItem("http.response.status_code")}"),
        };
        ActivitySource.AddActivityListener(listener);
        using Activity order = new Activity("order").Start();
        client.GetAsync("http://shop.invalid/").Wait();
        Console.WriteLine(server.Request.ToString().Contains("traceparent: 00-" + order.TraceId));
    }

    static void Main()
    {
        AppContext.SetSwitch("System.Text.Encoding.EnableUnsafeUTF7Encoding", true);
        Console.WriteLine(Encoding.GetEncoding("utf-7").GetString("+AOk-"u8));
        Events();
        Measurements();
        Activities();
        FrameworkEvents();
    }
}
