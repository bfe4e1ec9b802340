// Everything that reflection says about a set of awkward types, in .NET's order.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Zoo;

public interface IShape
{
    const int Sides = 0;
    double Area { get; }
    event Action Moved;
    string Describe() => "shape";
    static abstract IShape Unit();
    static virtual int Rank => 2;
    T Pick<T>(T one);
}

public interface ISolid : IShape, IComparable<Raw>
{
    string IShape.Describe() => "solid";
}

public abstract class Base<TKey> : IEnumerable<TKey>, IDisposable where TKey : IComparable<TKey>
{
    [ThreadStatic] public static int PerThread;
    public static readonly string Shared = "shared";
    public const long Limit = -5;
    protected internal TKey Key;
    private volatile int hidden;
    public static int Count;
    internal (int Left, string Right) Pair;

    protected Base() { }
    static Base() { }
    public virtual int Size { get; protected set; }
    public virtual Base<TKey> Self => this;
    public int Shadowed { get; init; }
    private int Secret => hidden++;
    public static int Global { get; set; }
    public virtual event EventHandler Changed;
    public abstract void Dispose();
    public virtual void Touch() => Changed?.Invoke(this, null);
    public virtual void Hide() { }
    protected virtual TResult Fold<TResult>(Func<TKey, TResult> step) where TResult : class, TKey, new() => step(Key);
    public IEnumerator<TKey> GetEnumerator() => null;
    IEnumerator IEnumerable.GetEnumerator() => null;
}

public class Derived : Base<string>, ISolid
{
    public new string Shadowed { get; set; }
    public override int Size => 4;
    public override Derived Self => this;
    public double Area => 1;
    public event Action Moved { add { } remove { } }
    public override event EventHandler Changed { add { } remove { } }
    public int this[int row, string column = "a"] => row;
    public static IShape Unit() => null;
    public sealed override void Dispose() { }
    public override void Touch() { }
    public new virtual void Hide() { }
    T IShape.Pick<T>(T one) => one;
    public int CompareTo(Raw other) => 0;
    public ref readonly int Peek(in Guid id, out long[,] grid, ref List<int?> list, params object[] rest) => throw null;
    public void Defaults([Optional] object j, int a = -1, string b = null, double c = 0.5, Colour d = Colour.Green, decimal e = 1.5m,
        char f = 'x', bool g = true, Colour? h = Colour.Red, DateTime i = default, string k = "")
    { }
    public static explicit operator int(Derived value) => 0;
    protected class Inner<TValue> : Dictionary<TValue, Derived[]> where TValue : unmanaged, Enum { }
    private delegate ref int Finder(Span<int> items);
    ~Derived() { }
}

[Flags] public enum Colour : byte { None, Red = 1, Green = 2 }

[StructLayout(LayoutKind.Explicit, Pack = 2, Size = 24, CharSet = CharSet.Unicode), Guid("01234567-89ab-cdef-0123-456789abcdef")]
public unsafe struct Raw : IEquatable<Raw>
{
    [FieldOffset(0)] public int* Pointer;
    [FieldOffset(8)] public delegate* unmanaged[Cdecl, SuppressGCTransition]<in int, long> Function;
    [FieldOffset(16), MarshalAs(UnmanagedType.I1)] public bool Flag;
    public bool Equals(Raw other) => false;
    public override int GetHashCode() => 0;

    [DllImport("libc", EntryPoint = "write", SetLastError = true, CharSet = CharSet.Ansi)]
    [return: MarshalAs(UnmanagedType.SysInt)]
    private static extern nint Write(int file, [In, MarshalAs(UnmanagedType.LPArray, ArraySubType = UnmanagedType.U1, SizeParamIndex = 2, SizeConst = 3)] byte[] data,
        [MarshalAs(UnmanagedType.CustomMarshaler, MarshalType = "Zoo.Derived", MarshalCookie = "crumb")] object count);
}

public record Person(string Name, int Age);

