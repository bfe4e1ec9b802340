// DynamicMethods: when they are compiled, what keeps them alive, and that their memory serves later ones.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Threading.Tasks;

public struct Pair<T>
{
    public T First, Second;
}

public static class Program
{
    private static void Show(string name, Func<object> value)
    {
        try
        {
            Console.WriteLine($"{name}: {value()}");
        }
        catch (Exception e)
        {
            Console.WriteLine($"{name}: {e.GetType().Name} {e.InnerException?.GetType().Name}".TrimEnd());
        }
    }

    private static DynamicMethod Define<TResult>(string name, Action<ILGenerator> write, bool isEager = false)
    {
        var method = new DynamicMethod(name, typeof(TResult), [typeof(int)], restrictedSkipVisibility: isEager);
        write(method.GetILGenerator());
        return method;
    }

    private static Func<int, TResult> Compile<TResult>(string name, Action<ILGenerator> write) =>
        Define<TResult>(name, write).CreateDelegate<Func<int, TResult>>();

    private static void Emit(this ILGenerator il, params OpCode[] opcodes) => Array.ForEach(opcodes, il.Emit);

    private static void InvalidBodies()
    {
        foreach (bool isEager in new[] { false, true })
        {
            DynamicMethod invalid = Define<int>("Invalid", il => il.Emit(OpCodes.Add, OpCodes.Ret), isEager);
            Show($"delegate, eager {isEager}", () => invalid.CreateDelegate<Func<int, int>>() != null);
            Show($"call, eager {isEager}", () => invalid.Invoke(null, [1]));
        }
    }

