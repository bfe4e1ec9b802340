// Calls, fields, activation and delegates by reflection, and how each refuses.
// test: optimised
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Threading;

public enum Level : short { Low = -1, High = 9 }

public record struct Small(byte A, float B);

public record struct Large(string Name, long A, double B, object C, decimal D);

public interface INamed
{
    string Name();
    string Greet() => "hello " + Name();
}

public interface IVersioned
{
    static abstract int Version();
}

public struct Counter : INamed
{
    public int Value;
    public Counter() => Value = 7;
    public Counter(int value) => Value = value;
    public int Next() => ++Value;
    public string Name() => "counter " + Value;
    public override string ToString() => "#" + Value;
}

public class Animal
{
    public virtual string Sound(int times) => "...";
    public virtual string Kind<T>() => "animal " + typeof(T).Name;
    public string Plain() => "plain";
}

public class Dog : Animal, INamed
{
    public override string Sound(int times) => string.Concat(Enumerable.Repeat("woof", times));
    public override string Kind<T>() => "dog " + typeof(T).Name;
    public string Name() => "dog";
}

public abstract class Abstract { public Abstract() { } }
public class Private { private Private() { } }
public class Needy(int value) { public override string ToString() => "needy " + value; }
public class Angry { public Angry() => throw new FormatException("no"); }
public class Broken { public static int Field = int.Parse("x"); public static int Get() => Field; static Broken() { } }
public class Late { public static int Field; static Late() { Console.WriteLine("Late starts"); Field = 5; } }

public unsafe class Store<T>
{
    public T Item;
    public Large Large;
    public Level Level;
    public int? Maybe;
    public int* Pointer;
    public delegate*<int> Function;
    private readonly long wide = 3;
    public static T Shared;
    public static Large SharedLarge = new("big", 1, 2, 3, 4);
    public static readonly int Fixed = 42;
    [ThreadStatic] public static string Mine;
    public const Level Constant = Level.High;
    public long Wide => wide;
    public string Pair<TOther>(TOther other) => $"{Item} {typeof(T).Name} {other} {typeof(TOther).Name}";
}

public static unsafe class Targets
{
    private static int s_cell = 11;

    public static string Many(sbyte a, ushort b, int c, long d, float e, double f, string g, Small h, Large i, Level j,
        char k, bool l, decimal m, double n, float o, nint p, Guid q) => string.Join(" ", a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
    public static Large Grow(Large value) => value with { A = value.A + 1 };
    public static Small Shrink(Small value) => value with { B = value.B / 2 };
    public static (double, double, long) Three() => (1.5, 2.5, 3);
    public static sbyte Negative() => -3;
    public static float Half(float value) => value / 2;
    public static Vector128<int> Twice(Vector128<int> value) => value + value;
    public static long Widen(long value) => value;
    public static int? Bump(int? value) => value + 1;
    public static void Swap(ref int? number, ref string text, out Large large) => (number, text, large) = (number is null ? 1 : null, text + "!", new("out", 1, 2, null, 3));
    public static ref int Cell() => ref s_cell;
    public static ref int Nowhere() => ref Unsafe.NullRef<int>();
    public static int* Advance(int* pointer) => pointer + 1;
    public static string Optional(int a = 4, string b = "b", Level c = Level.Low) => $"{a} {b} {c}";
    public static void Fail() => throw new InvalidOperationException("inner");
    public static int Length(ReadOnlySpan<char> text) => text.Length;
    public static T Sum<T>(T a, T b) where T : INumber<T> => a + b;
    public static string Suffix(string text, int count) => (text ?? "null") + count;
    public static Level Echo(Level level) => level;
    public static string Show(object value) => "<" + value + ">";
    public static int Seven() => 7;
}

public static class Program
{
    private const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    private delegate int ByRef(ref Counter counter);

    private static void Show(string label, Func<object> value)
    {
        object result;
        try
        {
            result = value();
        }
        catch (Exception error)
        {
            result = $"{error.GetType().Name}: {error.Message} <{error.InnerException?.GetType().Name}: {error.InnerException?.Message}>";
        }
        string text = result is IEnumerable list and not string ? string.Join("; ", list.Cast<object>()) : result?.ToString() ?? "null";
        Console.WriteLine($"{label}: {text} ({result?.GetType().Name})");
    }

    private static MethodInfo Target(string name) => typeof(Targets).GetMethod(name);

    private static void Call(string name, params object[] arguments) => Show(name, () => Target(name).Invoke(null, arguments));

