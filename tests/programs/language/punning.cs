// test: optimised
// One object seen as two classes whose fields divide the same bytes differently.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

struct Pair { public int First, Second; }
[StructLayout(LayoutKind.Sequential)] class Flat { public int First, Second; public long Wide; }
[StructLayout(LayoutKind.Sequential)] class Nested { public Pair Both, Halves; }

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Mix(Flat flat, Nested nested)
    {
        flat.Second = 1;
        flat.Wide = 2;
        nested.Both.Second = 30;
        nested.Halves.Second = 4;
        return flat.Second + flat.Wide;
    }

    static readonly Flat[] Objects = [new(), new()];

    static void Main(string[] args) => Console.WriteLine(Mix(Objects[0], Unsafe.As<Nested>(Objects[args.Length])));
}