    private static void CalleesWrittenLater()
    {
        DynamicMethod isOdd = Define<int>("IsOdd", _ => { }), isEven = Define<int>("IsEven", il => Alternate(il, 1, isOdd));
        var even = isEven.CreateDelegate<Func<int, int>>();
        Show("callee is empty", () => even(1));
        Show("eager caller", () => Define<int>("Eager", il => Alternate(il, 0, isOdd), true).CreateDelegate<Func<int, int>>());
        Alternate(isOdd.GetILGenerator(), 0, isEven);
        Show("callee is written", () => $"{even(10)} {even(7)} {isOdd.Invoke(null, [7])}");

        static void Alternate(ILGenerator il, int atZero, DynamicMethod other)
        {
            Label more = il.DefineLabel();
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Brtrue, more);
            il.Emit(OpCodes.Ldc_I4, atZero);
            il.Emit(OpCodes.Ret);
            il.MarkLabel(more);
            il.Emit(OpCodes.Ldarg_0, OpCodes.Ldc_I4_1, OpCodes.Sub);
            il.Emit(OpCodes.Call, other);
            il.Emit(OpCodes.Ret);
        }
    }

    private static string Literal(string text) => Compile<string>("Literal", il =>
    {
        il.Emit(OpCodes.Ldstr, new string(text));
        il.Emit(OpCodes.Ret);
    })(0);

    private static void Literals()
    {
        Show("literal of the program", () => ReferenceEquals(Literal("shared"), "shared"));
        string text = new('q', 5), interned = string.Intern(new string('r', 5));
        Show("interned first", () => ReferenceEquals(Literal(interned), interned));
        var holder = Compile<string>("Holder", il =>
        {
            il.Emit(OpCodes.Ldstr, text);
            il.Emit(OpCodes.Ret);
        });
        Show("interned later", () => ReferenceEquals(holder(0), string.Intern(new string(text))));
        GC.KeepAlive(holder);

        TypeBuilder type = AssemblyBuilder.DefineDynamicAssembly(new("Texts"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Texts").DefineType("Texts");
        ILGenerator body = type.DefineMethod("Get", MethodAttributes.Public | MethodAttributes.Static, typeof(string), [])
            .GetILGenerator();
        body.Emit(OpCodes.Ldstr, new string('s', 5));
        body.Emit(OpCodes.Ret);
        Show("literal of a type", () => type.CreateType().GetMethod("Get").Invoke(null, null) == (object)string.IsInterned(new string('s', 5)));
        Show("no literal", () => string.IsInterned(new string('t', 5)) is null);
    }

    // Bodies of many sizes and shapes, so that a place passes between methods with different frames and handlers.
    private static bool CompilesCorrectly(int seed)
    {
        ParameterExpression input = Expression.Parameter(typeof(int)), error = Expression.Parameter(typeof(Exception));
        Expression sum = Expression.Property(Expression.Constant($"text {seed}"), nameof(string.Length));
        for (int i = 0; i < seed % 13; i++) sum = Expression.Add(Expression.Multiply(input, Expression.Constant(seed)), sum);
        if (seed % 3 == 0)
        {
            Expression filter = seed % 2 == 0 ? Expression.TypeIs(error, typeof(DivideByZeroException)) : null;
            sum = Expression.TryCatch(Expression.Divide(input, Expression.Constant(0)), Expression.Catch(error, sum, filter));
        }
        return Expression.Lambda<Func<int, int>>(sum, input).Compile()(2) == $"text {seed}".Length + seed % 13 * 2 * seed;
    }

    // Frees whatever is dead, and puts other code in its place.
    public static void Churn()
    {
        for (int round = 0; round < 4; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            for (int i = 0; i < 40; i++)
            {
                if (!CompilesCorrectly(i)) throw new InvalidOperationException();
                Compile<int>("Usurper", il => il.Emit(OpCodes.Ldarg_0, OpCodes.Ret))(i);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Func<int, int> Churner() => Compile<int>("Churner", il =>
    {
        il.Emit(OpCodes.Call, typeof(Program).GetMethod(nameof(Churn)));
        il.Emit(OpCodes.Ldstr, new string('u', 7));
        il.Emit(OpCodes.Call, typeof(string).GetProperty(nameof(string.Length)).GetMethod);
        il.Emit(OpCodes.Ldarg_0, OpCodes.Add, OpCodes.Ret);
    });

    private static Exception Thrown(string name) =>
        Task.Run(() => Compile<int>(name, il => il.Emit(OpCodes.Ldnull, OpCodes.Throw))(0))
            .ContinueWith(task => task.Exception.InnerException).Result;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static StackFrame Caller() => new(1);

    private static StackFrame FrameOf(string name) => Task.Run(() => Compile<StackFrame>(name, il =>
    {
        il.Emit(OpCodes.Call, typeof(Program).GetMethod(nameof(Caller)));
        il.Emit(OpCodes.Dup);
        il.Emit(OpCodes.Call, typeof(GC).GetMethod(nameof(GC.KeepAlive)));
        il.Emit(OpCodes.Ret);
    })(0)).Result;

    private static void Lifetimes()
    {
        Show("outlives its delegate", () => Churner()(10));
        Exception exception = Thrown("InException");
        var trace = new StackTrace(Thrown("InTrace"));
        StackFrame frame = FrameOf("InFrame");
        Churn();
        Show("kept by a frame", () => frame.GetMethod().Name);
        Show("kept by an exception", () => exception.StackTrace.Split('\n')[0].Trim() + " " + exception.TargetSite.Name);
        Show("kept by a trace", () => trace.GetFrame(0).GetMethod().Name);
    }

    private static long ResidentAfter(int first, int count)
    {
        for (int start = first; start < first + count; start += 500)
        {
            if (!Enumerable.Range(start, 500).AsParallel().WithDegreeOfParallelism(2).All(CompilesCorrectly))
                throw new InvalidOperationException();
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        return Environment.WorkingSet;
    }

    private static void OnlyCompiledAtRunTime<T>() where T : struct
    {
        Show("sums", () => $"{Vector128.Sum(Vector128.Create(-0f))} {Vector256.Sum(Vector256.Create(-0d))} " +
                           $"{Vector128.Sum(Vector128.CreateSequence<byte>(100, 1))}");
        Show("line", new StackFrame(0, needFileInfo: true).GetFileLineNumber().ToString);
    }

    // The Equals and GetHashCode of a generic struct are left to the JIT.
    private static void DelegatesOverLateCode()
    {
        object box = new Pair<long>();
        Func<int> hash = box.GetHashCode;
        Func<object, bool> equals = box.Equals;
        var reflected = typeof(object).GetMethod(nameof(GetHashCode)).CreateDelegate<Func<int>>(box);
        Show("late slots", () => $"{hash() == reflected()} {equals(new Pair<long>())} {hash == reflected} " +
                                 $"{hash.Method.DeclaringType} {reflected.Method} {equals.Method}");
    }

    private static long PeakKilobytes() =>
        long.Parse(File.ReadLines("/proc/self/status").First(line => line.StartsWith("VmHWM:"))[6..^2]);

    // The JIT tries to inline each of these in the one before, and gives up.
    private static void CalleesThatFanOut()
    {
        TypeBuilder type = AssemblyBuilder.DefineDynamicAssembly(new("Fan"), AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Fan").DefineType("Fan");
        MethodBuilder[] methods = [.. "AB".Select(name =>
            type.DefineMethod($"{name}", MethodAttributes.Public | MethodAttributes.Static, null, [typeof(bool)]))];
        for (int i = 0; i < methods.Length; i++)
        {
            methods[i].SetImplementationFlags(MethodImplAttributes.AggressiveInlining);
            ILGenerator il = methods[i].GetILGenerator();
            Label end = il.DefineLabel();
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Brfalse, end);
            for (int call = 0; call < 12; call++)
            {
                il.Emit(OpCodes.Ldarg_0);
                il.Emit(OpCodes.Call, methods[1 - i]);
            }
            il.MarkLabel(end);
            il.Emit(OpCodes.Ret);
        }
        var first = type.CreateType().GetMethod("A").CreateDelegate<Action<bool>>();
        long before = PeakKilobytes();
        first(false);
        Show("fan-out is cheap", () => PeakKilobytes() - before < 20 << 10);
    }

    public static void Main(string[] arguments)
    {
        CalleesThatFanOut();
        InvalidBodies();
        CalleesWrittenLater();
        Literals();
        Lifetimes();
        DelegatesOverLateCode();
        typeof(Program).GetMethod(nameof(OnlyCompiledAtRunTime), BindingFlags.NonPublic | BindingFlags.Static)
            .MakeGenericMethod(Type.GetType("System.Date" + "Only".Substring(arguments.Length))).Invoke(null, null);
        long warm = ResidentAfter(0, 4000);
        Show("memory is steady", () => ResidentAfter(4000, 12000) - warm < 5 << 20);
    }
}
