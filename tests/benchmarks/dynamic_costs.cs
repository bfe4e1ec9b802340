// Times what rests on run-time generics and emitted code. Prints nanoseconds for each operation, after a second of warm-up.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Text.Json;
using System.Text.RegularExpressions;

public enum Status { Open, Paid, Shipped }

public sealed record Line(string Product, int Quantity, decimal Price);

public sealed class Order
{
    public int Id { get; set; }
    public string Customer { get; set; }
    public DateTime Placed { get; set; }
    public Status Status { get; set; }
    public double Weight { get; set; }
    public List<Line> Lines { get; set; }
}

public interface IPricing
{
    int Discount(int quantity);
}

public class Flat : DispatchProxy
{
    protected override object Invoke(MethodInfo method, object[] arguments) => (int)arguments[0] / 10;
}

internal static class Program
{
    private const int Rounds = 5, Batch = 100;
    private static long s_sink;

    private static double Round(Func<long> run, TimeSpan length)
    {
        long start = Stopwatch.GetTimestamp(), count = 0;
        for (; Stopwatch.GetElapsedTime(start) < length; count += Batch)
            for (int i = 0; i < Batch; i++) s_sink += run();
        return Stopwatch.GetElapsedTime(start).TotalNanoseconds / count;
    }

    private static void Measure(string name, Func<long> run)
    {
        Round(run, TimeSpan.FromSeconds(1));
        double best = Enumerable.Range(0, Rounds).Min(_ => Round(run, TimeSpan.FromMilliseconds(60)));
        Console.WriteLine($"{name,-32} {best,10:F1}");
    }

    private static void Main()
    {
        var order = new Order
        {
            Id = 7, Customer = "Harbour Supplies", Placed = new DateTime(2024, 5, 1), Status = Status.Paid, Weight = 12.5,
            Lines = [.. Enumerable.Range(1, 5).Select(i => new Line($"part {i}", i, 2.5m * i))],
        };
        byte[] json = JsonSerializer.SerializeToUtf8Bytes(order);
        Measure("JSON, write", () => JsonSerializer.SerializeToUtf8Bytes(order).Length);
        Measure("JSON, read", () => JsonSerializer.Deserialize<Order>(json).Id);

        Expression<Func<Order, bool>> filter = each => each.Weight > 10 && each.Customer.Length < 20 && each.Lines[0].Quantity == 1;
        Func<Order, bool> compiled = filter.Compile();
        Measure("compiled expression, call", () => compiled(order) ? 1 : 0);
        Measure("expression, compile and call", () => filter.Compile()(order) ? 1 : 0);

        dynamic late = order;
        Measure("dynamic, property and sum", () => (int)(late.Id + late.Lines.Count));

        IPricing proxy = DispatchProxy.Create<IPricing, Flat>();
        Measure("DispatchProxy, call", () => proxy.Discount(250));

        const string Entry = @"(\d+\.){3}\d+ - (?<user>\w+) \[[^\]]+\] ""(GET|POST) (?<path>\S+)"" (?<status>[45]\d\d)";
        string log = string.Join('\n', Enumerable.Range(0, 10).Select(i => $"10.0.{i}.7 - user{i} [1/May/2024] \"GET /orders/{i}\" {200 + 34 * i}"));
        Regex interpreted = new(Entry), emitted = new(Entry, RegexOptions.Compiled);
        Measure("regular expression", () => interpreted.Count(log));
        Measure("regular expression, compiled", () => emitted.Count(log));

        Type element = Type.GetType(string.Concat("System.", "UInt16"));
        Measure("MakeGenericType and new", () => ((IList)Activator.CreateInstance(typeof(List<>).MakeGenericType(element))).Count);
        var sum = typeof(Program).GetMethod(nameof(CountDefaults), BindingFlags.NonPublic | BindingFlags.Static)
            .MakeGenericMethod(element).CreateDelegate<Func<Array, long>>();
        Array items = Array.CreateInstance(element, 1000);
        Measure("run-time instantiation, loop", () => sum(items));
    }

    private static long CountDefaults<T>(Array items)
    {
        long count = 0;
        foreach (T item in (T[])items)
            if (EqualityComparer<T>.Default.Equals(item, default)) count++;
        return count;
    }
}
