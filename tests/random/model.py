"""The types of one random program, and what is in scope at a point in it."""
from dataclasses import dataclass, field, replace


@dataclass(eq=False)
class Type:
    name: str
    kind: str  # integer, real, struct, union, class, array, grid, span, nullable or object
    size: int = 0  # In bytes, of what may go in a union.
    signed: bool = True
    element: "Type" = None
    fields: list = field(default_factory=list)  # Of Variable.

    @property
    def is_number(self):
        return self.kind in ("integer", "real")

    def parts(self):
        """The types of the places inside a value."""
        return [self.element] if self.kind in ("array", "grid", "span") else [f.type for f in self.fields]

    def leads_to(self, wanted):
        return self is wanted or any(part is not self and part.leads_to(wanted) for part in self.parts())


@dataclass
class Variable:
    name: str
    type: Type


@dataclass
class Method:
    name: str
    result: Type
    parameters: list  # Of (modifier, Variable).


@dataclass(frozen=True)
class Scope:
    variables: tuple = ()
    counters: tuple = ()  # Of loops. Nothing else writes them.
    jumps: tuple = ()  # The statements that may leave this point.
    result: Type = None  # None where returning is not allowed.
    in_handler: bool = False

    def plus(self, **additions):
        return replace(self, **{name: getattr(self, name) + tuple(more) for name, more in additions.items()})


INTEGERS = [Type(name, "integer", size, signed) for name, size, signed in [
    ("sbyte", 1, True), ("byte", 1, False), ("short", 2, True), ("ushort", 2, False), ("char", 2, False),
    ("int", 4, True), ("uint", 4, False), ("long", 8, True), ("ulong", 8, False), ("nint", 8, True),
    ("nuint", 8, False)]]
REALS = [Type("float", "real", 4), Type("double", "real", 8)]
INT, LONG = INTEGERS[5], INTEGERS[7]
OBJECT = Type("object", "object")


def array_of(element):
    return Type(element.name + "[]", "array", element=element)


def choose_types(rng, heap):
    """Each type is made of earlier ones, except that a class also links to itself."""
    types = [INT, LONG] + rng.sample([t for t in INTEGERS + REALS * 2 if t not in (INT, LONG)], 3)
    types = list(dict.fromkeys(types))

    def add_record(name, kind, members):
        types.append(Type(name, kind, sum(member.size for member in members),
                          fields=[Variable(f"F{i}", member) for i, member in enumerate(members)]))
        return types[-1]

    def some(most):
        return rng.choices(types, k=rng.randint(1, most))

    # Only integers and a struct without padding overlap: a copy need not keep padding, nor a NaN's bits.
    integers = [t for t in types if t.kind == "integer"]
    if rng.random() < 0.4:
        flat = add_record("Flat", "struct", [rng.choice(integers)] * rng.randint(1, 3))
        add_record("Union", "union", [flat] + rng.choices(integers, k=rng.randint(1, 3)))
    if rng.random() < 0.3:
        element = rng.choice(types)
        types.append(Type(element.name + "?", "nullable", element=element))
    if heap or rng.random() < 0.4:
        types.append(OBJECT)
    inner = add_record("Inner", "struct", some(4))
    types.append(array_of(rng.choice(integers + [inner] + types[2:3])))
    references = types[-1:]
    if heap or rng.random() < 0.5:
        node = add_record("Node", "class", some(3))
        node.fields.append(Variable("Next", node))
        references.append(node)
    if heap or rng.random() < 0.6:
        outer = add_record("Outer", "struct", [inner] + some(3) + (references if heap else []))
        if heap or rng.random() < 0.5:
            types.append(array_of(outer))
    element = rng.choice(types[:2] + references + [inner] + types[-1:])
    if rng.random() < 0.3 and element.kind != "array":
        types.append(Type(element.name + "[,]", "grid", element=element))
    elif all(t.name != element.name + "[]" for t in types):
        types.append(array_of(element))
    return types