    private static unsafe void Calls()
    {
        var large = new Large("n", 1, 2.5, 'c', 4.25m);
        Call("Many", (sbyte)-1, (ushort)65535, 3, 4L, 5.5f, 6.5, "seven", new Small(8, 9), large, Level.Low, 'k', true, 13m, 14.0, 15f, (nint)16, Guid.Empty);
        Call("Grow", large);
        Call("Grow", [null]);
        Call("Shrink", new Small(1, 3));
        Call("Three");
        Call("Negative");
        Call("Half", 3);
        Call("Half", 3.0);
        Call("Twice", Vector128.Create(1, 2, 3, 4));
        Call("Widen", 'a');
        Call("Widen", Level.Low);
        Call("Echo", (short)9);
        Call("Bump", 1);
        Call("Bump", [null]);
        Call("Cell");
        Call("Nowhere");
        Call("Optional", Type.Missing, Type.Missing, Type.Missing);
        Call("Optional");
        Call("Fail");
        Call("Length", "text");
        Call("Sum", 1, 2);
        object[] swapped = [null, "text", null];
        for (int i = 0; i < 2; i++) Show("swap", () => Target("Swap").Invoke(null, swapped) ?? swapped);
        Show("pointer", () => (nint)Pointer.Unbox(Target("Advance").Invoke(null, [Pointer.Box((void*)8, typeof(int*))])));
        Show("unwrapped", () => Target("Fail").Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null));
        Show("generic", () => Target("Sum").MakeGenericMethod(typeof(Half)).Invoke(null, [(Half)1, (Half)2.5]));
        Show("invoker", () => MethodInvoker.Create(Target("Suffix")).Invoke(null, "a", 1));
        Show("function pointer", () => ((delegate*<int>)Target("Seven").MethodHandle.GetFunctionPointer())());
        Show("open function pointer", () => Target("Sum").MethodHandle.GetFunctionPointer());
        Show("broken type", () => typeof(Broken).GetMethod("Get").Invoke(null, null));

        MethodInfo sound = typeof(Animal).GetMethod("Sound");
        Show("virtual", () => new[] { new Dog(), new Animal(), new Dog() }.Select(animal => sound.Invoke(animal, [2])));
        Show("generic virtual", () => typeof(Animal).GetMethod("Kind").MakeGenericMethod(typeof(Small)).Invoke(new Dog(), null));
        Show("interface", () => new object[] { new Dog(), new Counter(3) }.Select(named => typeof(INamed).GetMethod("Greet").Invoke(named, null)));
        Show("static abstract", () =>
        {
            try
            {
                return typeof(IVersioned).GetMethod("Version").Invoke(null, null);
            }
            catch (TargetInvocationException error)
            {
                return error.InnerException.GetType();
            }
        });
        Show("no target", () => sound.Invoke(null, [1]));
        Show("wrong target", () => sound.Invoke("text", [1]));
        object counter = new Counter(1);
        Show("in the box", () => $"{typeof(Counter).GetMethod("Next").Invoke(counter, null)} {counter}");
        Show("inherited by a struct", () => typeof(object).GetMethod("ToString").Invoke(counter, null));
        Show("nullable", () => typeof(int?).GetProperty("HasValue").GetValue(5));
        Show("array", () => typeof(int[,]).GetMethod("Get").Invoke(new[,] { { 1, 2 }, { 3, 4 } }, [1, 0]));
        Show("array interface", () => typeof(IList<object>).GetProperty("Item").GetValue(new[] { "x", "y" }, [1]));
        Show("intrinsic", () => typeof(string).GetProperty("Length").GetValue("four"));
        Show("uncompiled", () => typeof(string).GetMethod("PadLeft", [typeof(int), typeof(char)]).Invoke("x", [3, '.']));
        Show("by name", () => typeof(Targets).InvokeMember("Suffix", BindingFlags.InvokeMethod, null, null, [2, "named"], null, null, ["count", "text"]));
    }

