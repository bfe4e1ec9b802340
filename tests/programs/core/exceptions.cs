// test: optimised
// Throwing and catching, finally on every exit path, rethrow, using, runtime-raised exceptions and deep unwinding.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

class AppException(string message, int code, Exception inner = null) : Exception(message, inner)
{
    public int Code { get; } = code;
}
class Rejected<T>(T value) : AppException("rejected " + value, 400);
class Holder { public int Field = 1; }

readonly struct Scope(string name, bool fails = false) : IDisposable
{
    public void Dispose()
    {
        Console.Write($"dispose-{name} ");
        if (fails) throw new AppException("from dispose " + name, 2);
    }
}

static class Program
{
    static int unwound;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T V<T>(T value) => value;

    static void Attempt(string label, Action action)
    {
        Console.Write(label + ": ");
        try { action(); Console.WriteLine("completed"); }
        catch (Rejected<int> e) { Console.WriteLine("int handler, " + e.Message); }
        catch (AppException e) { Console.WriteLine($"{e.Message} code={e.Code} root={e.GetBaseException().Message}"); }
        catch (ArgumentException e) { Console.WriteLine($"{e.GetType().Name} for {e.ParamName}"); }
        catch (Exception e) { Console.WriteLine(e.GetType().Name); }
    }

    static int ReturnThenChange()
    {
        int value = 1;
        try { return value; }
        finally { value = 2; Console.Write($"finally sees {value}, returned "); }
    }

    static void Descend(int depth)
    {
        try { if (depth == 0) throw new AppException("bottom", 0); Descend(depth - 1); }
        finally { unwound++; }
    }

    static string Catches<T>(Exception thrown) where T : Exception
    {
        try { throw thrown; }
        catch (T) { return "typed"; }
        catch { return "general"; }
    }

    static void Main()
    {
        Console.WriteLine(ReturnThenChange());
        for (int i = 0; ; i++)
        {
            try
            {
                try { if (i == 0) continue; if (i == 2) goto done; Console.Write("body "); }
                finally { Console.Write($"inner{i} "); }
            }
            finally { Console.Write($"outer{i} "); }
        }
    done:
        Console.WriteLine();

        Attempt("generic int", () => throw new Rejected<int>(7));
        Attempt("generic string", () => throw new Rejected<string>("x"));
        Attempt("wrapped", () =>
        {
            try { throw new FormatException("inner"); } catch (Exception e) { throw new AppException("outer", 1, e); }
        });
        Attempt("rethrown", () =>
        {
            try { throw new AppException("same", 3); } catch { Console.Write("seen "); throw; } finally { Console.Write("finally "); }
        });
        Attempt("replaced", () =>
        {
            using var a = new Scope("a");
            using var b = new Scope("b", fails: true);
            throw new FormatException();
        });
        Attempt("nested in catch", () =>
        {
            try { throw new AppException("kept", 4); }
            catch { try { throw new FormatException(); } catch (FormatException) { Console.Write("handled "); } throw; }
        });
        Attempt("deep", () => Descend(2000));
        Console.WriteLine($"{unwound} {Catches<ArgumentException>(new ArgumentNullException())} " +
            $"{Catches<FormatException>(new ArgumentNullException())}");

        Attempt("null field", () => V<Holder>(null).Field++);
        Attempt("null length", () => V(V<int[]>(null).Length));
        Attempt("throw null", () => throw V<Exception>(null));
        Attempt("negative index", () => V(new int[3])[V(-1)] = 0);
        Attempt("negative size", () => V(new int[V(-1)]));
        Attempt("cast", () => V((string)V<object>(1)));
        Attempt("missing key", () => V(new Dictionary<int, int>()[1]));
        Attempt("guard", () => { int count = -1; ArgumentOutOfRangeException.ThrowIfNegative(count); });
        Attempt("through library", () => new List<int> { 1 }.ForEach(n => throw new Rejected<int>(n)));

        // Everything done before the fault must be visible in the handler, and nothing after it.
        int[] source = [1, 2, 3, 4, 5], target = new int[8];
        int index = 0;
        double sum = 0;
        try { for (; index < target.Length; index++) { sum += 0.5; target[index] = source[index] * 2; } }
        catch (IndexOutOfRangeException) { Console.WriteLine($"stopped at {index}, sum {sum}, wrote {string.Join(",", target)}"); }

        ExceptionDispatchInfo saved = null;
        try { throw new AppException("saved", 5) { Data = { ["key"] = 9 } }; }
        catch (Exception e) { saved = ExceptionDispatchInfo.Capture(e); }
        try { saved.Throw(); }
        catch (AppException e)
        {
            Console.WriteLine($"{ReferenceEquals(e, saved.SourceException)} {e.Data["key"]} {e.HResult:X} trace={e.StackTrace != null}");
        }

        int caught = 0;
        for (int i = 0; i < 3000; i++)
            try { if (i % 3 == 0) throw new AppException("loop", i); }
            catch (AppException e) { caught += e.Code; }
        Console.WriteLine(caught);
    }
}
