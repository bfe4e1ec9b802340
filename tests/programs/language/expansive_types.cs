// Generic types whose supertypes mention ever larger instantiations do not load; those that only recur do.
using System;
using System.Runtime.CompilerServices;

interface IBox<T> { }
class Recurs<T> : IBox<Recurs<T>> { }
class Grows<T> : IBox<Grows<Grows<T>>> { }
class Outer<T> { public class Middle : Outer<Middle.Inner[]> { public class Inner : Middle { } } }

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)] static object First() => new Recurs<int>();
    [MethodImpl(MethodImplOptions.NoInlining)] static object Second() => new Grows<int>();
    [MethodImpl(MethodImplOptions.NoInlining)] static object Third() => new Outer<int>.Middle();

    static void Main()
    {
        foreach (Func<object> make in new Func<object>[] { () => First(), () => Second(), () => Third() })
        {
            try { Console.WriteLine(make()); }
            catch (TypeLoadException e) { Console.WriteLine(e.Message[e.Message.IndexOf("because")..]); }
        }
    }
}