    private static void Creation()
    {
        foreach (Type type in new[] { typeof(Dog), typeof(Counter), typeof(Small), typeof(Level), typeof(int?), typeof(Abstract),
                     typeof(INamed), typeof(Private), typeof(Needy), typeof(Angry), typeof(string), typeof(int[]), typeof(Action),
                     typeof(List<>), typeof(Span<int>), typeof(void), typeof(int*), typeof(Math), typeof(Broken) })
        {
            Show("create " + type.Name, () => Activator.CreateInstance(type));
        }
        Show("private", () => Activator.CreateInstance(typeof(Private), nonPublic: true));
        Show("arguments", () => Activator.CreateInstance(typeof(Needy), 3));
        Show("wrong arguments", () => Activator.CreateInstance(typeof(Needy), "3"));
        Show("struct", () => Activator.CreateInstance(typeof(Counter), 3));
        Show("nullable", () => Activator.CreateInstance(typeof(Level?), Level.High));
        Show("string", () => Activator.CreateInstance(typeof(string), 'x', 3));
        Show("vector", () => Activator.CreateInstance(typeof(Small[]), 1));
        Show("grid", () => Activator.CreateInstance(typeof(int[,]), 2, 2));
        Show("by name", () => Activator.CreateInstance(null, "Dog").Unwrap());
        Show("made type", () => Activator.CreateInstance(typeof(Queue<>).MakeGenericType(typeof(Small)), new[] { new Small(1, 2) }));
        Show("abstract constructor", () => typeof(Abstract).GetConstructors()[0].Invoke(null));
        Show("constructor invoker", () => ConstructorInvoker.Create(typeof(Needy).GetConstructors()[0]).Invoke(8));
        var needy = new Needy(1);
        Show("constructed again", () => typeof(Needy).GetConstructors()[0].Invoke(needy, [2]) ?? needy);
        Show("uninitialized", () => RuntimeHelpers.GetUninitializedObject(Type.GetType("Needy")));
        Show("delegate", () => ((Func<int>)Activator.CreateInstance(typeof(Func<int>), null, Target("Seven").MethodHandle.GetFunctionPointer()))());
        var counters = new Counter[2];
        counters.Initialize();
        Show("initialize", () => counters);
    }

    private static unsafe void Fields()
    {
        var store = new Store<Small>();
        void Round(string name, object value) => Show("field " + name, () =>
        {
            // The first access takes another path than those after it.
            FieldInfo field = typeof(Store<Small>).GetField(name, All);
            object before = field.GetValue(store);
            field.SetValue(store, value);
            return $"{before ?? "null"} > {field.GetValue(store) ?? "null"}";
        });
        Round("Item", new Small(1, 2));
        Round("Item", null);
        Round("Large", new Large("x", 1, 2, 3, 4));
        Round("Level", (short)9);
        Round("Level", 9);
        Round("Maybe", 4);
        Round("Maybe", null);
        Round("Function", (nint)16);
        Round("wide", 8);
        Round("Shared", new Small(5, 6));
        Round("SharedLarge", new Large("y", 1, 2, 3, 4));
        Round("Fixed", 1);
        Round("Mine", "main");
        Round("Constant", Level.Low);
        Show("seen by code", () => $"{store.Large} {store.Level} {store.Wide} {Store<Small>.Shared} {Store<Small>.SharedLarge.Name} {Store<Small>.Mine}");
        var thread = new Thread(() => Round("Mine", "other"));
        thread.Start();
        thread.Join();
        FieldInfo pointer = typeof(Store<Small>).GetField("Pointer");
        pointer.SetValue(store, Pointer.Box((void*)24, typeof(int*)));
        Show("pointer", () => (nint)Pointer.Unbox(pointer.GetValue(store)));
        Show("read-only at once", () => { typeof(Store<int>).GetField("Fixed").SetValue(null, 1); return Store<int>.Fixed; });
        Show("made type", () => typeof(Store<>).MakeGenericType(typeof(Level)).GetField("SharedLarge").GetValue(null));
        Show("open", () => typeof(Store<>).GetField("Fixed").GetValue(null));
        Show("late", () => typeof(Late).GetField("Field").GetValue(null));
        Show("broken", () => typeof(Broken).GetField("Field").GetValue(null));
        Show("wrong target", () => pointer.GetValue("text"));
        Show("framework", () => $"{typeof(Guid).GetField("Empty").GetValue(null)} [{typeof(string).GetField("Empty").GetValue(null)}] " +
            $"{typeof(TimeSpan).GetField("MaxValue").GetValue(null)} {typeof(decimal).GetField("One").GetValue(null)} {typeof(IntPtr).GetField("Zero").GetValue(null)}");

        var counter = new Counter(1);
        FieldInfo value = typeof(Counter).GetField("Value");
        value.SetValueDirect(__makeref(counter), 6);
        Console.WriteLine($"direct: {counter} {value.GetValueDirect(__makeref(counter))}");
        TypedReference nested = TypedReference.MakeTypedReference(store, [store.GetType().GetField("Large"), typeof(Large).GetFields(All)[0]]);
        Console.WriteLine($"typed reference: {TypedReference.ToObject(nested)} {__reftype(nested)}");
    }

