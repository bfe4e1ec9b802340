// What the common operations of reflection cost, in nanoseconds. It runs on dotnet and NativeAOT too.
using System;
using System.Diagnostics;
using System.Reflection;

[AttributeUsage(AttributeTargets.All)]
sealed class ColumnAttribute(string name, int order) : Attribute
{
    public string Name => name;
    public int Order => order;
    public bool Required { get; set; }
}

record struct Money(long Cents, string Currency);

[Column("orders", 0)]
class Order
{
    public int Quantity = 3;
    public string Note = "fragile";
    public Order() { }
    public Order(int quantity) => Quantity = quantity;
    [Column("id", 1, Required = true)] public long Id { get; set; } = 42;
    public string Customer { get; set; } = "Ada";
    public Money Total { get; set; } = new(1250, "EUR");
    public virtual double Price(int count, double each) => count * each + Quantity;
    public static string Pick(string first, string second) => first.Length > second.Length ? first : second;
}

static class Program
{
    const int Rounds = 10, Batch = 1000;
    static readonly TimeSpan Round = TimeSpan.FromMilliseconds(50);
    static object s_result;

    // The best of several rounds, which also gives a JIT time to optimise.
    static void Measure(string name, Func<object> operation)
    {
        double best = double.MaxValue;
        for (int round = 0; round < Rounds; round++)
        {
            long count = 0;
            var watch = Stopwatch.StartNew();
            for (; watch.Elapsed < Round; count += Batch)
            {
                for (int i = 0; i < Batch; i++) s_result = operation();
            }
            best = Math.Min(best, watch.Elapsed.TotalNanoseconds / count);
        }
        Console.WriteLine($"{name,-34}{best,8:F1}");
    }

    static void Main()
    {
        var order = new Order();
        MethodInfo price = typeof(Order).GetMethod("Price"), pick = typeof(Order).GetMethod("Pick");
        PropertyInfo id = typeof(Order).GetProperty("Id"), customer = typeof(Order).GetProperty("Customer"), total = typeof(Order).GetProperty("Total");
        FieldInfo quantity = typeof(Order).GetField("Quantity"), note = typeof(Order).GetField("Note");
        ConstructorInfo constructor = typeof(Order).GetConstructor([typeof(int)]);
        object[] numbers = [2, 1.5], words = ["one", "three"], one = [1];
        Type type = order.GetType();

        Measure("Invoke, static", () => pick.Invoke(null, words));
        Measure("Invoke, virtual with numbers", () => price.Invoke(order, numbers));
        Measure("Invoke, constructor", () => constructor.Invoke(one));
        Measure("PropertyInfo.GetValue", () => id.GetValue(order));
        Measure("PropertyInfo.GetValue, struct", () => total.GetValue(order));
        Measure("PropertyInfo.SetValue", () => { customer.SetValue(order, "Grace"); return null; });
        Measure("FieldInfo.GetValue", () => quantity.GetValue(order));
        Measure("FieldInfo.SetValue", () => { note.SetValue(order, "heavy"); return null; });
        Measure("Activator.CreateInstance", () => Activator.CreateInstance(type));
        Measure("GetProperties", () => type.GetProperties());
        Measure("GetCustomAttributes, type", () => type.GetCustomAttributes(inherit: true));
        Measure("GetCustomAttributes, property", () => id.GetCustomAttributes(typeof(ColumnAttribute), inherit: false));
    }
}