public static class Program
{
    private const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance |
                                     BindingFlags.Static | BindingFlags.FlattenHierarchy;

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
        Console.WriteLine($"{label}: {(result is IEnumerable list and not string ? Join(list) : result)}");
    }

    private static string Join(IEnumerable items) => "[" + string.Join("; ", items.Cast<object>()) + "]";

    private static string Name(MemberInfo member) => member is null ? "-" : $"{member.DeclaringType?.Name}.{member.Name}";

    private static string Describe(ParameterInfo p) =>
        $"{p.Position} {p} {p.Attributes} ={(p.HasDefaultValue ? p.DefaultValue ?? "null" : "none")}/{p.RawDefaultValue}" +
        $"{Join(p.GetRequiredCustomModifiers())}{Join(p.GetOptionalCustomModifiers())}{Join(p.GetCustomAttributesData())}";

    private static string Describe(MemberInfo member) => member switch
    {
        MethodInfo m => $"{m.Attributes} {m.CallingConvention} {m.MethodImplementationFlags} base {Name(m.GetBaseDefinition())} " +
                        $"{Describe(m.ReturnParameter)} {Join(m.GetParameters().Select(Describe))} {Join(m.GetGenericArguments().Select(Describe))}",
        ConstructorInfo c => $"{c.Attributes} {c.CallingConvention} {Join(c.GetParameters().Select(Describe))}",
        FieldInfo f => $"{f.Attributes} {(f.IsLiteral ? f.GetRawConstantValue() : "")} {Join(f.GetRequiredCustomModifiers())} {Join(f.GetCustomAttributesData())}",
        PropertyInfo p => $"{Name(p.GetMethod)} {Name(p.SetMethod)} {Join(p.GetIndexParameters())} {Join(p.GetRequiredCustomModifiers())}",
        EventInfo e => $"{e.EventHandlerType} {Name(e.AddMethod)} {Name(e.RemoveMethod)} {e.IsMulticast}",
        Type { IsGenericParameter: true } t => $"{t} {t.GenericParameterAttributes} {Join(t.GetGenericParameterConstraints())} : {t.BaseType} " +
                                               $"{Join(t.GetInterfaces())} {Name(t.DeclaringMethod)} {t.IsValueType} {t.IsEnum}",
        Type t => $"{t.Attributes} : {t.BaseType} {Join(t.GetGenericArguments().Where(a => a.IsGenericParameter).Select(Describe))}",
        _ => throw new ArgumentException(),
    };

    private static void Dump(Type type)
    {
        Console.WriteLine($"== {type} {Describe(type)} {Join(type.GetInterfaces())} {Join(type.GetDefaultMembers())}");
        foreach (MemberInfo member in type.GetMembers(All))
        {
            bool isOurs = member.DeclaringType.Assembly == typeof(Program).Assembly || member.DeclaringType.IsArray;
            if (isOurs) Show($"{member.MemberType} {member.DeclaringType.Name} {member}", () => Describe(member));
        }
        Show("inherited", () => type.GetMethods().Where(m => m.DeclaringType == typeof(object)).Select(m => m.Name));
    }

    private static void Map(Type type, Type contract) => Show($"map {type.Name} {contract.Name}", () =>
    {
        InterfaceMapping map = type.GetInterfaceMap(contract);
        return map.InterfaceMethods.Zip(map.TargetMethods, (from, to) => $"{from.Name}>{Name(to)}");
    });

    private static int Guarded(int[] values)
    {
        try
        {
            return values[0];
        }
        catch (IndexOutOfRangeException) when (values.Length == 0)
        {
            return -1;
        }
        catch (NullReferenceException)
        {
            return -2;
        }
        finally
        {
            Base<int>.Count++;
        }
    }

    private static void Generics()
    {
        Type definition = typeof(Base<>), variable = definition.GetGenericArguments()[0];
        MethodInfo fold = typeof(Base<string>).GetMethod("Fold", All);
        Show("closed", () => definition.MakeGenericType(typeof(Guid)).GetField("Key", All));
        Show("own variables", () => definition.MakeGenericType(variable) == definition);
        Show("over a variable", () => typeof(List<>).MakeGenericType(variable).GetMethod("Add"));
        Show("interface constraint", () => definition.MakeGenericType(typeof(object)));
        Show("struct constraint", () => typeof(Nullable<>).MakeGenericType(typeof(string)));
        Show("nullable of nullable", () => typeof(Nullable<>).MakeGenericType(typeof(int?)));
        Show("ref struct", () => typeof(IObservable<>).MakeGenericType(typeof(Span<int>)));
        Show("allowed ref struct", () => typeof(Action<>).MakeGenericType(typeof(Span<int>)));
        Show("pointer", () => typeof(List<>).MakeGenericType(typeof(int*)));
        Show("unconstrained variable", () => definition.MakeGenericType(typeof(List<>).GetGenericArguments()));
        Show("method constraint", () => fold.MakeGenericMethod(typeof(string)));
        MethodInfo pick = typeof(IShape).GetMethod("Pick").MakeGenericMethod(typeof(List<Colour>));
        Show("method", () => $"{pick} {pick.IsConstructedGenericMethod} {pick.GetGenericMethodDefinition()} {pick.ContainsGenericParameters}");
        Show("same method", () => pick == typeof(IShape).GetMethod("Pick").MakeGenericMethod(typeof(List<Colour>)));
        Show("variable converts", () => $"{typeof(IComparable<>).MakeGenericType(variable).IsAssignableFrom(variable)} " +
            $"{typeof(object).IsAssignableFrom(variable)} {typeof(IDisposable).IsAssignableFrom(variable)} {typeof(IDisposable).IsAssignableFrom(definition)}");
        Show("same definition", () => typeof(Base<int>).GetMemberWithSameMetadataDefinitionAs(definition.GetMethod("GetEnumerator")));
        Show("signature type", () => typeof(IShape).GetMethod("Pick", 1, [Type.MakeGenericMethodParameter(0)]));
        Show("from handle", () => MethodBase.GetMethodFromHandle(fold.MethodHandle, typeof(Derived).TypeHandle).ReflectedType);
        Show("generic handle", () => MethodBase.GetMethodFromHandle(typeof(Base<int>).GetMethod("Hide").MethodHandle));
        FieldInfo key = typeof(Base<int>).GetField("Key", All);
        Show("field handle", () => FieldInfo.GetFieldFromHandle(key.FieldHandle, typeof(Base<int>).TypeHandle) == key);
    }

    private static void Tokens()
    {
        Module module = typeof(Program).Module;
        MethodInfo guarded = typeof(Program).GetMethod(nameof(Guarded), All);
        MethodBody body = guarded.GetMethodBody();
        Show("body", () => $"{body.GetILAsByteArray().Length} {body.MaxStackSize} {body.InitLocals} {Join(body.LocalVariables)}");
        Show("clauses", () => body.ExceptionHandlingClauses);
        Show("no body", () => typeof(IShape).GetMethod("Pick").GetMethodBody() is null);
        Show("resolve", () => new MemberInfo[] { guarded, typeof(Derived), typeof(Base<>).GetField("Count"), typeof(Colour).GetField("Red") }
            .Select(member => module.ResolveMember(member.MetadataToken) == member));
        Show("signature", () => module.ResolveSignature(guarded.MetadataToken));
        Show("bad token", () => module.ResolveType(0x02FFFFFF));
        Show("wrong token", () => module.ResolveMethod(typeof(Derived).MetadataToken));
        Show("string", () => module.ResolveString(0x70000001).Length > 0);
    }

    public static unsafe void Main()
    {
        Type inner = typeof(Derived).GetNestedType("Inner`1", All);
        foreach (Type type in new[] { typeof(IShape), typeof(ISolid), typeof(Base<>), typeof(Derived), inner,
                     typeof(Derived).GetNestedType("Finder", All), typeof(Colour), typeof(Raw), typeof(Person),
                     typeof(Raw[]), typeof(string[,]), typeof(int*), typeof(Base<>).GetGenericArguments()[0] })
        {
            Dump(type);
        }
        Map(typeof(Derived), typeof(IShape));
        Map(typeof(Derived), typeof(IEnumerable));
        Map(typeof(Derived), typeof(IEnumerable<object>));
        Map(typeof(Base<int>), typeof(IDisposable));
        Map(typeof(Raw), typeof(IEquatable<Raw>));
        Map(typeof(Derived), typeof(ICloneable));
        Map(typeof(Derived), typeof(string));
        Map(typeof(ISolid), typeof(IShape));
        Map(typeof(int[]), typeof(IList<int>));
        Generics();
        Tokens();

        StructLayoutAttribute layout = typeof(Raw).StructLayoutAttribute;
        Show("layout", () => $"{layout.Value} {layout.Pack} {layout.Size} {layout.CharSet} {typeof(Raw).GUID} {typeof(int[]).GUID}");
        Show("import", () => typeof(Raw).GetMethod("Write", All).GetCustomAttributesData());
        Type function = typeof(Raw).GetField("Function").GetModifiedFieldType();
        Show("function pointer", () => $"{function.IsUnmanagedFunctionPointer} {Join(function.GetFunctionPointerCallingConventions())} " +
            $"{Join(function.GetFunctionPointerParameterTypes()[0].GetRequiredCustomModifiers())} {typeof(delegate*<int>).IsUnmanagedFunctionPointer}");
        Show("ignoring case", () => typeof(Derived).GetProperty("AREA", All | BindingFlags.IgnoreCase));
        Show("prefix", () => typeof(Derived).GetMember("D*", All));
        Show("ambiguous", () => typeof(Derived).GetProperty("Shadowed"));
        Show("interface by name", () => typeof(Derived).GetInterface("IEnumerable`1"));
        Show("nullability", () => new NullabilityInfoContext().Create(typeof(Uri).GetMethod("Equals", [typeof(object)]).GetParameters()[0]).ReadState);
        Show("framework", () => typeof(Version).GetProperties().Select(p => p.Name));
    }
}
