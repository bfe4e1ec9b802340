// Reflection.Emit: types whose members are defined in any order, dynamic methods, and what is built on them.
using System;
using System.Collections;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Reflection.Emit.OpCodes;

public interface ICounter
{
    int Next(int step);
}

public class Recorder : DispatchProxy
{
    protected override object Invoke(MethodInfo method, object[] arguments) => method.Name.Length + (int)arguments[0];
}

public static class Program
{
    private const MethodAttributes Static = MethodAttributes.Public | MethodAttributes.Static;
    private const MethodAttributes Virtual = MethodAttributes.Public | MethodAttributes.Virtual;
    private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    private static readonly AssemblyBuilder s_assembly =
        AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("Made, Version=1.2.3.4"), AssemblyBuilderAccess.Run);
    private static readonly ModuleBuilder s_module = s_assembly.DefineDynamicModule("Made");

    private static void Show(string label, Func<object> value)
    {
        object result;
        try
        {
            result = value();
        }
        catch (Exception error)
        {
            result = $"{error.GetType().Name}: {(error is InvalidProgramException ? "" : error.Message)} <{error.InnerException?.GetType().Name}>";
        }
        Console.WriteLine($"{label}: {(result is IEnumerable list and not string ? string.Join("; ", list.Cast<object>()) : result)}");
    }

    // Each opcode may be followed by its operand.
    private static void Code(this ILGenerator il, params object[] parts)
    {
        for (int i = 0; i < parts.Length; i++)
        {
            var opcode = (OpCode)parts[i];
            switch (opcode.OperandType == OperandType.InlineNone ? null : parts[++i])
            {
                case null: il.Emit(opcode); break;
                case int number: il.Emit(opcode, number); break;
                case string text: il.Emit(opcode, text); break;
                case Type type: il.Emit(opcode, type); break;
                case FieldInfo field: il.Emit(opcode, field); break;
                case MethodInfo method: il.Emit(opcode, method); break;
                case ConstructorInfo constructor: il.Emit(opcode, constructor); break;
                case Label label: il.Emit(opcode, label); break;
            }
        }
    }

    private static CustomAttributeBuilder Attribute<T>(params object[] arguments) =>
        new(typeof(T).GetConstructor([.. arguments.Select(argument => argument.GetType())]), arguments);

    private static void InterleavedTypes()
    {
        TypeBuilder left = s_module.DefineType("Pair.Left", TypeAttributes.Public, null, [typeof(ICounter)]);
        TypeBuilder right = s_module.DefineType("Pair.Right", TypeAttributes.Public);
        FieldBuilder total = left.DefineField("Total", typeof(int), FieldAttributes.Public);
        FieldBuilder calls = right.DefineField("Calls", typeof(long), FieldAttributes.Public | FieldAttributes.Static);
        FieldBuilder other = left.DefineField("Other", right, FieldAttributes.Public);
        right.DefineField("Limit", typeof(string), FieldAttributes.Public | FieldAttributes.Static | FieldAttributes.Literal).SetConstant("ten");
        FieldBuilder data = right.DefineInitializedData("Data", [1, 0, 0, 0, 2, 0, 0, 0], FieldAttributes.Assembly);

        MethodBuilder next = left.DefineMethod("Step", Virtual, typeof(int), [typeof(int)]);
        next.DefineParameter(1, ParameterAttributes.Optional, "step").SetConstant(5);
        MethodBuilder twice = right.DefineMethod("Twice", Static, typeof(int), [typeof(int)]);
        twice.DefineParameter(1, ParameterAttributes.None, "value").SetCustomAttribute(Attribute<InAttribute>());
        MethodBuilder getter = left.DefineMethod("get_Sum", MethodAttributes.Public | MethodAttributes.SpecialName, typeof(int), []);
        left.SetCustomAttribute(Attribute<DescriptionAttribute>("first"));
        right.SetCustomAttribute(Attribute<SerializableAttribute>());
        right.SetCustomAttribute(Attribute<DescriptionAttribute>("right"));
        left.SetCustomAttribute(Attribute<CategoryAttribute>("second"));
        getter.GetILGenerator().Code(Ldarg_0, Ldfld, total, Ret);
        twice.GetILGenerator().Code(Ldsfld, calls, Ldc_I4_1, Conv_I8, Add, Stsfld, calls, Ldarg_0, Ldc_I4_2, Mul, Ret);
        next.GetILGenerator().Code(Ldarg_0, Dup, Ldfld, total, Ldarg_1, Call, twice, Add, Stfld, total, Ldarg_0, Call, getter, Ret);
        left.DefineMethodOverride(next, typeof(ICounter).GetMethod("Next"));
        left.DefineProperty("Sum", PropertyAttributes.None, typeof(int), []).SetGetMethod(getter);
        right.DefineMethod("Numbers", Static, typeof(int[]), []).GetILGenerator().Code(
            Ldc_I4_2, Newarr, typeof(int), Dup, Ldtoken, data, Call, typeof(RuntimeHelpers).GetMethod("InitializeArray"), Ret);
        right.DefineTypeInitializer().GetILGenerator().Code(Ldc_I4, 100, Conv_I8, Stsfld, calls, Ret);

        Type leftType = left.CreateType(), rightType = right.CreateType();
        var counter = (ICounter)Activator.CreateInstance(leftType);
        Show("calls", () => $"{counter.Next(1)} {counter.Next(10)} {rightType.GetField("Calls").GetValue(null)} {leftType.GetProperty("Sum").GetValue(counter)}");
        Show("left", () => leftType.GetMembers(Declared));
        Show("right", () => rightType.GetMembers(Declared));
        Show("attributes", () => leftType.GetCustomAttributesData().Concat(rightType.GetCustomAttributesData()).Select(a => a.AttributeType.Name));
        Show("attribute", () => leftType.GetCustomAttribute<DescriptionAttribute>().Description);
        Show("parameters", () => $"{leftType.GetMethod("Step").GetParameters()[0].DefaultValue} {rightType.GetMethod("Twice").GetParameters()[0].Attributes}");
        Show("constant", () => rightType.GetField("Limit").GetValue(null));
        Show("data", () => rightType.GetMethod("Numbers").Invoke(null, null));
        Show("tokens", () => s_module.ResolveMethod(twice.MetadataToken) == rightType.GetMethod("Twice"));
        Show("assembly", () => $"{leftType.AssemblyQualifiedName} {leftType.Assembly.IsDynamic} {leftType.Assembly.GetType("Pair.Right") == rightType}");
    }

    private static void GenericsAndValues()
    {
        TypeBuilder box = s_module.DefineType("Box`1", TypeAttributes.Public);
        GenericTypeParameterBuilder item = box.DefineGenericParameters("T")[0];
        item.SetInterfaceConstraints(typeof(IComparable));
        FieldBuilder value = box.DefineField("Value", item, FieldAttributes.Public);
        MethodBuilder pair = box.DefineMethod("Pair", MethodAttributes.Public);
        Type second = pair.DefineGenericParameters("U")[0], tuple = typeof(ValueTuple<,>).MakeGenericType(item, second);
        pair.SetSignature(tuple, null, null, [second], null, null);
        pair.GetILGenerator().Code(Ldarg_0, Ldfld, value, Ldarg_1, Newobj, TypeBuilder.GetConstructor(tuple, typeof(ValueTuple<,>).GetConstructors()[0]), Ret);

        EnumBuilder colour = s_module.DefineEnum("Colour", TypeAttributes.Public, typeof(byte));
        colour.DefineLiteral("Red", (byte)1);
        colour.DefineLiteral("Blue", (byte)2);
        colour.SetCustomAttribute(Attribute<FlagsAttribute>());
        Type colours = colour.CreateType(), closed = box.CreateType().MakeGenericType(colours);
        object boxed = Activator.CreateInstance(closed);
        closed.GetField("Value").SetValue(boxed, Enum.Parse(colours, "Red, Blue"));
        Show("generic", () => closed.GetMethod("Pair").MakeGenericMethod(typeof(decimal)).Invoke(boxed, [2.5m]));
        Show("constraint", () => closed.GetGenericTypeDefinition().MakeGenericType(typeof(object)));

        TypeBuilder outer = s_module.DefineType("Outer", TypeAttributes.Public);
        TypeBuilder union = outer.DefineNestedType("Union", TypeAttributes.NestedPublic | TypeAttributes.Sealed | TypeAttributes.ExplicitLayout, typeof(ValueType));
        union.DefineField("Bits", typeof(int), FieldAttributes.Public).SetOffset(0);
        union.DefineField("Number", typeof(float), FieldAttributes.Public).SetCustomAttribute(Attribute<FieldOffsetAttribute>(0));
        outer.DefineField("Held", union, FieldAttributes.Public);
        AppDomain.CurrentDomain.TypeResolve += (_, request) => request.Name.EndsWith("Union") ? union.CreateType().Assembly : null;
        object holder = Activator.CreateInstance(outer.CreateType()), held = holder.GetType().GetField("Held").GetValue(holder);
        held.GetType().GetField("Number").SetValue(held, 1f);
        Show("union", () => $"{held} {held.GetType().GetField("Bits").GetValue(held):X}");

        TypeBuilder handler = s_module.DefineType("Handler", TypeAttributes.Public | TypeAttributes.Sealed, typeof(MulticastDelegate));
        handler.DefineConstructor(MethodAttributes.Public, CallingConventions.Standard, [typeof(object), typeof(nint)]).SetImplementationFlags(MethodImplAttributes.Runtime);
        handler.DefineMethod("Invoke", Virtual, typeof(int), [typeof(string)]).SetImplementationFlags(MethodImplAttributes.Runtime);
        Show("delegate", () => typeof(int).GetMethod("Parse", [typeof(string)]).CreateDelegate(handler.CreateType()).DynamicInvoke("12"));

        s_module.DefineGlobalMethod("Global", Static, typeof(string), []).GetILGenerator().Code(Ldstr, "global", Ret);
        s_module.DefinePInvokeMethod("abs", "libc", Static, CallingConventions.Standard, typeof(int), [typeof(int)], CallingConvention.Cdecl, CharSet.Ansi)
            .SetImplementationFlags(MethodImplAttributes.PreserveSig);
        s_module.CreateGlobalFunctions();
        Show("global", () => $"{s_module.GetMethod("Global").Invoke(null, null)} {s_module.GetMethod("abs").Invoke(null, [-4])}");

        Show("unimplemented", () => s_module.DefineType("Lazy", TypeAttributes.Public, null, [typeof(ICounter)]).CreateType());
        Show("sealed parent", () => s_module.DefineType("Text", TypeAttributes.Public, typeof(Version)).CreateType());
        TypeBuilder wide = s_module.DefineType("Wide");
        for (int i = 0; i <= ushort.MaxValue; i++) wide.DefineField($"f{i}", typeof(byte), FieldAttributes.Public);
        Show("too many fields", wide.CreateType);
        Show("unfinished parent", () => s_module.DefineType("Child", TypeAttributes.Public, s_module.DefineType("Parent", TypeAttributes.Public)).CreateType());
    }

    private static void DynamicMethods()
    {
        var factorial = new DynamicMethod("Factorial", typeof(int), [typeof(int)]);
        ILGenerator il = factorial.GetILGenerator();
        Label recurse = il.DefineLabel();
        il.Code(Ldarg_0, Brtrue, recurse, Ldc_I4_1, Ret);
        il.MarkLabel(recurse);
        il.Code(Ldarg_0, Dup, Ldc_I4_1, Sub, Call, factorial, Mul, Ret);
        Func<int, int> function = factorial.CreateDelegate<Func<int, int>>();
        Show("recursive", () => $"{function(5)} {factorial.Invoke(null, [6])} {function.Method.Name}");

        var guarded = new DynamicMethod("Guarded", typeof(string), [typeof(List<KeyValuePair<int, string>>), typeof(int)], typeof(Program));
        il = guarded.GetILGenerator();
        il.DeclareLocal(typeof(string));
        il.DeclareLocal(typeof(KeyValuePair<int, string>));
        il.BeginExceptionBlock();
        il.Code(Ldarg_0, Ldarg_1, Call, typeof(Enumerable).GetMethod("ElementAt", [typeof(IEnumerable<>).MakeGenericType(Type.MakeGenericMethodParameter(0)), typeof(int)])
            .MakeGenericMethod(typeof(KeyValuePair<int, string>)), Box, typeof(KeyValuePair<int, string>), Callvirt, typeof(object).GetMethod("ToString"), Stloc_0);
        il.BeginCatchBlock(typeof(ArgumentException));
        il.Code(Callvirt, typeof(ArgumentException).GetMethod("get_ParamName"), Stloc_0);
        il.EndExceptionBlock();
        il.Code(Ldloc_0, Ldsfld, typeof(string).GetField("Empty"), Call, typeof(string).GetMethod("Concat", [typeof(string), typeof(string)]), Ret);
        var closed = guarded.CreateDelegate<Func<int, string>>(new List<KeyValuePair<int, string>> { new(1, "one") });
        Show("closed", () => $"{closed(0)} {closed(1)}");

        var indirect = new DynamicMethod("Indirect", typeof(int), []);
        il = indirect.GetILGenerator();
        il.Code(Ldstr, "77", Ldftn, typeof(int).GetMethod("Parse", [typeof(string)]));
        il.EmitCalli(Calli, CallingConventions.Standard, typeof(int), [typeof(string)], null);
        il.Code(Ret);
        Show("calli", () => indirect.Invoke(null, null));

        var raw = new DynamicMethod("Raw", typeof(string), [], typeof(Program).Module);
        DynamicILInfo info = raw.GetDynamicILInfo();
        info.SetLocalSignature(SignatureHelper.GetLocalVarSigHelper().GetSignature());
        info.SetCode([(byte)Ldstr.Value, .. BitConverter.GetBytes(info.GetTokenFor("raw bytes")), (byte)Ret.Value], 1);
        Show("raw", () => raw.Invoke(null, null));

        var invalid = new DynamicMethod("Invalid", typeof(int), [], typeof(Program));
        invalid.GetILGenerator().Code(Add, Ret);
        Show("invalid", () => invalid.CreateDelegate<Func<int>>()());
        Show("empty", () => new DynamicMethod("Empty", typeof(void), []).CreateDelegate<Action>());
    }

    private static void Attributes()
    {
        TypeBuilder builder = s_module.DefineType("Marked", TypeAttributes.Public | TypeAttributes.SequentialLayout, typeof(ValueType));
        builder.SetCustomAttribute(new(typeof(DefaultValueAttribute).GetConstructor([typeof(Type), typeof(string)]), [typeof(Version), "1.2"]));
        builder.DefineField("Text", typeof(string), FieldAttributes.Public).SetCustomAttribute(new(
            typeof(MarshalAsAttribute).GetConstructor([typeof(UnmanagedType)]), [UnmanagedType.ByValTStr],
            [typeof(MarshalAsAttribute).GetField("SizeConst")], [300]));
        Type type = builder.CreateType();
        Show("default value", () => type.GetCustomAttribute<DefaultValueAttribute>().Value);
        Show("marshalled", () => $"{type.GetField("Text").Attributes} {type.GetField("Text").GetCustomAttribute<MarshalAsAttribute>().SizeConst}");
        Show("native size", () => Marshal.SizeOf(type));
    }

    public static void Main()
    {
        InterleavedTypes();
        GenericsAndValues();
        DynamicMethods();
        Attributes();

        Expression<Func<string, int, long, Guid, string>> tree = (text, count, wide, id) => $"{text.PadLeft(count, '.')} {wide * count} {new[] { id }.Count(g => g == id)}";
        Show("expression", () => $"{tree.Compile()("x", 3, 5, Guid.Empty)} / {tree.Compile(preferInterpretation: true)("y", 2, 5, Guid.Empty)}");
        Show("frame", () => Expression.Lambda<Func<string>>(Expression.Call(Expression.Property(null, typeof(Environment), "StackTrace"),
            "Trim", null), "Named", []).Compile()().Split('\n').First(line => line.Contains("Named")).Trim());
        ParameterExpression self = Expression.Parameter(typeof(Func<int, string>)), left = Expression.Parameter(typeof(int));
        Expression countDown = Expression.Lambda<Func<int, string>>(Expression.Condition(Expression.Equal(left, Expression.Constant(0)),
            Expression.Constant("done"), Expression.Invoke(self, Expression.Decrement(left))), tailCall: true, left);
        Show("deep recursion", Expression.Lambda<Func<string>>(Expression.Block([self],
            Expression.Assign(self, countDown), Expression.Invoke(self, Expression.Constant(3_000_000)))).Compile());
        Show("module of a type", () => s_module.DefineType("Homed").CreateType().Module is var home ? $"{home.Name} {home.FullyQualifiedName}" : "");
        Show("proxy", () => DispatchProxy.Create<ICounter, Recorder>().Next(3));
        Show("features", () => $"{RuntimeFeature.IsDynamicCodeSupported} {RuntimeFeature.IsDynamicCodeCompiled}");
    }
}