    private static void Delegates()
    {
        MethodInfo sound = typeof(Animal).GetMethod("Sound");
        var dog = new Dog();
        Show("static", () => Target("Suffix").CreateDelegate<Func<string, int, string>>()("a", 1));
        Show("closed static", () => Target("Suffix").CreateDelegate<Func<int, string>>("b")(2));
        Show("closed over null", () => Target("Suffix").CreateDelegate<Func<int, string>>(null)(3));
        Show("instance closed over null", () => typeof(Stateless).GetMethod("Twice").CreateDelegate<Func<int, int>>(null)(3));
        Show("uses its null", () => typeof(Stateless).GetMethod("Scale").CreateDelegate<Func<int, int>>(null)(3));
        Show("closed", () => sound.CreateDelegate<Func<int, string>>(dog)(1));
        Show("open", () => sound.CreateDelegate<Func<Dog, int, object>>()(dog, 2));
        Show("open on null", () => sound.CreateDelegate<Func<Dog, int, object>>()(null, 2));
        Show("open interface", () => typeof(INamed).GetMethod("Name").CreateDelegate<Func<INamed, string>>()(new Counter(4)));
        Show("boxed", () => typeof(Counter).GetMethod("Next").CreateDelegate<Func<int>>(new Counter(4))());
        Show("by reference", () => { var c = new Counter(4); typeof(Counter).GetMethod("Next").CreateDelegate<ByRef>()(ref c); return c; });
        Show("by value", () => typeof(Counter).GetMethod("Next").CreateDelegate<Func<Counter, int>>());
        Show("large", () => Target("Grow").CreateDelegate<Func<Large, Large>>()(new("n", 1, 2, 3, 4)));
        Show("enum", () => Target("Echo").CreateDelegate<Func<short, short>>()(9));
        Show("boxing", () => Target("Show").CreateDelegate<Func<int, string>>());
        Show("open generic", () => Target("Sum").CreateDelegate<Func<int, int, int>>());
        Show("open generic virtual", () => typeof(Animal).GetMethod("Kind").MakeGenericMethod(typeof(int)).CreateDelegate<Func<Animal, string>>());
        Show("by name", () => ((Func<int, string>)Delegate.CreateDelegate(typeof(Func<int, string>), dog, "sound", ignoreCase: true))(1));
        Show("static by name", () => ((Func<int>)Delegate.CreateDelegate(typeof(Func<int>), typeof(Targets), "Seven"))());
        Show("no such name", () => Delegate.CreateDelegate(typeof(Func<int>), dog, "Seven"));
        Show("equal", () => $"{sound.CreateDelegate<Func<int, string>>(dog) == dog.Sound} {Target("Seven").CreateDelegate<Func<int>>() == Targets.Seven} " +
            $"{typeof(Animal).GetMethod("Plain").CreateDelegate<Func<string>>(dog) == dog.Plain}");
        Type made = typeof(Func<,>).MakeGenericType(typeof(Small), typeof(Small));
        Delegate shrink = Target("Shrink").CreateDelegate(made);
        Show("made type", () => Delegate.Combine(shrink, shrink).DynamicInvoke(new Small(1, 1)));
        Show("dynamic invoke fails", () => new Action(Targets.Fail).DynamicInvoke());

        Delegate[] handlers =
        [
            new Func<int, string>(((Animal)dog).Sound), new Func<int>(Targets.Seven), new Func<int>(new Counter().Next),
            new Func<string>(((INamed)dog).Greet), new Func<string>(dog.Kind<Level>), new Func<int, string>(new Store<string>().Pair),
            new Func<int, string>(dog.Sound) + new Animal().Sound, sound.CreateDelegate<Func<Dog, int, object>>(), shrink,
            new Func<string, bool>("text".Contains), new Func<double, double>(Math.Sqrt), new Func<string>(5.ToString),
        ];
        foreach (Delegate handler in handlers) Show("method", () => $"{handler.Method.DeclaringType} {handler.Method} {handler.Target?.GetType()}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static string Frames<T>() => $"{MethodBase.GetCurrentMethod()} / {new StackFrame().GetMethod()} / {new StackTrace().GetFrame(1).GetMethod().Name}";

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Dereference(string text) => text.Length;

    private static void Callers()
    {
        Console.WriteLine(Frames<int>());
        Show("calling assembly", () => Assembly.GetCallingAssembly() == typeof(Program).Assembly);
        foreach (Action failing in new Action[] { Targets.Fail, () => Dereference(null) })
        {
            try
            {
                failing();
            }
            catch (Exception error)
            {
                Console.WriteLine($"{error.TargetSite} / {new StackTrace(error).GetFrame(0).GetMethod().Name}");
            }
        }
    }

    public static void Main()
    {
        Calls();
        Creation();
        Fields();
        Delegates();
        Callers();
    }
}

internal sealed class Stateless(int factor)
{
    public int Twice(int value) => 2 * value;

    public int Scale(int value) => factor * value;
}
