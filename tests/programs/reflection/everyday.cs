// Reflection and interop as applications use them: for logging, mapping, validation, and calls into libc.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Text;
using System.Threading.Tasks;

#pragma warning disable SYSLIB0012, SYSLIB0044 // CodeBase is obsolete, and still much used.
#pragma warning disable CS0649 // Some fields are only looked at.

static unsafe class Program
{
    static void Show(string what, Func<object> get)
    {
        object value;
        try { value = get(); }
        catch (Exception error) { value = error.GetType().Name + ": " + error.Message; }
        if (value is IEnumerable items and not string) value = string.Join(", ", items.Cast<object>());
        Console.WriteLine(what + ": " + (value ?? "null"));
    }

    static void Main()
    {
        Files();
        Logging();
        Mapping();
        Delegates();
        Libc();
    }

    static void Files()
    {
        Assembly assembly = typeof(Program).Assembly;
        Show("module", () => typeof(Program).Module.Name == Path.GetFileName(assembly.Location));
        Show("module of the framework", () => typeof(int).Module.Name);
        Show("module's path", () => assembly.ManifestModule.FullyQualifiedName == assembly.Location);
        Show("code base", () => new Uri(assembly.CodeBase).LocalPath == assembly.Location);
        Show("name's code base", () => assembly.GetName().CodeBase == assembly.CodeBase);
        Show("entry point", () => assembly.EntryPoint);
        Show("domain", () => AppDomain.CurrentDomain.FriendlyName == assembly.GetName().Name);
        Show("load from its location", () => Assembly.LoadFrom(assembly.Location) == assembly);
        string runtime = RuntimeEnvironment.GetRuntimeDirectory(), core = typeof(object).Assembly.Location;
        Show("files", () => new[] { File.Exists(assembly.Location), File.Exists(core), Directory.Exists(runtime),
            File.Exists(Path.Combine(AppContext.BaseDirectory, "System.Runtime.dll")) });
        Show("file's size", () => new FileInfo(assembly.Location).Length == File.ReadAllBytes(assembly.Location).Length);
        Show("search", () => Directory.GetFiles(AppContext.BaseDirectory, "*.dll").Select(Path.GetFileName));
        Show("search of the framework", () => new DirectoryInfo(runtime).GetFiles("System.Cons*.dll").Select(file => file.Name));
        Show("trusted", () => ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(':').Contains(core));
        Show("copy from bytes", () => Assembly.Load(File.ReadAllBytes(assembly.Location)).GetType("Program") == typeof(Program));
        Type copy = new AssemblyLoadContext(null, isCollectible: true).LoadFromAssemblyPath(assembly.Location).GetType("Program");
        Show("collectible", () => new MemberInfo[] { copy, typeof(Program), typeof(List<>).MakeGenericType(copy.MakeArrayType()),
            typeof(Array).GetMethod("Empty").MakeGenericMethod(copy) }.Select(member => member.IsCollectible));
        Show("first assembly", () => AppDomain.CurrentDomain.GetAssemblies()[0].GetName().Name);
        Show("assemblies of neither the program nor the framework", () => AppDomain.CurrentDomain.GetAssemblies()
            .Count(each => each != Assembly.GetEntryAssembly() && each.GetName().GetPublicKeyToken() is not { Length: > 0 }));
        bool isAnnounced = false;
        AppDomain.CurrentDomain.AssemblyLoad += (_, load) => isAnnounced |= load.LoadedAssembly.GetName().Name == "System.Formats.Tar";
        Show("named only by code that the JIT compiles", () =>
            typeof(Program).GetMethod(nameof(FindLate)).MakeGenericMethod(copy).Invoke(null, null));
        Show("announced", () => isAnnounced);
        Show("framework", () => RuntimeInformation.FrameworkDescription.StartsWith(".NET 10."));
        Show("runtime identifier", () => RuntimeInformation.RuntimeIdentifier.EndsWith("-x64"));
        Show("type by name", () => Type.GetType("System.Uri, System"));
        Show("missing type", () => Type.GetType("Nope.Missing", throwOnError: true).Name);
    }

    public static Type FindLate<T>() => Type.GetType("System.Formats.Tar.TarFile, System.Formats.Tar");

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Caller() => new StackFrame(1).GetMethod() is { } method ? method.DeclaringType + "." + method.Name : null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static string Generic<T>() => Caller() + " " + MethodBase.GetCurrentMethod();

