// test: debug
// test: optimised
// dotnet inlines nothing in a Debug build, so its traces name every method. cilc's must, whatever LLVM has inlined.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;

namespace Shop;

class Outer<T>
{
    public unsafe class Inner<U>
    {
        public Inner(T first, out U second) => Method<int>(null, ref first, out second, null, 0);

        static void Method<V>(V[,] grid, ref T first, out U second, List<V> list, int? count, byte* bytes = null) =>
            throw new InvalidOperationException("generic");
    }
}

class Broken
{
    static Broken() => Program.Fail();

    public static void Use() { }
}

[StackTraceHidden]
static class Hidden
{
    public static void Fail() => Program.Fail();

    public static Exception Catch()
    {
        try { Fail(); }
        catch (Exception exception) { return exception; }
        return null;
    }
}

static class Program
{
    static int s_zero;
    static int[] s_numbers = [1];

    public static void Fail() => throw new InvalidOperationException("failed");

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void FailIf(int number)
    {
        if (number > 0) Fail();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void Inlined() => Hidden.Fail();

    static void Show(string title, Action action)
    {
        Console.WriteLine("== " + title);
        try { action(); }
        catch (Exception exception) { Console.WriteLine(exception); }
    }

    static IEnumerable<int> Iterate<T>(T seed)
    {
        yield return 1;
        Fail();
    }

    static async Task<int> Leaf(string name)
    {
        await Task.CompletedTask;
        Fail();
        return 0;
    }

    static async Task Branch() => await Leaf("leaf");

    static async IAsyncEnumerable<int> Stream()
    {
        yield return await Leaf("stream");
    }

    static Exception Caught()
    {
        try { Fail(); }
        catch (Exception exception) { return exception; }
        return null;
    }

    static void Rethrow()
    {
        try { Fail(); }
        catch (InvalidOperationException)
        {
            throw;
        }
    }

    static void ThrowAgain()
    {
        try { Rethrow(); }
        catch (Exception exception)
        {
            throw exception;
        }
    }

    static void Filtered()
    {
        try { Rethrow(); }
        catch (Exception exception) when (Print(exception.StackTrace)) { }
    }

    static bool Print(object text)
    {
        Console.WriteLine(text);
        return false;
    }

    static void EitherCall(bool first)
    {
        if (first)
            FailIf(1);
        else
            FailIf(2);
    }

    static int EitherCheck(int first, int second)
    {
        int sum = s_numbers[first];
        sum += s_numbers[second];
        return sum / s_zero;
    }

    static void Frames()
    {
        Print(Environment.StackTrace);
        Print(new StackTrace());
        Print(new StackTrace(1, true));
        Print(new StackTrace(100).FrameCount + " " + new StackTrace().FrameCount);
        Print(new StackFrame(1, true).GetFileLineNumber() + " " + new StackFrame().GetFileName());

        var trace = new StackTrace(Hidden.Catch(), true);
        Print(trace);
        foreach (StackFrame frame in trace.GetFrames()) Print($"{frame.GetFileName()}:{frame.GetFileLineNumber()}:{frame.GetFileColumnNumber()}");
        Print(new StackTrace(new Exception()).FrameCount);
    }

    static void Main()
    {
        Show("generics", () => new Outer<string>.Inner<long>("", out _));
        Show("local function", () => Local(1));
        Show("iterator", () => { foreach (int _ in Iterate("")) { } });
        Show("async", () => Branch().GetAwaiter().GetResult());
        Show("async iterator", () => Print(Stream().GetAsyncEnumerator().MoveNextAsync().AsTask().Exception.InnerException.StackTrace.Split('\n')[2]));
        Show("hidden", () => Inlined());
        Show("catcher", () => Print(Caught()));
        Show("inner", () => throw new ArgumentException("outer", Caught()));
        Show("rethrow", () => Rethrow());
        Show("throw again", () => ThrowAgain());
        Show("dispatch", () => ExceptionDispatchInfo.Capture(Caught()).Throw());
        Show("remote", () => throw ExceptionDispatchInfo.SetCurrentStackTrace(new Exception("remote")));
        Show("filter", () => Filtered());
        Show("static constructor", () => Broken.Use());
        Show("static constructor again", () => Broken.Use());
        for (int i = s_zero; i < 2; i++) Show("similar calls", () => EitherCall(i == 0));
        for (int i = s_zero; i < 3; i++) Show("similar checks", () => EitherCheck(i & 1, i & 2));
        Show("other file", () => Generated());
        Frames();
        try { _ = new List<int>()[0]; }
        catch (Exception exception) { Print(exception.Source + " " + Caught().Source + " " + new Exception().Source); }

        static void Local(int depth)
        {
            if (depth > 0) Local(depth - 1);
            Fail();
        }
    }

    static void Generated()
    {
        s_zero = 0;
#line 500 "template.txt"
        s_zero = 0;
#line hidden
        Fail();
#line default
    }
}
