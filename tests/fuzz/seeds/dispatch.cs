// Inheritance, interfaces and generics.
public interface ISource<out T> { T Next(); object Peek() => Next(); }
public interface IMaker<T> where T : IMaker<T> { static abstract T Make(); static virtual int Cost => 1; }
public interface IVisitor { U Visit<U>(U value); }

public abstract class Base<T> : ISource<T>, IVisitor
{
    protected static T last;
    public abstract T Next();
    public virtual U Visit<U>(U value) => value;
    public virtual object Clone() => this;
}

public class Derived : Base<string>, ISource<object>
{
    static Derived() => last = "";
    ~Derived() => last = null;
    public sealed override string Next() => last;
    object ISource<object>.Next() => Visit(1);
    public override U Visit<U>(U value) => default;
    public override Derived Clone() => new();

    public struct Nested<T> : IMaker<Nested<T>>, ISource<T>
    {
        public T Value;
        public static Nested<T> Make() => default;
        public T Next() => Value;
    }

    static T Create<T>() where T : IMaker<T> => T.Cost > 0 ? T.Make() : default;
    static object Read<T>(T source) where T : ISource<string> => source.Next() + source.ToString();
    static object Use(ISource<object> source, IVisitor visitor) =>
        visitor.Visit(source.Peek()) ?? Read(Create<Nested<string>>()) ?? new Derived().Next() ?? (object)(source as Base<int>);
}