    static void Logging()
    {
        Show("logger", () => Service.Logger);
        Show("generic caller", Generic<int>);
        Show("caller that reflection instantiated", () => typeof(Program)
            .GetMethod(nameof(Generic), BindingFlags.Static | BindingFlags.NonPublic).MakeGenericMethod(typeof(Point)).Invoke(null, null));
        Show("state machine", () => typeof(Service).GetMethod("LoadAsync").GetCustomAttribute<AsyncStateMachineAttribute>().StateMachineType);
        Show("awaited result", () =>
        {
            var task = (Task)typeof(Service).GetMethod("LoadAsync").Invoke(new Service(), [Type.Missing, Type.Missing]);
            task.Wait();
            return task.GetType().GetProperty("Result").GetValue(task);
        });
        Show("emitted caller", () =>
        {
            var method = new DynamicMethod("Emitted", null, [typeof(Exception)]);
            method.GetILGenerator().Emit(OpCodes.Ldarg_0);
            method.GetILGenerator().Emit(OpCodes.Throw);
            try { return method.Invoke(null, [new FormatException()]); }
            catch (TargetInvocationException error) { return error.InnerException.TargetSite.Name; }
        });
        Show("target site", () =>
        {
            try { return typeof(Service).GetMethod("Fail").Invoke(null, null); }
            catch (TargetInvocationException error) { return error.InnerException.TargetSite; }
        });
    }

    static void Mapping()
    {
        var order = new Order { Id = 7, Where = new Point(1, 2), Level = Level.High };
        Show("copy", () =>
        {
            object copy = Activator.CreateInstance(typeof(Order));
            foreach (PropertyInfo property in typeof(Order).GetProperties()) property.SetValue(copy, property.GetValue(order));
            return copy;
        });
        Show("nullability", () => typeof(Order).GetProperties().Select(p => new NullabilityInfoContext().Create(p).ReadState));
        Show("init only", () => typeof(Order).GetProperty("Id").SetMethod.ReturnParameter.GetRequiredCustomModifiers());
        Show("descriptors", () => TypeDescriptor.GetProperties(order).Cast<PropertyDescriptor>().Select(p => p.DisplayName + "=" + p.GetValue(order)));
        Show("converter", () => TypeDescriptor.GetConverter(typeof(Level?)).ConvertFromInvariantString("high"));
        Show("description", () => typeof(Level).GetField("High").GetCustomAttribute<DescriptionAttribute>().Description);
        Show("list of a struct", () =>
        {
            var list = (IList)Activator.CreateInstance(typeof(List<>).MakeGenericType(typeof(Point?)));
            list.Add(new Point(3, 4));
            list.Add(null);
            return list.IndexOf(null) + " " + list[0];
        });
        Show("boxed struct", () =>
        {
            object box = new Point(1, 2);
            typeof(Point).GetProperty("Y").SetValue(box, (short)9);
            return box;
        });
        Show("anonymous", () => new { A = 1, B = "b" }.GetType().GetConstructors()[0].Invoke([2, "c"]));
        Show("tuple names", () => typeof(Service).GetMethod("Pair").ReturnParameter.GetCustomAttribute<TupleElementNamesAttribute>().TransformNames);
        Show("try parse", () =>
        {
            object[] arguments = ["01:02:03", null];
            typeof(TimeSpan).GetMethod("TryParse", [typeof(string), typeof(TimeSpan).MakeByRefType()]).Invoke(null, arguments);
            return arguments[1];
        });
        Show("invoke member", () => typeof(string).InvokeMember("Concat", BindingFlags.InvokeMethod | BindingFlags.Static | BindingFlags.Public,
            null, null, ["a", "b"]));
        Show("interface map", () => typeof(Service).GetInterfaceMap(typeof(IDisposable)).TargetMethods);
        Show("private field", () => typeof(List<int>).GetField("_items", BindingFlags.NonPublic | BindingFlags.Instance).GetValue(new List<int> { 5 }));
        Show("function pointers", () => typeof(Callbacks).GetFields().Select(f => f.FieldType.IsUnmanagedFunctionPointer));
    }

    static int One() => 1;
    static int AlsoOne() => 1;

    static void Delegates()
    {
        Show("twins", () => new Func<int>(One).Method.Name + " " + new Func<int>(AlsoOne).Method.Name);
        Show("added by reflection, removed by code", () =>
        {
            var service = new Service();
            EventInfo changed = typeof(Service).GetEvent("Changed");
            changed.AddEventHandler(service, Delegate.CreateDelegate(changed.EventHandlerType, service, "OnChanged"));
            service.Raise();
            service.Changed -= service.OnChanged;
            service.Raise();
            return service.Count;
        });
        Show("static equals", () => typeof(Math).GetMethod("Abs", [typeof(int)]).CreateDelegate<Func<int, int>>() == new Func<int, int>(Math.Abs));
        Show("getter", () => typeof(Order).GetProperty("Where").GetMethod.CreateDelegate<Func<Order, Point?>>()(new Order { Where = new(5, 6) }));
        Show("interface method", () => new Action(((IDisposable)new Service()).Dispose).Method);
        Show("struct's method", () => new Func<string>(new Point(1, 2).ToString).Method.DeclaringType);
    }

