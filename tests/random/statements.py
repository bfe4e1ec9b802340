"""Random statements, as lists of lines."""
from dataclasses import replace
from itertools import count

from expressions import Expressions
from model import INT, Type, Variable

DEPTH = 2  # Of expressions.
EXCEPTIONS = ["ArithmeticException", "OverflowException", "IndexOutOfRangeException", "SystemException", "Thrown"]


def braces(head, lines):
    return ([head] if head else []) + ["{"] + ["    " + line for line in lines] + ["}"]


class Statements(Expressions):
    def __init__(self, rng, types, heap):
        super().__init__(rng, types)
        self.heap = heap
        self.serial = count()

    def name(self, prefix):
        return f"{prefix}{next(self.serial)}"

    def sum(self, type, text):
        """Adds a value to the checksum."""
        if type.kind == "integer":
            return f"Mix(unchecked((long){text}));"
        return f"Mix({text});" if type.kind == "real" else f"Sum{self.types.index(type)}({text}, depth - 1);"

    def block(self, scope, budget):
        """About `budget` statements, counting nested ones."""
        lines, outer = [], len(scope.variables)
        while budget > 0:
            if self.chance(0.2):
                declaration, variable = self.declare(scope)
                lines.append(declaration)
                scope = scope.plus(variables=[variable])
            share = self.rng.randint(1, budget)
            lines += self.statement(scope, share)
            budget -= share
        return lines + [self.sum(v.type, v.name) for v in scope.variables[outer:] if v.type.kind != "span"]

    def declare(self, scope):
        type, name = self.rng.choice(self.types), self.name("v")
        place, other = self.place(type, scope, 1), self.place(type, scope, 1)
        if place and self.chance(0.4):
            if self.chance(0.3):
                place = f"Either({self.condition(scope, 1)}, ref {place}, ref {other})"
            return f"ref {type.name} {name} = ref {place};", Variable(name, type)
        if type.kind == "array" and self.chance(0.7):
            memory, element = f"new Span<{type.element.name}>({self.value(type, scope, 1)})", type.element
            memory += self.rng.choice(["", f".Slice(unchecked((int)({self.index(scope, 1)})) / 2)"])
        elif type.is_number and not scope.in_handler and self.chance(0.15):
            memory, element = f"stackalloc {type.name}[4 + ({self.operand(INT, scope, 0)} & 3)]", type
        else:
            return f"{type.name} {name} = {self.value(type, scope, DEPTH)};", Variable(name, type)
        return f"Span<{element.name}> {name} = {memory};", Variable(name, Type("Span", "span", element=element))

    def statement(self, scope, budget):
        if budget == 1:
            forms = {self.assignment: 10, self.compound: 5, self.observe: 2, self.jump: 3, self.swap: 1,
                     self.sweep: 2, self.call_statement: 3, self.trigger: 0.7, self.churn: 5 * self.heap}
            return self.first_of(forms, scope)
        forms = {self.branch: 3, self.loop: 4, self.switch: 1, self.guarded: 4, self.skip: 1}
        return self.first_of(forms, scope, budget - 1)

    def assignment(self, scope):
        type = self.rng.choice(self.types)
        place = self.place(type, scope, 1)
        return place and [f"{place} = {self.value(type, scope, DEPTH + type.is_number)};"]

    def compound(self, scope):
        type = self.rng.choice(self.numbers)
        place, operator = self.place(type, scope, 1), self.rng.choice("+-*" if type.kind == "real" else "+-*^|&")
        if not place:
            return None
        context, value, before = self.context(), self.value(type, scope, DEPTH), ""
        # In `node.F += value`, .NET puts off the null check until after the value, even when it does not optimise.
        if "." in place and any(t.kind == "class" for t in self.types):
            before, value = f"{type.name} operand = {value}; ", "operand"
        return [f"{context} {{ {before}{place} {operator}= {value}; }}"]

    def observe(self, scope):
        type = self.rng.choice(self.types)
        return [self.sum(type, self.value(type, scope, DEPTH + 1))]

    def swap(self, scope):
        type = self.rng.choice(self.types)
        first, second = self.place(type, scope, 1), self.place(type, scope, 1)
        return first and [f"Swap(ref {first}, ref {second});"]

    def call_statement(self, scope):
        method = self.methods and self.rng.choice(self.methods)
        call = method and self.invoke(method, scope, 1)
        return call and [self.sum(method.result, call)]

    def trigger(self, scope):
        """Stands alone, since .NET may run a static constructor before the rest of the expression that needs it."""
        return self.methods and [f"Mix(Lazy<{self.rng.choice(['int', 'string', 'Inner'])}>.Value++);"]

    def jump(self, scope):
        jumps = list(scope.jumps) * 2 + ["throw new Thrown();"]
        if scope.result:
            jumps.append(f"return {self.value(scope.result, scope, 1)};")
        return [f"if ({self.condition(scope, 1)}) {self.rng.choice(jumps)}"]

    def array_place(self, scope):
        type = self.rng.choice([t for t in self.types if t.kind == "array"])
        return type, self.place(type, scope, 0)

    def sweep(self, scope):
        """The loops that optimisers drop range checks from, and their near misses."""
        type, array = self.array_place(scope)
        a, b, i = self.name("a"), self.name("b"), self.name("i")
        k, distance = self.name("k"), self.rng.choice(["0", "1", "2", f"({self.value(INT, scope, 0)} & 3)"])
        head = self.rng.choice([
            f"int {i} = {k}; {i} < {a}.Length; {i}++", f"int {i} = 0; {i} < {a}.Length - {k}; {i}++",
            f"int {i} = {a}.Length - 1; {i} >= {k}; {i}--", f"int {i} = {a}.Length; --{i} > 0;",
            f"int {i} = {k}; {i} <= {a}.Length; {i} += {self.rng.randint(1, 3)}",
            f"long {i} = {k}; {i} < {a}.Length; {i} += 2", f"int {i} = {k}; (uint){i} < (uint){a}.Length; {i}--"])
        source = f"{self.rng.choice([a, b])}[{i}{self.rng.choice(['', f' - {k}', f' - {k}', f' + {k}', ' / 2'])}]"
        if type.element.is_number:
            other = self.value(type.element, scope, 1)
            source = f"{self.context()}(({type.element.name})({source} {self.rng.choice('+-*')} {other}))"
        return array and braces("", [f"{type.name} {a} = {array}, {b} = {self.value(type, scope, 0)};",
                                     f"int {k} = {distance};", f"for ({head}) {a}[{i}] = {source};"])

    def churn(self, scope):
        """Allocates while only a pointer into an array's middle keeps the array alive."""
        type, array = self.array_place(scope)
        held, i = self.name("held"), self.name("i")
        return array and braces("", [
            f"ref {type.element.name} {held} = ref {array}[{self.index(scope, 0)}];", f"{array} = {self.fresh(type)};",
            f"for (int {i} = 0; {i} < {self.rng.randint(4, 40)}; {i}++) "
            f"{array}[{i} & 3] = {i} % 5 == 0 ? {held} : {self.fresh(type.element)};",
            self.sum(type.element, held)])

    def branch(self, scope, budget):
        first = self.rng.randint(1, budget)
        lines = braces(f"if ({self.condition(scope, DEPTH)})", self.block(scope, first))
        return lines + (braces("else", self.block(scope, budget - first)) if first < budget else [])

    def loop(self, scope, budget):
        i, step = self.name("i"), self.rng.randint(1, 3)
        limit = self.rng.choice([str(self.rng.randint(1, 7)), f"({self.value(INT, scope, 0)} & 7)"])
        jumps = tuple(jump for jump in scope.jumps if jump.startswith("goto"))
        inside = replace(scope, jumps=jumps).plus(counters=[i])
        if self.chance(0.15):
            label, body = self.name("again"), braces("", self.block(inside, budget))
            entry = self.name("enter")  # A second way in makes the loop irreducible.
            return braces("", [f"int {i} = 0;", f"if ({self.condition(scope, 0)}) goto {entry};", f"{label}:"] + body +
                          [f"{entry}: if (++{i} < {limit}) goto {label};"])
        body = self.block(inside.plus(jumps=["break;", "continue;"]), budget)
        if self.chance(0.15):
            return braces("", [f"int {i} = 0;"] + braces("do", body) + [f"while (++{i} < {limit});"])
        head = self.rng.choice([
            f"int {i} = 0; {i} < {limit}; {i}++", f"int {i} = {limit}; {i} >= 0; {i} -= {step}",
            f"int {i} = -1; {i} <= {limit}; {i} += {step}", f"int {i} = 1; {i} < 2 * {limit}; {i} *= 2",
            f"int {i} = int.MaxValue - {limit}; {i} > 0; {i} += {step}", f"int {i} = {limit}; {i}-- != 0;"])
        return braces(f"for ({head})", body)

    def switch(self, scope, budget):
        type = self.rng.choice([t for t in self.integers if t.name not in ("char", "nint", "nuint")])
        cases = self.rng.sample(range(self.rng.choice([5, 8, 100])), min(budget, 4))
        lines = []
        for position, case in enumerate(cases):
            later = [f"goto case {other};" for other in cases[position + 1:]]
            label = "default: " if position == 0 and self.chance(0.5) else ""
            inside = replace(scope, jumps=tuple(jump for jump in scope.jumps if "case" not in jump))
            lines += braces(f"{label}case {case}:", self.block(inside, max(1, budget // len(cases))))
            lines.append(self.rng.choice(["break;"] * 2 + later))
        selector = f"{self.value(type, scope, DEPTH)} & {self.rng.choice([7, 7, 127])}"
        return braces(f"switch (({type.name})({selector}))", lines)

    def guarded(self, scope, budget):
        tried = self.rng.randint((budget + 1) // 2, budget)
        lines, rest = braces("try", self.block(scope, tried)), budget - tried
        handler = replace(scope, in_handler=True)
        has_finally = self.chance(0.4)
        if not has_finally or self.chance(0.5):
            e = self.name("e")
            test = f" when (Caught({e}) && {self.condition(scope, 1)})" if self.chance(0.5) else ""
            body = self.block(handler.plus(jumps=["throw;"]), rest - rest // 2 * has_finally)
            lines += braces(f"catch ({self.rng.choice(EXCEPTIONS)} {e}){test}", [f"Caught({e});"] + body)
            lines += [f"catch (Exception {e}) {{ Caught({e}); }}"] * self.chance(0.5)
        if has_finally:
            lines += braces("finally", self.block(replace(handler, jumps=(), result=None), max(1, rest // 2)))
        return lines

    def skip(self, scope, budget):
        label = self.name("skip")
        return braces("", self.block(scope.plus(jumps=[f"goto {label};"] * 2), budget)) + [f"{label}: ;"]
