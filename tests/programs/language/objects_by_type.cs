// Objects that the class library makes from a Type alone must dispatch and cast like any others.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

interface INamed { string Name { get; } }
struct OnlyNullable : INamed { public string Name => "nullable"; public override string ToString() => "OnlyNullable!"; }
struct Other : INamed { public string Name => "other"; }
struct Hidden { public override string ToString() => "Hidden!"; }
enum Small : sbyte { A = -1 }

static class Program
{
    static void Show(string label, Func<object> make)
    {
        try
        {
            object made = make();
            Console.WriteLine($"{label}: {made} {made is IComparable} {made is ValueType} {(made as INamed)?.Name}");
        }
        catch (Exception e) { Console.WriteLine($"{label}: {e.GetType().Name}"); }
    }

    static object First(Type element) => Array.CreateInstance(element, 1).GetValue(0);

    static void Main()
    {
        Show("other", () => new Other());
        Show("framework element", () => First(typeof(DateOnly)) is IComparable c && c.CompareTo(null) == 1);
        Show("tuple element", () => First(typeof((byte, Hidden))));
        Show("range element", () => First(typeof(Range)));
        Show("pair", () => ((Array)new KeyValuePair<Hidden, short>[1]).GetValue(0));
        Show("nullable", () => { Array a = new OnlyNullable?[] { default(OnlyNullable) }; return a.GetValue(0); });
        Show("list of new vector", () => ((IList<Index>)Array.CreateInstance(typeof(Index), 2)).Count);
        Show("enum", () => Enum.ToObject(typeof(Small), -1));
        Show("box", () => { long bits = 5; return RuntimeHelpers.Box(ref Unsafe.As<long, byte>(ref bits), typeof(System.Drawing.Size).TypeHandle); });
        Show("typed", () => { System.Drawing.Point p = default; return TypedReference.ToObject(__makeref(p)); });
        Show("codes", () => $"{Type.GetTypeCode(typeof(int[]))} {Type.GetTypeCode(typeof(string[,]))} {Type.GetTypeCode(typeof(int*))} {Type.GetTypeCode(typeof(int?))}");
    }
}
