// Code that looks dead until something far away is reached must still run.
using System;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Threading;

interface ILate { }
sealed class Late : ILate { }
sealed class Never { }
enum Small : sbyte { Minus = -1 }
enum Huge : ulong { Top = ulong.MaxValue }
record struct Wide(long A, long B, long C, long D, long E);

static class Program
{
    static int stored, exchanged, byReference, untouched = 7;
    static Wide wide;
    static Action handler;
    [ThreadStatic] static bool perThread;

    static void Show(params object[] values) => Console.WriteLine(string.Join(" ", values));

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void ReadStatics() => Show(stored == 0 ? "-" : "stored", exchanged == 0 ? "-" : "exchanged",
        byReference == 0 ? "-" : "byref", untouched == 7 ? "seven" : "?", wide.C == 0 ? "-" : "wide",
        handler == null ? "-" : "handler", perThread ? "thread" : "-");

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Classify(object value) => value is Never ? "never" : value is ILate ? "late" : "plain";

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Name(int number)
    {
        switch (number - 1)
        {
            case 0: return "one";
            case 1: return "two";
            case 2: return "three";
            default: return number < 0 ? "negative" : "many";
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Sign(long number) => number < 0 ? "below" : number > 0 ? "above" : "zero";

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Parity(int number) => number % 2 == 0 ? "even" : "odd";

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Descend(int depth) => depth == 20 ? "bottom" : Descend(depth + 1);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Convert(int number) => Show(Sign(number), Sign((uint)number), (byte)number == 255 ? "cut" : "whole");

    static string Locals(bool fails)
    {
        int state = 0, turns = 0;
        for (int i = 0; i < 12; i++) turns = i;
        try
        {
            state = 1;
            if (fails) throw new InvalidOperationException();
            state = 2;
        }
        catch (InvalidOperationException) when (turns == 11)
        {
            return state == 1 ? "interrupted" : "?";
        }
        return state == 2 ? "finished" : "?";
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Assign(ref int place) => place = 1;

    // Each step is reachable only through what the one before it did.
    static void Far()
    {
        stored = 1;
        if (stored != 0) Interlocked.Increment(ref exchanged);
        if (exchanged != 0) Assign(ref byReference);
        if (byReference != 0) wide = new Wide { C = 3 };
        if (wide.C == 3) handler += Farther;
        handler?.Invoke();
    }

    static void Farther()
    {
        perThread = true;
        Func<int, string> indirect = Parity;
        Show(Classify(new Late()), Name(3), Name(-5), indirect(3), Locals(true), Small.Minus, Huge.Top);
        Show(CultureInfo.InvariantCulture.GetFormat(typeof(DateTimeFormatInfo)) is DateTimeFormatInfo);
    }

    static void Main()
    {
        ReadStatics();
        Show(Classify("text"), Name(1), Parity(2), Descend(0), Locals(false), DayOfWeek.Friday);
        Convert(-1);
        Far();
        ReadStatics();
    }
}
