// test: jit
// test: optimised
// Two-pass exception handling: filters run before inner finally and fault blocks, see and change live
// locals, may themselves throw, and nest.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

static class Program
{
    static readonly List<string> Events = [];

    static bool Log(string what, bool result = true) { Events.Add(what); return result; }
    static bool Explode(string what) { try { throw new FormatException(what); } finally { Log("finally inside filter"); } }

    static void Scenario(string name, Action body)
    {
        Events.Clear();
        try { body(); }
        catch (Exception e) { Log("escaped " + e.Message); }
        Console.WriteLine($"{name}: {string.Join(" > ", Events)}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Nest(int depth)
    {
        try { if (depth == 0) throw new Exception("deep"); Nest(depth - 1); }
        catch when (Log("filter " + depth, depth == 2)) { Log("catch " + depth); }
        finally { Log("finally " + depth); }
    }

    // C# implements an iterator's finally with a fault block.
    static IEnumerable<int> Faulting()
    {
        try { yield return 1; throw new Exception("iterator"); }
        finally { Log("fault block"); }
    }

    static bool HandlesItsOwn()
    {
        try { throw new Exception("private"); }
        catch (Exception e) when (Log("nested filter " + e.Message)) { GC.Collect(); return true; }
    }

    static void Generic<TException, TState>(TState state, Exception thrown) where TException : Exception
    {
        try { throw thrown; }
        catch (TException e) when (Log($"{typeof(TException).Name} filter with {state}", state is not 0)) { Log("caught " + e.Message); }
    }

    static void Main()
    {
        Scenario("across frames", () => Nest(3));
        Scenario("fault", () => { try { foreach (int n in Faulting()) Log("item " + n); } catch when (Log("filter")) { Log("catch"); } });
        Scenario("clause order", () =>
        {
            try { throw new ArgumentNullException(null, "arg"); }
            catch (FormatException) when (Log("wrong type")) { }
            catch (ArgumentException) when (Log("declines", false)) { }
            catch (SystemException) when (Log("accepts")) { Log("handler"); }
            catch when (Log("too late")) { }
        });
        Scenario("locals", () =>
        {
            int step = 1;
            try
            {
                try { step = 2; Log("" + 1 / (step - 2)); step = 3; }
                finally { Log("finally sees " + step); step += 100; }
            }
            catch (DivideByZeroException) when (Log("filter sees " + step) && (step *= 10) > 0) { Log("catch sees " + step); }
        });
        Scenario("throwing filter", () =>
        {
            try { throw new Exception("original"); }
            catch when (Explode("lost")) { Log("wrong"); }
            catch (Exception e) { Log("still " + e.Message); }
        });
        Scenario("filter with handler", () =>
        {
            try { throw new Exception(new string('o', 3)); } catch (Exception e) when (HandlesItsOwn()) { Log(e.Message); }
        });
        Scenario("finally replaces", () =>
        {
            try { try { throw new Exception("one"); } finally { Log("finally"); throw new Exception("two"); } }
            catch (Exception e) when (Log("filter " + e.Message, e.Message == "one")) { Log("wrong"); }
        });
        Scenario("rethrow", () =>
        {
            try { try { throw new Exception("again"); } catch when (Log("inner filter")) { throw; } finally { Log("finally"); } }
            catch when (Log("outer filter", false)) { }
        });
        Scenario("lock", () =>
        {
            object gate = new();
            try { lock (gate) Log(((string)null).Trim()); }
            catch (NullReferenceException) when (Log("held in filter " + Monitor.IsEntered(gate)))
            {
                Log("held in catch " + Monitor.IsEntered(gate));
            }
        });
        Scenario("generic taken", () => Generic<ArgumentException, string>("text", new ArgumentException("a")));
        Scenario("generic declined", () => Generic<ArgumentException, int>(0, new ArgumentException("b")));
        Scenario("generic skipped", () => Generic<FormatException, double>(1.5, new ArgumentException("c")));
        Scenario("retry", () =>
        {
            for (int attempt = 0; ; attempt++)
                try { throw new TimeoutException("attempt " + attempt); }
                catch (TimeoutException) when (attempt < 2) { Log("retry"); }
        });
    }
}
