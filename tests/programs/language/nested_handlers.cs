// test: jit
// test: optimised
// A try that starts where its enclosing handler does, entered normally and by an exception.
using System;

static class Program
{
    static void Step(string text) => Console.Write(text + " ");

    static void InFinally(bool fails)
    {
        try { if (fails) throw new FormatException(); }
        finally
        {
            try
            {
                try { Step("inner"); }
                finally { Step("inner-finally"); }
            }
            catch (Exception) { Step("wrong-catch"); }
        }
        Step("after");
    }

    static void Main()
    {
        foreach (bool fails in new[] { false, true })
        {
            try { InFinally(fails); }
            catch (FormatException) { Step("caught"); }
            Console.WriteLine();
        }
    }
}