    delegate int Comparison(ref Point left, ref Point right);

    [StructLayout(LayoutKind.Sequential)]
    struct SystemName
    {
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 65)] public string System, Node, Release, Version, Machine, Domain;
    }

    [StructLayout(LayoutKind.Sequential)]
    class Time
    {
        public int Second, Minute, Hour, Day, Month, Year, Weekday, YearDay, IsSummer;
        public long Offset;
        public nint Zone;
    }

    [DllImport("libc")] static extern int uname(out SystemName name);
    [DllImport("libc")] static extern nint gmtime_r(in long seconds, [Out] Time time);
    [DllImport("libc")] static extern nint strftime(StringBuilder text, nint size, string format, Time time);
    [DllImport("libc")] static extern void qsort([In, Out] Point[] items, nint count, nint size, Comparison compare);
    [DllImport("libc", SetLastError = true)] static extern string realpath(string path, nint buffer);
    [DllImport("libc")] static extern Point div(int numerator, int denominator);
    [DllImport("libc")] static extern int no_such_function();

    static void Libc()
    {
        Show("uname", () => uname(out SystemName name) + " " + name.System + " " + name.Machine);
        Show("strftime", () =>
        {
            var time = new Time();
            var text = new StringBuilder(32);
            gmtime_r(1_000_000_000, time);
            strftime(text, text.Capacity, "%F %T é", time);
            return text.ToString();
        });
        Show("qsort", () =>
        {
            Point[] points = [new(3, 0), new(1, 1), new(2, 2)];
            qsort(points, points.Length, sizeof(Point), (ref Point left, ref Point right) => left.X - right.X);
            return points;
        });
        Show("realpath", () => realpath("/../.", 0) + " " + realpath("/no/such/file", 0) + new Win32Exception().Message);
        Show("by reflection", () => typeof(Program).GetMethod("div", BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, [17, 5]));
        Show("missing function", () => no_such_function());
        Show("sizes by reflection", () => typeof(Program).GetNestedTypes(BindingFlags.NonPublic)
            .Where(type => type.IsLayoutSequential).Select(type => type.Name + "=" + Marshal.SizeOf(type)));
        Show("bound by reflection", () =>
        {
            nint libc = NativeLibrary.Load("libc", typeof(Program).Assembly, null);
            foreach (FieldInfo field in typeof(Imports).GetFields())
                field.SetValue(null, Marshal.GetDelegateForFunctionPointer(NativeLibrary.GetExport(libc, field.Name), field.FieldType));
            return Imports.strlen("héllo") + " " + Imports.atof.DynamicInvoke("25");
        });
        Show("a structure written over itself", () =>
        {
            var time = new Time { Year = 99 };
            fixed (int* start = &time.Second) Marshal.StructureToPtr(time, (nint)start, fDeleteOld: false);
            return time.Year;
        });
    }
}

static class Imports
{
    public delegate nint Length(string text);
    public delegate double Parse(string text);
    public static Length strlen = null;
    public static Parse atof = null;
}

unsafe struct Callbacks
{
    public delegate*<void> Managed;
    public delegate* unmanaged<void> Plain;
    public delegate* unmanaged[Cdecl]<void> Cdecl;
}

enum Level { Low, [Description("Urgent")] High }

record struct Point(int X, int Y);

#nullable enable
record Order
{
    public int Id { get; init; }
    [DisplayName("Place")] public Point? Where { get; set; }
    public Level Level { get; set; }
    public string? Note { get; set; }
    public string Owner { get; set; } = "nobody";
}
#nullable disable

class Service : IDisposable
{
    public static readonly string Logger = MethodBase.GetCurrentMethod().DeclaringType.Name;
    public int Count;
    public event EventHandler Changed;

    public void Raise() => Changed?.Invoke(this, EventArgs.Empty);
    public virtual void OnChanged(object sender, EventArgs arguments) => Count++;
    public (int Low, int High) Pair() => default;
    public static void Fail() => throw new InvalidOperationException();
    void IDisposable.Dispose() { }

    public async Task<string> LoadAsync(decimal amount = 15m, Level? level = Level.High)
    {
        await Task.Yield();
        return amount + " " + level;
    }
}
