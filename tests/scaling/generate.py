#!/usr/bin/env python3
"""Prints a C# program with about the given number of methods, all of them reachable.

It grows in every way that a large program does: classes, implementations of one interface, overrides, type tests,
lambdas, instantiations, static constructors, strings, handlers and the depth of calls.
"""
import argparse

METHODS_PER_CLASS = 10
CLASSES_PER_FAMILY = 25

PROLOGUE = """\
using System;

interface IStep { int Run(int x); }

struct Pair<T> where T : class
{
    public T Item;
    public int Count;
    public int Add(T item, int x) { Item = item; return Count += x & 7; }
}
"""

FAMILY = """
interface IFamily{family} {{ int Weigh(int x); }}

abstract class Base{family} : IStep, IFamily{family}
{{
    public abstract int Run(int x);
    public abstract int Weigh(int x);
    public static int RunAll(int x)
    {{
        foreach (IStep step in new IStep[] {{ {members} }}) x = step.Run(x) + ((IFamily{family})step).Weigh(x);
        return x;
    }}
}}
"""

CLASS = """
sealed class C{n} : Base{family}
{{
    static readonly int[] table = [{n}, {n} * 3, {n} * 7, 11];
    static object last;
    Pair<C{n}> pair;
    public override int Run(int x) => Guard(x) + Apply(y => y * {n} + pair.Count, x) + pair.Add(this, x);
    public override int Weigh(int x) {{ last = this; return last is IFamily{other_family} ? x : Name(x).Length; }}
    static string Name(int x) => (x & 1) == 0 ? "even {n}" : "odd {n}";
    static int Apply(Func<int, int> function, int x) => function(x) ^ function(x >> 1);
    public static int Chain(int x) => (x & 3) == 0 ? Sum(x) : C{previous}.Chain(x >> 2 & 0xFFFF) + C{other}.Sum(x);
    public static int Sum(int x)
    {{
        for (int i = 0; i < table.Length; i++) x = x * 31 + table[i];
        return x;
    }}
    int Guard(int x)
    {{
        try {{ return Chain(x) / (x | 1); }}
        catch (OverflowException) {{ return {n}; }}
    }}
}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", type=int)
    families = max(1, parser.parse_args().methods // (METHODS_PER_CLASS * CLASSES_PER_FAMILY))
    count = families * CLASSES_PER_FAMILY
    print(PROLOGUE)
    for family in range(families):
        numbers = range(family * CLASSES_PER_FAMILY, (family + 1) * CLASSES_PER_FAMILY)
        print(FAMILY.format(family=family, members=", ".join(f"new C{n}()" for n in numbers)))
        for n in numbers:
            print(CLASS.format(n=n, family=family, previous=(n - 1) % count, other=n * 7919 % count,
                               other_family=n * 31 % families))
    calls = "".join(f"        x = Base{family}.RunAll(x);\n" for family in range(families))
    print(f"static class Program\n{{\n    static void Main()\n    {{\n        int x = 1;\n{calls}"
          "        Console.WriteLine(x);\n    }\n}")


if __name__ == "__main__":
    main()
