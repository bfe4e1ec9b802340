"""Prints a C# file of random programs. Each depends only on its own seed, and prints one line."""
import argparse
import random
from pathlib import Path

from model import INT, LONG, Method, Scope, Variable, choose_types
from statements import Statements, braces

CATCH = "catch (Exception exception) { Caught(exception); }"


class Program(Statements):
    def __init__(self, seed, heap):
        rng = random.Random(seed)
        super().__init__(rng, choose_types(rng, heap), heap)
        self.seed = seed
        self.statics = [Variable(self.name("g"), type) for type in self.types if self.chance(0.4)]

    def body(self, variables, result, budgets):
        """Most statements have a handler, so that one exception does not end the method."""
        scope = Scope(tuple(self.statics + variables), result=result)
        lines = []
        for budget in budgets:
            block = self.block(scope, budget)
            lines += braces("try", block) + [CATCH] if not result or self.chance(0.5) else braces("", block)
        lines += [self.sum(v.type, v.name) for v in variables if not result or self.chance(0.3)]
        return lines + [f"return {self.value(result, scope, 2)};"] if result else lines

    def poke_method(self, modifier, type):
        variables = [Variable("amount", INT)] + type.fields
        fuel = ["if (Fuel-- <= 0) return amount;"]
        if modifier == "override ":
            fuel.append("amount += (int)base.Poke(amount);")
        return braces(f"public {modifier}long Poke(int amount)", fuel + self.body(variables, LONG, [1]))

    def record(self, type):
        fields = [f"public {f.type.name} {f.name};" for f in type.fields]
        if type.kind == "class":
            return (braces("class Node : IPoke", fields + self.poke_method("virtual ", type)) +
                    braces("sealed class Leaf : Node", self.poke_method("override ", type)))
        layout = self.rng.choice(["Sequential", "Sequential", "Auto", "Sequential, Pack = 1", "Sequential, Pack = 2"])
        if type.name == "Flat" and layout == "Auto":  # Would round three fields up to four, and add padding to a union.
            layout = "Sequential"
        if type.kind == "union":
            layout, fields = "Explicit", [f"[FieldOffset({self.rng.randrange(9)})] {text}" for text in fields]
        head = f"[StructLayout(LayoutKind.{layout})] struct {type.name} : IPoke"
        return braces(head, fields + self.poke_method("", type))

    def factory(self, type):
        if type.kind == "object":
            return [f"return (Any() & 1) == 0 ? (object){self.fresh(INT)} : {self.fresh(self.types[2])};"]
        if type.kind == "nullable":
            return [f"return (Any() & 3) == 0 ? null : {self.fresh(type.element)};"]
        if type.kind == "grid":
            return [f"var v = new {type.element.name}[4, 5];",
                    f"for (int i = 0; i < 20; i++) v[i & 3, i >> 2] = {self.fresh(type.element)};", "return v;"]
        if type.kind == "array":
            length = self.rng.choice(["4 + (Any() & 3)", "4 + (Any() & 31)" if type.element.is_number else "4", "5"])
            return [f"var v = new {type.name.replace('[', '[' + length, 1)};",
                    f"for (int i = 0; i < v.Length; i++) v[i] = {self.fresh(type.element)};", "return v;"]
        start = "(Any() & 1) == 0 ? new Node() : new Leaf()" if type.kind == "class" else "default"
        fills = [f"v.{f.name} = {'v' if f.type is type else self.fresh(f.type)};" for f in type.fields]
        return [f"{type.name} v = {start};"] + fills + ["return v;"]

    def checksum(self, type):
        if type.kind == "object":
            known = [t for t in self.types if t is not type and t.kind != "nullable"]
            return [f"if (v is {t.name} x{i}) {self.sum(t, f'x{i}')}" for i, t in enumerate(known)]
        if type.kind == "nullable":
            return [f"if (v.HasValue) {self.sum(type.element, 'v.Value')}"]
        lines = ["if (v == null) return;"] if type.kind in ("class", "array", "grid") else []
        if type.fields:
            return lines + [self.sum(f.type, "v." + f.name) for f in type.fields]
        return lines + [f"foreach (var x in v) {self.sum(type.element, 'x')}"]

    def support(self, type):
        """The depth bounds the walk over objects that may form a cycle."""
        number, opaque = self.types.index(type), "[MethodImpl(MethodImplOptions.NoInlining)] static "
        return (braces(f"{opaque if self.chance(0.8) else 'static '}{type.name} New{number}()", self.factory(type)) +
                braces(f"{opaque}void Sum{number}({type.name} v, int depth)",
                       ["if (depth < 0) return;"] + self.checksum(type)))

    def method(self):
        parameters = [(self.rng.choice(["", "", "ref "]), Variable(self.name("p"), self.rng.choice(self.types)))
                      for _ in range(self.rng.choice([1, 2, 3, 4, 8]))]
        method = Method(self.name("M"), self.rng.choice(self.types), parameters)
        inlining = self.rng.choice(["NoInlining", "AggressiveInlining", None])
        attribute = f"[MethodImpl(MethodImplOptions.{inlining})] " if inlining else ""
        declared = ", ".join(f"{modifier}{p.type.name} {p.name}" for modifier, p in parameters)
        head = f"{attribute}static {method.result.name} {method.name}({declared})"
        body = self.body([p for _, p in parameters], method.result, [self.rng.randint(1, 4)])
        self.methods.append(method)
        return braces(head, [f"if (Fuel-- <= 0) return {self.fresh(method.result)};"] + body)

    def lazy_class(self):
        value = self.value(LONG, Scope(tuple(self.statics)), 2)
        members = ["public static long Value;", f"static Lazy() => Value = Any() + {value};"]
        return braces("static class Lazy<T>", members)

    def main(self):
        variables = [Variable(self.name("v"), type) for type in self.types]
        lines = [f"{v.name} = {self.fresh(v.type)};" for v in self.statics]
        lines += [f"{v.type.name} {v.name} = {self.fresh(v.type)};" for v in variables]
        lines += self.body(variables, None, [self.rng.randint(1, 5) for _ in range(4)])
        return braces("public static void Run()", lines + [self.sum(v.type, v.name) for v in self.statics])

    def lines(self):
        lines = ["const int depth = 5;"] + [f"static {v.type.name} {v.name};" for v in self.statics]
        for type in self.types:
            lines += (self.record(type) if type.fields else []) + ([] if type.is_number else self.support(type))
        lines += self.lazy_class() + self.method() + self.method() + self.main()
        return braces(f"static class Program{self.seed}", lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="of the first program")
    parser.add_argument("count", type=int)
    parser.add_argument("--heap", action="store_true", help="allocate heavily, and index arrays of structs")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    print(Path(__file__).with_name("Support.cs").read_text())
    for seed in seeds:
        print("\n".join(Program(seed, options.heap).lines()), end="\n\n")
    runs = [f'Run(chosen, "{seed}", {40 if options.heap else 4}, Program{seed}.Run);' for seed in seeds]
    print("\n".join(braces("static class Batch", braces("static void Main(string[] chosen)", runs))))


if __name__ == "__main__":
    main()
