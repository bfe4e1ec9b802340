// A loop runs without its cold calls until it meets a class that was made at run time, and then goes on with them.
// test: optimised
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

internal interface IStep
{
    double Apply(double value, State state);
}

internal sealed class State
{
    public int Bias = 1;
    public List<IStep> Steps = [];
}

internal sealed class Add(double amount) : IStep
{
    public double Apply(double value, State state) => value + amount + state.Bias;
}

internal sealed class Halve : IStep
{
    public double Apply(double value, State state) => value / 2;
}

// It changes what the loops have read.
internal sealed class Meddle<T> : IStep
{
    public double Apply(double value, State state)
    {
        if (++state.Bias == 5) throw new InvalidOperationException(typeof(T).Name);
        if (state.Bias == 3) state.Steps.Add(new Add(100));
        return -value;
    }
}

internal static class Late
{
    public static readonly int Factor;

    static Late() => Factor = Program.Shared.Bias = Environment.ProcessId > 0 ? 7 : 0;
}

internal static class Program
{
    public static readonly State Shared = new();

    private static Type Make(Type definition, string argument) => definition.MakeGenericType(Type.GetType(argument, throwOnError: true)!);

    private static void Main()
    {
        var meddler = (IStep)Activator.CreateInstance(Make(typeof(Meddle<>), "System.Guid"))!;
        for (int place = 0; place <= 4; place++)
        {
            foreach (var run in new Func<State, string>[] { Indexed, Enumerated, Paired })
            {
                var state = new State { Steps = [new Add(1), new Halve(), new Add(2.5)] };
                if (place < 4) state.Steps.InsertRange(place, [meddler, new Halve(), meddler]);
                try
                {
                    Console.Write($"{run(state)} {state.Bias}; ");
                }
                catch (InvalidOperationException exception)
                {
                    Console.Write($"{exception.Message[..4]} {state.Bias}; ");
                }
            }
            Console.WriteLine();
        }
        Console.WriteLine(InitializeMidway([1, 2, -3, 4, -5, 6]));

        // These targets are left to the JIT, through a slot and through the dispatch map.
        object first = new KeyValuePair<string, long>("a", 1), second = new KeyValuePair<string, long>("a", 1);
        IList list = new List<(int, string)> { (1, "one") };
        list.Insert(0, (2, "two"));
        Func<object, bool> equals = first.Equals;
        Console.WriteLine($"{first.Equals(second)} {equals(list)} {first.GetHashCode() == second.GetHashCode()} {list.IndexOf((1, "one"))}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string Indexed(State state)
    {
        double value = 10, peak = 0;
        int i = 0;
        for (; i < state.Steps.Count; i++)
        {
            double before = value * 3 + state.Bias;
            value = state.Steps[i].Apply(value, state);
            peak += before - value + state.Bias;
        }
        return $"{i} {value} {peak}";
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string Enumerated(State state)
    {
        double value = 10;
        foreach (IStep step in state.Steps) value = step.Apply(value, state);
        return $"{value}";
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string Paired(State state)
    {
        double value = 10;
        for (int i = 1; i < state.Steps.Count; i++)
        {
            double left = state.Steps[i - 1].Apply(value, state);
            if (left > 50) break;
            value = left + state.Steps[i].Apply(i, state);
        }
        return $"{value}";
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int InitializeMidway(int[] items)
    {
        int sum = 0;
        foreach (int item in items) sum += Shared.Bias * (item < 0 ? item * Late.Factor : item);
        return sum;
    }
}
