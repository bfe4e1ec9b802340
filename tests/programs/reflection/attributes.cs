// Custom attributes, and finding types and assemblies by name.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using Notes;

[assembly: Note("assembly")]
[module: Note("module")]
[assembly: TypeForwardedTo(typeof(Uri))]

namespace Notes;

public enum Weight : ulong { Heavy = ulong.MaxValue }

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public class NoteAttribute : Attribute
{
    private readonly object[] arguments;
    public object Any;
    public NoteAttribute() => arguments = [];
    public NoteAttribute(object one) => arguments = [one];
    public NoteAttribute(bool a, char b, sbyte c, ushort d, long e, float f, double g, string h, Type i, Weight j) =>
        arguments = [a, b, c, d, e, f, g, h, i, j];
    public NoteAttribute(int[] numbers, params Type[] types) => arguments = [numbers, types];
    public string Text { get; set; }
    public Type Kind { get; set; }
    public Weight[] Weights { get; set; }
    public object[] Mixed { get; set; }
    public int Angry { get => 0; set => throw new FormatException("setter"); }
    public override string ToString() => Program.Text(arguments.Concat([Any, Text, Kind, Weights, Mixed]));
}

[AttributeUsage(AttributeTargets.All, Inherited = false)]
public sealed class OwnAttribute : Attribute;

internal sealed class SingleAttribute(string label) : Attribute
{
    public override string ToString() => "single " + label;
}

public sealed class TypedAttribute<T>(T value) : Attribute
{
    public T Other { get; set; }
    public override string ToString() => $"typed {value} {Other}";
}

public sealed class ThrowingAttribute : Attribute
{
    public ThrowingAttribute(int code) => throw new ArithmeticException("code " + code);
}

[Note(true, 'é', -1, 2, long.MinValue, 0.5f, double.NaN, "naïve", typeof(Dictionary<string, Parent.Child[]>), Weight.Heavy)]
[Note(false, '\0', 0, 0, 0, 0, 0, null, null, 0, Text = null, Kind = null, Weights = null, Any = null)]
[Note(new[] { 1, 2 }, typeof(List<>), typeof(int*), null, Weights = [Weight.Heavy], Mixed = [1, "two", typeof(Uri), RegexOptions.Multiline, new[] { 'c' }, null])]
[Note(DayOfWeek.Friday, Any = new string[0], Text = "")]
[Own, Single("parent"), Typed<Weight>(Weight.Heavy, Other = 0), Serializable]
public class Parent
{
    [Note("field"), NonSerialized] public int Field;
    [Note("constructor")] public Parent() { }
    [Note("property"), Own] public virtual int Property { get; set; }
    [Note("event")] public virtual event Action Event { add { } remove { } }
    [Note("method"), Single("parent"), Own]
    [return: Note("result")]
    public virtual void Method<[Note("variable")] T>([Note("parameter")] int value) { }

    [Single("child"), Note, Typed<string>("text")]
    public class Child : Parent
    {
        public override int Property => 1;
        public override event Action Event { add { } remove { } }
        [Single("child")] public override void Method<T>(int value) { }
        [Throwing(3)] public void BadConstructor() { }
        [Note(Angry = 1)] public void BadSetter() { }
    }
}

public static class Program
{
    public static string Text(object value) => value switch
    {
        null => "null",
        string text => text.Replace("\0", "\\0"),
        char c => "U+" + (int)c,
        IEnumerable list => "[" + string.Join(", ", list.Cast<object>().Select(Text)) + "]",
        ValueType => $"{value}:{value.GetType().Name}",
        _ => value.ToString(),
    };

    private static void Show(string label, Func<object> value)
    {
        string text;
        try
        {
            text = Text(value());
        }
        catch (Exception error)
        {
            text = $"{error.GetType().Name}: {error.Message.TrimEnd()} <{error.InnerException?.GetType().Name}>";
        }
        Console.WriteLine($"{label}: {text.Replace(typeof(Program).Assembly.FullName, "this assembly")}");
    }

