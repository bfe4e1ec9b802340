// From its second call on, a getter or setter may take a shorter way. Each result must equal the first.
using System;
using System.Collections.Generic;
using System.Reflection;

record struct Money(long Cents, string Currency);
record struct Mixed(byte Small, short Middle, int Large);
record struct Point(int X, double Y);
struct Empty;

class Order
{
    public Money Total => new(-250, "EUR" + Note);
    public Mixed Parts => new(200, -3, -70_000);
    public Point Place => new(1, 2.5);
    public Empty Nothing => default;
    public decimal Rate => -12345678901234567890.125m;
    public DateTime Placed => new(2020, 2, 3, 4, 5, 6, DateTimeKind.Utc);
    public Guid Id => new("00112233-4455-6677-8899-aabbccddeeff");
    public int? Count => 7;
    public long? Missing => null;
    public virtual KeyValuePair<string, bool> Flag => new("base", true);
    public virtual string Note { get; set; }
}

sealed class RushOrder : Order
{
    public override KeyValuePair<string, bool> Flag => new("rush", false);
    public override string Note { get => base.Note; set => base.Note = value + "!"; }
}

static class Program
{
    static void Main()
    {
        Order[] orders = [new Order(), new RushOrder()];
        for (int round = 0; round < 4; round++)
        {
            Order order = orders[round % 2];
            typeof(Order).GetProperty("Note").SetValue(order, $"note {round}");
            foreach (PropertyInfo property in typeof(Order).GetProperties())
                Console.Write(FormattableString.Invariant($"{property.Name}={property.GetValue(order)}; "));
            Console.WriteLine();
        }
    }
}
