// What the analysis could conclude from compiled code alone, and reflection then contradicts.
// test: optimised
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

internal static class Program
{
    private static void Main()
    {
        Statics();
        Parameters();
        Dispatch();
        NewTypes();
        Races();
        Signatures();
        Console.WriteLine($"depth {Deep<int>(40)}");
    }

    // Nothing that is compiled names these instantiations.
    private static Type Make(Type definition, params string[] arguments) =>
        definition.MakeGenericType(arguments.Select(name => Type.GetType(name, throwOnError: true)!).ToArray());

    private static void Statics()
    {
        typeof(Settings).GetField("NeverWritten")!.SetValue(null, true);
        Console.WriteLine($"written: {(Settings.NeverWritten ? "yes" : "no")}");
        Console.WriteLine($"same table: {ReferenceEquals(Settings.Table, typeof(Settings).GetField("Alias")!.GetValue(null))}");
        Console.WriteLine($"never read: {typeof(Settings).GetField("NeverRead")!.GetValue(null)}");

        typeof(Limits).GetField("Most")!.SetValue(Settings.Limits, 9);
        Console.WriteLine($"read-only field of a prebuilt object: {Most()}");

        Type holder = Make(typeof(Holder<>), "System.Guid");
        holder.GetMethod("Fill")!.Invoke(null, null);
        for (int i = 0; i < 3; i++) GC.Collect();
        Console.WriteLine($"kept alive: {holder.GetField("Text")!.GetValue(null)}, runs {holder.GetField("Runs")!.GetValue(null)}");
        FieldInfo perThread = holder.GetField("PerThread")!;
        var thread = new Thread(() => Console.WriteLine($"other thread: {perThread.GetValue(null) ?? "null"}"));
        thread.Start();
        thread.Join();
        Console.WriteLine($"this thread: {perThread.GetValue(null)}");
        Console.WriteLine($"same literal: {ReferenceEquals(holder.GetMethod("Literal")!.Invoke(null, null), "literal")}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Most() => Settings.Limits.Most;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string Choose(int which) => which == 1 ? "one" : "another";

    private static void Parameters()
    {
        MethodInfo choose = typeof(Program).GetMethod("Choose", BindingFlags.NonPublic | BindingFlags.Static)!;
        Console.WriteLine($"{Choose(1)} {choose.Invoke(null, [2])}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string Describe(object value) =>
        $"{(value as IShape)?.Name ?? "-"} {(value as Animal)?.Speak() ?? "-"} {(value as Animal)?.Echo(7) ?? "-"} " +
        $"{value is IEnumerable<object>} {value is IDisposable} {value}";

    private static void Dispatch()
    {
        Console.WriteLine(Describe(new Square()));
        Console.WriteLine(Describe(new Dog()));
        Console.WriteLine(Describe(Activator.CreateInstance(Make(typeof(Parrot<>), "System.Int16"))!));
        Console.WriteLine(Describe(Activator.CreateInstance(Make(typeof(Blob<>), "System.Decimal"))!));
        Console.WriteLine(Describe(Activator.CreateInstance(Make(typeof(Stack<>), "System.Version"))!));
        Console.WriteLine(Describe(Activator.CreateInstance(Type.GetType("System.IO." + nameof(StringReader))!, "text")!));

        // Every subtype of this one is compiled, so calls to it need no guard.
        foreach (string name in new[] { "Tap", "Valve" })
        {
            Console.WriteLine(Activator.CreateInstance(Type.GetType(name)!) is IPlumbing part ? part.Flow : -1);
        }

        // The compiled class lists no such interface.
        Type tagged = Make(typeof(ITagged<>), "System.DateOnly");
        Console.WriteLine($"{tagged.IsInstanceOfType(new Square())} {tagged.IsInstanceOfType(new Dog())} {tagged.GetMethod("Tag")!.Invoke(new Square(), null)}");
    }

    private static void NewTypes()
    {
        Type pair = Make(typeof(KeyValuePair<,>), "System.Byte", "System.String");
        Array pairs = Array.CreateInstance(pair, 100);
        for (int i = 0; i < pairs.Length; i++) pairs.SetValue(Activator.CreateInstance(pair, (byte)i, new string('x', i % 4)), i);
        for (int i = 0; i < 3; i++) GC.Collect();
        var list = (IList)Activator.CreateInstance(typeof(List<>).MakeGenericType(pair), pairs)!;
        Console.WriteLine($"{list.Count} {list[99]} {list.IndexOf(pairs.GetValue(6))} {pairs.GetType() == pair.MakeArrayType()}");
        Console.WriteLine(Make(typeof(List<>), "System.Int32") == typeof(List<int>));

        Abandon(Make(typeof(Mortal<>), "System.Char"));
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine($"finalized: {Settings.Finalized > 0}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Abandon(Type type)
    {
        for (int i = 0; i < 100; i++) Activator.CreateInstance(type);
    }

    // Each thread makes the same types, and is the first to call some of their methods.
    private static void Races()
    {
        var names = new string[4];
        Thread[] threads = [.. names.Select((_, index) => new Thread(() =>
        {
            Type type = typeof(uint);
            for (int depth = 0; depth < 30; depth++)
            {
                type = (depth % 2 == 0 ? typeof(Blob<>) : typeof(Parrot<>)).MakeGenericType(type);
                names[index] += Describe(Activator.CreateInstance(type)!);
            }
        }))];
        foreach (Thread thread in threads) thread.Start();
        foreach (Thread thread in threads) thread.Join();
        Console.WriteLine($"threads agree: {names.Distinct().Count() == 1}, {names[0].Length}");
    }

    private static void Signatures()
    {
        object? Call(string name, params object?[] arguments) => typeof(Shapes).GetMethod(name)!.Invoke(null, arguments);
        Console.WriteLine(Call("Many", (sbyte)-1, 2.5f, (ushort)65535, 4.5, -5L, "six", (short)-7, 8, 9, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.5f));
        Console.WriteLine(Call("Mixed", (1.5f, (byte)2, "three")));
        Console.WriteLine(Call("Large", (1L, "two", 3.0, 4m, '5')));
        Console.WriteLine(Call("Floats", 1f, 2f, 3f));
        Console.WriteLine(typeof(string).GetMethod("Substring", [typeof(int), typeof(int)])!.Invoke("reflection", [2, 4]));
        Console.WriteLine(typeof(DateTime).GetProperty("DayOfYear")!.GetValue(new DateTime(2024, 3, 1)));
    }

    private static int Deep<T>(int levels) => levels == 0 ? Unsafe.SizeOf<T>() : Deep<(T, byte)>(levels - 1);
}

internal static class Settings
{
    public static bool NeverWritten = false;
    public static readonly int[] Table = [1, 2, 3], Alias = Table;
    public static int NeverRead = Table.Length * 7;
    public static int Finalized;
    public static readonly Limits Limits = new(5);
}

internal sealed class Limits(int most)
{
    public readonly int Most = most;
}

internal static class Holder<T>
{
    public static string? Text;
    public static int Runs;
    [ThreadStatic] public static string? PerThread;

    static Holder() => Runs++;

    public static void Fill() => (Text, PerThread) = (new string('a', 3) + typeof(T).Name, new string('b', 2));

    public static string Literal() => "literal";
}

internal interface IShape
{
    string Name { get; }
}

internal interface ITagged<T>
{
    string Tag() => typeof(T).Name;
}

internal sealed class Square : IShape, ITagged<DateOnly>
{
    public string Name => "square";
}

internal struct Blob<T> : IShape
{
    public readonly string Name => "blob of " + typeof(T).Name;
}

internal interface IPlumbing
{
    int Flow { get; }
}

internal class Tap : IPlumbing
{
    public virtual int Flow => 1;
}

internal sealed class Valve : Tap
{
    public override int Flow => 2;
}

internal abstract class Animal
{
    public abstract string Speak();

    public virtual string Echo<T>(T value) => $"{value}";
}

internal sealed class Dog : Animal
{
    public override string Speak() => "woof";
}

internal sealed class Parrot<T> : Animal, IDisposable
{
    public override string Speak() => typeof(T).Name;

    public override string Echo<TValue>(TValue value) => $"{value}{value}";

    public void Dispose() { }
}

internal sealed class Mortal<T>
{
    ~Mortal() => Interlocked.Increment(ref Settings.Finalized);
}

internal static class Shapes
{
    public static string Many(sbyte a, float b, ushort c, double d, long e, string f, short g, int h, int i,
        double j, double k, double l, double m, double n, double o, float p) => string.Join(' ', a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);

    public static (string, float, byte) Mixed((float, byte, string) value) => (value.Item3, value.Item1, value.Item2);

    public static (char, decimal, double, string, long) Large((long, string, double, decimal, char) value) =>
        (value.Item5, value.Item4, value.Item3, value.Item2, value.Item1);

    public static (float, float, float) Floats(float a, float b, float c) => (c, b, a);
}