    private static void Attributes()
    {
        Type parent = typeof(Parent), child = typeof(Parent.Child);
        foreach (object attribute in parent.GetCustomAttributes(false)) Show("parent", () => attribute);
        foreach (CustomAttributeData data in parent.GetCustomAttributesData()) Show("data", () => data.ToString());
        Show("inherited", () => child.GetCustomAttributes(true).Select(a => a is SingleAttribute ? a : a.GetType().Name));
        Show("defined", () => $"{child.IsDefined(typeof(OwnAttribute))} {parent.IsDefined(typeof(OwnAttribute))} {typeof(AttributeTargets).IsDefined(typeof(FlagsAttribute))}");
        Show("generic", () => child.GetCustomAttributes(typeof(TypedAttribute<>), true));
        Show("array type", () => child.GetCustomAttributes(typeof(SingleAttribute), true).GetType());
        Show("ambiguous", () => parent.GetCustomAttribute<NoteAttribute>());
        Show("fresh", () => ReferenceEquals(parent.GetCustomAttribute<OwnAttribute>(), parent.GetCustomAttribute<OwnAttribute>()));
        foreach (string name in new[] { "Field", "Property", "Event", "Method", "BadConstructor", "BadSetter" })
        {
            Show(name, () => child.GetMember(name)[0].GetCustomAttributes());
        }
        MethodInfo method = child.GetMethod("Method");
        Show("constructor", () => parent.GetConstructors()[0].GetCustomAttributes());
        Show("parameter", () => method.GetParameters()[0].GetCustomAttributes());
        Show("result", () => method.GetBaseDefinition().ReturnParameter.GetCustomAttributes());
        Show("variable", () => method.GetBaseDefinition().GetGenericArguments()[0].GetCustomAttributes());
        Show("assembly", () => parent.Assembly.GetCustomAttribute<NoteAttribute>());
        Show("module", () => parent.Module.GetCustomAttribute<NoteAttribute>());
        Show("framework", () => typeof(object).Assembly.GetCustomAttribute<AssemblyCompanyAttribute>().Company);
        Show("framework usage", () => typeof(ObsoleteAttribute).GetCustomAttribute<AttributeUsageAttribute>().Inherited);
        Show("attribute equality", () => new SingleAttribute("child").Equals(child.GetCustomAttribute<SingleAttribute>()));
    }

    private static void Names()
    {
        foreach (string name in new[]
                 {
                     "Notes.Parent+Child", "notes.parent+child", "Notes.Parent+Missing", "Notes.Weight[,][]&", "<Module>", "System.Int32*",
                     "System.Uri", "System.Uri, System", "System.String, mscorlib", "System.Linq.Enumerable, System.Linq",
                     "System.Collections.Generic.Dictionary`2[[System.Guid, System.Runtime],Notes.Weight]", "System.Nullable`1[System.String]",
                     "Notes.Parent, Absent", "Notes.Parent[", "", "System.Text.RegularExpressions.Regex",
                 })
        {
            Show($"type '{name}'", () => Type.GetType(name, throwOnError: true));
        }
        Show("ignoring case", () => new[] { "notes.parent+child", "system.int32", "SYSTEM.URI" }.Select(name => Type.GetType(name, false, true)));
        Show("quietly", () => Type.GetType("Notes.Parent, Absent"));
        Show("round trip", () => Type.GetType(typeof(List<Weight?[]>).AssemblyQualifiedName) == typeof(List<Weight?[]>));

        Assembly assembly = typeof(Program).Assembly;
        Show("exported", () => assembly.GetExportedTypes());
        Show("internal", () => assembly.GetTypes().Where(type => type.IsNotPublic && type.Namespace == "Notes"));
        Show("forwarded", () => assembly.GetForwardedTypes());
        Show("entry point", () => $"{assembly.EntryPoint} {typeof(object).Assembly.EntryPoint is null}");
        Show("references", () => assembly.GetReferencedAssemblies().First(name => name.Name == "System.Runtime"));
        Show("instance", () => assembly.CreateInstance("Notes.Parent"));
        Show("no resource", () => $"{assembly.GetManifestResourceStream("none") is null} {assembly.GetManifestResourceInfo("none") is null}");
        Show("empty resource name", () => assembly.GetManifestResourceStream(""));
        Show("null resource name", () => assembly.GetManifestResourceStream(null));
        Module module = assembly.ManifestModule;
        module.GetPEKind(out PortableExecutableKinds kind, out ImageFileMachine machine);
        Show("module", () => $"{kind} {machine} {module.MetadataToken} {module.MDStreamVersion} {module.ModuleVersionId != Guid.Empty} " +
            $"{module.GetMethods().Length} {assembly.GetModule(module.ScopeName) == module} {assembly.GetModule("other") is null}");
        Show("empty module name", () => assembly.GetModule(""));
        Show("null module name", () => assembly.GetModule(null));
    }

    public static void Main()
    {
        Attributes();
        Names();
    }
}
