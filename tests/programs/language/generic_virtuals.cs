// Generic virtual and generic interface methods, polymorphic recursion, and interface and delegate variance.
using System;
using System.Collections.Generic;

class Animal { public override string ToString() => GetType().Name; }
class Cat : Animal { }
class Lion : Cat { }
record struct Wrap<T>(T Inner);

class Printer { public virtual string Print<T>(T value) => $"base<{typeof(T).Name}>({value})"; }
class Tagged<TTag> : Printer { public override string Print<T>(T value) => $"{typeof(TTag).Name}[{base.Print(new Wrap<T>(value))}]"; }
class Inherits : Tagged<int> { }
class Hides : Tagged<string> { public new virtual string Print<T>(T value) => "hidden"; }

interface IMapper { TOut Map<TIn, TOut>(TIn value, Func<TIn, TOut> f); }
struct CountingMapper : IMapper
{
    public int Calls;
    public TOut Map<TIn, TOut>(TIn value, Func<TIn, TOut> f) { Calls++; return f(value); }
}

// An existential type: the visitor learns the hidden type argument only through double dispatch.
interface IVisitor<out TResult> { TResult Visit<T>(List<T> items); }
abstract class Column { public abstract TResult Accept<TResult>(IVisitor<TResult> visitor); }
class Column<T>(params T[] items) : Column
{
    public override TResult Accept<TResult>(IVisitor<TResult> visitor) => visitor.Visit(new List<T>(items));
}
class Largest : IVisitor<string> { public string Visit<T>(List<T> items) { items.Sort(); return $"{typeof(T).Name} {items[^1]}"; } }
class Width : IVisitor<int>
{
    int IVisitor<int>.Visit<T>(List<T> items) => System.Runtime.CompilerServices.Unsafe.SizeOf<T>() * items.Count;
}

interface ISource<out T> { T Get(); }
interface ISink<in T> { string Put(T item); }
class Den<T> : ISource<T>, ISink<T> where T : new()
{
    public T Get() => new T();
    public string Put(T item) => $"{item} in den of {typeof(T).Name}";
}
class TwoSources : ISource<Lion>, ISource<Animal>
{
    Lion ISource<Lion>.Get() => new Lion();
    Animal ISource<Animal>.Get() => new Animal();
}

// The modifier that `in` adds follows a parameter whose type has more parts in the override.
abstract class Scanner<TItems> { public abstract int Find(TItems items, in int wanted); }
class ListScanner : Scanner<List<int>> { public override int Find(List<int> items, in int wanted) => items.IndexOf(wanted); }

static class Program
{
    static string DeepenClass<T>(int depth) => depth == 0 ? typeof(T).ToString().Length.ToString() : DeepenClass<List<T>>(depth - 1);
    static string DeepenStruct<T>(T value, int depth) => depth == 0 ? value.ToString() : DeepenStruct(new Wrap<T>(value), depth - 1);
    static int Length<TMapper>(ref TMapper mapper, string text) where TMapper : IMapper => mapper.Map(text, s => s.Length);
    static char Is<T>(object o) => o is T ? 'Y' : '-';

    static void Main()
    {
        foreach (Printer p in new[] { new Printer(), new Tagged<Cat>(), new Inherits(), new Hides() })
        {
            Func<double, string> bound = p.Print;
            Console.WriteLine($"{p.Print(1)} {p.Print<Animal>(new Cat())} {bound(0.5)}");
        }
        Console.WriteLine(((Scanner<List<int>>)new ListScanner()).Find([4, 5], 5));
        var mapper = new CountingMapper();
        IMapper boxed = mapper;
        Console.WriteLine($"{Length(ref mapper, "four")} {Length(ref boxed, "seven")} " +
            $"{boxed.Map(3L, n => (n, n / 2.0))} {mapper.Calls} {((CountingMapper)boxed).Calls}");
        foreach (Column c in new Column[] { new Column<byte>(3, 9, 4), new Column<string>("x", "z"),
            new Column<(int, double)>((1, 2), (1, 3)), new Column<decimal?>(null, 1m) })
            Console.WriteLine($"{c.Accept(new Largest())} | {c.Accept<object>(new Largest())} | {c.Accept(new Width())}");
        Console.WriteLine($"{DeepenClass<int>(12)} {DeepenStruct(7, 3)}");

        ISource<Animal> source = new Den<Lion>();
        ISink<Lion> sink = new Den<Animal>();
        var two = new TwoSources();
        Console.WriteLine($"{source.Get()}; {sink.Put(new Lion())}; {((ISource<Animal>)two).Get()}; {((ISource<Cat>)two).Get()}");
        object[] candidates = [new Den<Animal>(), new Den<Cat>(), new Den<Lion>(), new Den<int>(), new List<Cat>(),
            new List<Lion[]>(), new List<int>(), new Action<Action<Cat>>(_ => { })];
        foreach (object o in candidates)
            Console.WriteLine($"{Is<ISource<Cat>>(o)}{Is<ISource<object>>(o)}{Is<ISink<Cat>>(o)}{Is<IEnumerable<object>>(o)}" +
                $"{Is<IList<Animal>>(o)}{Is<IReadOnlyList<IEnumerable<Animal>>>(o)}" +
                $"{Is<Action<Action<Animal>>>(o)}{Is<Action<Action<Lion>>>(o)} {o.GetType()}");

        Func<Animal, Lion> precise = _ => new Lion();
        Func<Cat, object> loose = precise;
        Console.WriteLine($"{loose(new Cat())} {loose.GetType()}");
        try { loose += _ => "other"; }
        catch (ArgumentException e) { Console.WriteLine("combining variant delegates: " + e.GetType().Name); }
        List<Cat> cats = [new Lion(), new Cat()];
        cats.Sort(Comparer<object>.Create((a, b) => string.CompareOrdinal(a.ToString(), b.ToString())));
        Console.WriteLine(string.Join(",", (IEnumerable<Animal>)cats));
    }
}
