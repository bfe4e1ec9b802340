"""Random expressions. None is a C# constant, which the C# compiler would fold, or reject if it overflows."""
from model import INT, INTEGERS, LONG, OBJECT, REALS

REAL_LITERALS = ["0.0", "-0.0", "1.0", "-1.0", "0.1", "0.5", "-2.5", "255.5", "65536.0", "2147483648.0",
                 "-2147483649.0", "4294967295.5", "9223372036854775808.0", "1.8446744073709552e19", "1e-40", "3e38",
                 "double.NaN", "double.PositiveInfinity", "double.NegativeInfinity"]


class Expressions:
    def __init__(self, rng, types):
        self.rng = rng
        self.types = types
        self.numbers = [t for t in types if t.is_number]
        self.integers = [t for t in types if t.kind == "integer"]
        self.methods = []  # Those that are complete, so calls form no cycle.

    def chance(self, probability):
        return self.rng.random() < probability

    def first_of(self, options, *arguments):
        """Draws from {form: weight} until a form applies. One that does not gives None."""
        while True:
            text = self.rng.choices(list(options), list(options.values()))[0](*arguments)
            if text:
                return text

    def context(self):
        return "checked" if self.chance(0.1) else "unchecked"

    def literal(self, type, nonzero=False):
        if type.kind == "real":
            return f"({type.name})({self.rng.choice(REAL_LITERALS)})"
        bits = type.size * 8
        power = 1 << self.rng.choice([bits - 1, self.rng.randrange(bits)])
        value = self.rng.choice([self.rng.randint(-2, 12), self.rng.randint(0, 70), power, power - 1, -power,
                                 self.rng.getrandbits(bits)]) % (1 << bits)
        return f"unchecked(({type.name}){value or int(nonzero)})"

    def fresh(self, type):
        """A new value, full of unforeseeable data."""
        if type.is_number:
            return f"unchecked(({type.name}){'(Any() / 4.0)' if type.kind == 'real' else 'Any()'})"
        return f"New{self.types.index(type)}()"

    def index(self, scope, depth):
        """Mostly in range, as arrays mostly have four elements or more."""
        if scope.counters and self.chance(0.5):
            return self.rng.choice(scope.counters) + self.rng.choice(["", " & 3", " & 3", " / 3", " - 1", " + 1"])
        if depth <= 0 or self.chance(0.4):
            return str(self.rng.randrange(9 if self.chance(0.05) else 4))
        type = self.rng.choice([INT, INT, LONG])
        return self.value(type, scope, depth - 1) + (" & 3" if self.chance(0.93) else " % 11")

    def place(self, wanted, scope, depth):
        """A variable, field or element that can be assigned and referred to, or None."""
        roots = [variable for variable in scope.variables if variable.type.leads_to(wanted)]
        if not roots:
            return None
        root = self.rng.choice(roots + roots[-3:])
        text, type = root.name, root.type
        while type is not wanted or (type.kind == "class" and self.chance(0.3)):
            if type.fields:
                member = self.rng.choice([f for f in type.fields if f.type.leads_to(wanted)])
                text, type = f"{text}.{member.name}", member.type
            else:
                indexes = [self.index(scope, depth) for _ in range(2 if type.kind == "grid" else 1)]
                if type.kind != "array":
                    indexes = [f"unchecked((int)({index}))" for index in indexes]
                text, type = f"{text}[{', '.join(indexes)}]", type.element
        return text

    def condition(self, scope, depth):
        if depth > 0 and self.chance(0.25):
            operator = self.rng.choice(["&&", "||", "^", "&", "=="])
            return f"({self.condition(scope, depth - 1)} {operator} !{self.condition(scope, depth - 1)})"
        type = self.rng.choice(self.numbers * 3 + self.types)
        left = self.value(type, scope, depth - 1)
        if type.is_number:
            operator = self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
            return f"({left} {operator} {self.operand(type, scope, depth - 1)})"
        if type.kind == "class":
            return f"({left} is Leaf)"
        if type.kind in ("object", "struct", "union"):
            return f"((object){left} is {self.rng.choice(['IPoke', 'int', 'Inner', 'ValueType', 'int[]'])})"
        return f"({left} != null)"

    def operand(self, type, scope, depth, nonzero=False):
        return self.literal(type, nonzero) if self.chance(0.35) else self.value(type, scope, depth)

    def value(self, type, scope, depth):
        """A primary expression of exactly that type."""
        if depth <= 0:
            return self.first_of({self.read: 12, self.counter: 3, self.constant: 1}, type, scope, 0)
        forms = {self.read: 8, self.call: 2, self.conditional: 1, self.generic: 1, self.unwrap: 1, self.assign: 0.5}
        if type.is_number:
            forms |= {self.binary: 12, self.convert: 5, self.unary: 1, self.library: 2, self.shift: 3, self.poke: 2}
        else:
            forms |= {self.construct: 5}
        return self.first_of(forms, type, scope, depth - 1)

    def read(self, type, scope, depth):
        return self.place(type, scope, depth)

    def counter(self, type, scope, depth):
        if type.is_number and scope.counters:
            return f"unchecked(({type.name}){self.rng.choice(scope.counters)})"

    def constant(self, type, scope, depth):
        return f"Same({self.literal(type)})" if type.is_number else self.fresh(type)

    def binary(self, type, scope, depth):
        operator = self.rng.choice("++--**/%" + ("&|^^" if type.kind == "integer" else ""))
        left, right = self.value(type, scope, depth), self.operand(type, scope, depth, nonzero=True)
        if operator in "/%" and type.kind == "integer" and self.chance(0.6):
            right = f"unchecked(({type.name})({right} | 1))"
        elif operator not in "/%" and self.chance(0.3):
            left, right = right, left
        return f"{self.context()}(({type.name})({left} {operator} {right}))"

    def shift(self, type, scope, depth):
        if type.kind == "integer":
            operator, count = self.rng.choice(["<<", ">>", ">>>"]), self.operand(INT, scope, depth)
            return f"unchecked(({type.name})({self.value(type, scope, depth)} {operator} {count}))"

    def unary(self, type, scope, depth):
        operator = self.rng.choice(("-" if type.signed else "") + ("~" if type.kind == "integer" else ""))
        return f"{self.context()}(({type.name})({operator}{self.value(type, scope, depth)}))"

    def convert(self, type, scope, depth):
        source = self.value(self.rng.choice(self.numbers), scope, depth)
        through = f"({self.rng.choice(INTEGERS + REALS).name})" if self.chance(0.4) else ""
        return f"{self.context()}(({type.name}){through}{source})"

    def library(self, type, scope, depth):
        if type.name == "char":
            return None
        unary = ["Sqrt", "Abs", "Floor", "Ceiling", "Round", "Truncate"] if type.kind == "real" else \
            ["PopCount", "LeadingZeroCount", "TrailingZeroCount"] + ["Abs"] * type.signed
        name = self.rng.choice(unary + ["Min", "Max"] + ["RotateLeft"] * (type.kind == "integer"))
        others = [] if name in unary else [INT if name == "RotateLeft" else type]
        return f"{type.name}.{name}({', '.join(self.value(t, scope, depth) for t in [type] + others)})"

    def conditional(self, type, scope, depth):
        choices = self.value(type, scope, depth), self.value(type, scope, depth)
        return f"({self.condition(scope, depth)} ? {choices[0]} : {choices[1]})"

    def assign(self, type, scope, depth):
        place = self.place(type, scope, depth)
        if place and type.is_number and self.chance(0.5):
            return f"{self.context()}({place}{self.rng.choice(['++', '--'])})"
        return place and f"({place} = {self.value(type, scope, depth)})"

    def call(self, type, scope, depth):
        methods = [method for method in self.methods if method.result is type]
        return methods and self.invoke(self.rng.choice(methods), scope, depth)

    def invoke(self, method, scope, depth):
        arguments = [self.place(parameter.type, scope, depth) if modifier else self.value(parameter.type, scope, depth)
                     for modifier, parameter in method.parameters]
        if all(arguments):
            return f"{method.name}({', '.join(m + a for (m, _), a in zip(method.parameters, arguments))})"

    def generic(self, type, scope, depth):
        value = self.value(type, scope, depth)
        forms = [f"Same({value})", f"new Holder<{type.name}>({value}).Value", f"(({type.name})(object){value})"]
        if type.is_number:
            forms.append(f"Larger({value}, {self.value(type, scope, 0)})")
        return self.rng.choice(forms)

    def unwrap(self, type, scope, depth):
        """Takes a value out of a nullable or a box, or takes an array's length."""
        source = self.rng.choice([t for t in self.types if not t.is_number])
        if source.kind == "nullable" and source.element is type:
            value = self.value(source, scope, depth)
            return self.rng.choice([f"{value}.Value", f"{value}.GetValueOrDefault()",
                                    f"({value} ?? {self.value(type, scope, depth)})"])
        if source is OBJECT:
            value = self.value(source, scope, depth)
            return f"(({type.name}){value})" if self.chance(0.2) else f"As({value}, {self.value(type, scope, depth)})"
        if source.kind in ("array", "grid") and type is INT:
            return f"{self.value(source, scope, depth)}.Length"

    def poke(self, type, scope, depth):
        """A direct, virtual, constrained or interface call, which may change its target."""
        target = self.rng.choice([t for t in self.types if t.fields])
        place, amount = self.place(target, scope, depth), self.value(INT, scope, depth)
        call = self.rng.choice([f"{place}.Poke({amount})", f"PokeInPlace(ref {place}, {amount})",
                                f"((IPoke){place}).Poke({amount})", f"((IPoke){place}).PokeTwice({amount})"])
        return place and f"unchecked(({type.name}){call})"

    def construct(self, type, scope, depth):
        if type is OBJECT:
            return f"((object){self.value(self.rng.choice(self.types), scope, depth)})"
        if self.chance(0.3 if type.kind in ("struct", "union", "nullable") else 0.03):
            return f"Same(default({type.name}))"
        if type.kind == "nullable":
            if type.element.is_number and self.chance(0.5):
                return f"unchecked(({type.name})({self.value(type, scope, depth)} + {self.value(type, scope, depth)}))"
            return f"(({type.name}){self.value(type.element, scope, depth)})"
        if type.kind in ("struct", "union") and self.chance(0.6):
            member = self.rng.choice(type.fields)
            change = f"{member.name} = {self.value(member.type, scope, depth)}"
            return f"({self.value(type, scope, depth)} with {{ {change} }})"
        return self.fresh(type)
