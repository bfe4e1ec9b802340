// The exceptions that the runtime raises by itself.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Shop;

class Outer<T> { public class Inner { } public struct Value { } }

enum Colour { Red }

class Broken<T>
{
    public class Nested { public static int Field = 1 / Program.Zero; }
}

static class Program
{
    public static int Zero = 0;

    [DllImport("absent")] static extern void InAbsentLibrary();
    [DllImport("libc")] static extern void AbsentFunction();

    static void Show(Func<object> action)
    {
        try { Console.WriteLine("no exception: " + action()); }
        catch (Exception exception)
        {
            Console.WriteLine($"{exception.GetType()} {exception.HResult:X} {exception.Message.Split('\n')[0]}");
            if (exception is TypeInitializationException failure) Console.WriteLine(failure.TypeName);
        }
    }

    static void Cast<T>(object value) => Show(() => (T)value);

    static void Main()
    {
        Cast<string>(1);
        Cast<IDisposable>("");
        Cast<List<string>>(new Dictionary<int, Outer<int>.Inner[]>());
        Cast<Outer<string>.Inner>(new Outer<int>.Inner());
        Cast<string[]>(new object[0]);
        Cast<int[,]>(new Outer<int>.Inner[0][]);
        Cast<long>(1);
        Cast<int>(null);
        Cast<int>(Colour.Red);
        Cast<int?>(Colour.Red);
        Cast<Colour>(1L);
        Cast<Outer<int>.Value>(new Outer<long>.Value());
        Cast<System.Version>(new global::System.Text.StringBuilder());
        Cast<Func<int>>((Action)Main);

        Show(() => new int[Zero - 1]);
        Show(() => new byte[int.MaxValue - Zero]);
        Show(() => new byte[(1L << 32) + Zero]);
        Show(() => new int[2, Zero - 1]);
        Show(() => new byte[100_000 + Zero, 100_000]);
        Show(() => Array.CreateInstance(typeof(int), Zero - 1));
        Show(() => new string('a', int.MaxValue - Zero));
        Show(() => (new int[1])[Zero + 1]);
        Show(() => (new int[1, 1])[0, Zero - 1]);
        Show(() => ((object[])new string[1])[0] = 1);
        Show(() => { ref object element = ref ((object[])new string[1])[0]; return element; });
        Show(() => new Span<object>(new string[1]).Length);

        Show(() => 1 / Zero);
        Show(() => 1UL % (ulong)Zero);
        Show(() => int.MinValue / (Zero - 1));
        Show(() => long.MinValue % (Zero - 1));
        Show(() => checked(int.MaxValue + (Zero + 1)));
        Show(() => checked((byte)(Zero - 1)));
        Show(() => checked((long)(double.NaN + Zero)));
        Show(() => 1m / Zero);

        Show(() => Broken<string>.Nested.Field);
        Show(() => { InAbsentLibrary(); return 0; });
        Show(() => { AbsentFunction(); return 0; });
        Show(() => ((Func<int>)null)());
        Show(() => new Func<string>(((object)null).ToString));
        Show(() => new Func<string>(((string)null).Trim));
        Show(() => new Func<int>((Func<int>)null));
        Show(() => throw null);
        Show(() => ((int?)null).Value);
    }
}
