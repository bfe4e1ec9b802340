"""gdb support for programs that cilc built with -g: printers for managed values, and dumpheap, dumpobj and dumpmt.

cilc puts a copy of this file in each program's debug file. It only reads memory, so it works on core files too.
runtime/abi/object.h and runtime/gc/heap.h describe what it reads, and compiler/llvm/debug_types.c the types.
"""
from __future__ import annotations

import argparse
import decimal
import functools
import itertools
import re
import struct
from collections import Counter
from dataclasses import dataclass
from typing import Iterator, NoReturn

import gdb
import gdb.printing

HEADER_SIZE = WORD_SIZE = 8
HAS_COMPONENT_SIZE, HAS_REFERENCES, HAS_FINALIZER, CATEGORY_MASK = 0x80000000, 0x1000000, 0x100000, 0xF0000
VALUE_CATEGORIES, ARRAY_CATEGORY, VECTOR_CATEGORY = range(0x40000, 0x80000), 0x80000, 0xA0000
VECTOR_BASE_SIZE = 24
STRING_CHARS, ARRAY_LENGTH, ARRAY_DATA = 12, 8, 16
STOP_SIGNALS = range(34, 57)  # A program's, and those that libraries choose from.

Children = Iterator[tuple[str, gdb.Value]]


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def read_int32(address: int) -> int:
    return int.from_bytes(read(address, 4), "little", signed=True)


def value_at(address: int, value_type: gdb.Type) -> gdb.Value:
    return gdb.Value(address).cast(value_type.pointer()).dereference()


class Table:
    """A method table."""

    def __init__(self, runtime: Runtime, address: int) -> None:
        self.runtime, self.address = runtime, address
        self.value = value_at(address, runtime.table_type)
        if int(self.value["state"]["table"]) != address:
            raise gdb.error("not a method table")
        self.flags, self.base_size = int(self.value["flags"]), int(self.value["base_size"])
        self.component_size = self.flags & 0xFFFF if self.flags & HAS_COMPONENT_SIZE else 0
        self.is_value_type = self.flags & CATEGORY_MASK in VALUE_CATEGORIES
        self.is_array = self.flags & CATEGORY_MASK in (ARRAY_CATEGORY, VECTOR_CATEGORY)
        self.is_string = self.component_size > 0 and not self.is_array
        self.bounds_count = (self.base_size - VECTOR_BASE_SIZE) // 8 if self.is_array else 0

    @functools.cached_property
    def layout(self) -> gdb.Type | None:
        """The struct of an object. A type that was made at run time has none."""
        symbol = self.runtime.objfile.lookup_global_symbol(f"cilc_header_{self.address - self.runtime.type_base:x}")
        return symbol.type.target() if symbol else None

    def related(self, pointer: gdb.Value) -> Table:
        return self.runtime.table(int(pointer))

    @functools.cached_property
    def name(self) -> str:
        if self.layout is not None:
            return self.layout.name.removeprefix("boxed ")
        info = self.value["info"]
        arguments = [self.related(info["arguments"][i]) for i in range(int(info["argument_count"]))]
        if self.is_array:
            return f"{arguments[0].name}[{',' * (self.bounds_count - 1)}]"
        definition = info["definition"]
        if not definition:
            return f"{arguments[0].name}*"
        name = ".".join(filter(None, (definition[part].string("utf-8") for part in ("name_space", "name"))))
        if info["generic_definition"]:
            return f"{self.related(info['generic_definition']).name}[{','.join(each.name for each in arguments)}]"
        return f"{self.related(definition['enclosing']).name}+{name}" if definition["enclosing"] else name

    def object_reference_type(self) -> gdb.Type:
        parent = self.value["parent"]
        return self.related(parent).object_reference_type() if parent else self.layout.pointer()

    def element_type(self) -> gdb.Type:
        if self.layout is not None:
            return self.layout["data"].type.target()
        element = self.related(self.value["info"]["arguments"][0])
        if element.is_value_type and element.layout is not None:
            return element.layout["value"].type
        if self.flags & HAS_REFERENCES and not element.is_value_type:
            return self.object_reference_type()
        return gdb.lookup_type("unsigned char").array(self.component_size - 1)

    def object_size(self, length: int) -> int:
        spare = 8 + self.component_size * length if self.component_size else 7
        return (self.base_size - HEADER_SIZE + spare) & ~7


class Runtime:
    """One executable or library, each of which has its own types and heap."""

    def __init__(self, objfile: gdb.Objfile) -> None:
        self.objfile = objfile
        self.type_base = int(self.variable("cilc_type_base").address)
        self.table_type = objfile.lookup_static_symbol("CilcMethodTable").type
        self.tables: dict[int, Table] = {}

    def variable(self, name: str) -> gdb.Value:
        return self.objfile.lookup_global_symbol(name).value()

    def table(self, address: int) -> Table:
        if address not in self.tables:
            self.tables[address] = Table(self, address)
        return self.tables[address]

    def table_of(self, address: int) -> Table:
        return self.table(self.type_base + (read_int32(address) & 0xFFFFFFFF))


@functools.lru_cache(maxsize=None)
def runtimes() -> list[Runtime]:
    owners = (objfile for objfile in gdb.objfiles() if objfile.owner is None)
    return [Runtime(objfile) for objfile in owners if objfile.lookup_global_symbol("cilc_debugger_support")]


def forget_runtimes(_event: object) -> None:
    runtimes.cache_clear()


@dataclass
class Object:
    address: int
    table: Table

    @staticmethod
    def at(address: int, type_objfile: gdb.Objfile | None = None) -> Object | None:
        """The object at an address, which must be in the given file's runtime or else in the heap or image of one."""
        for runtime in runtimes():
            if type_objfile and runtime.objfile not in (type_objfile, type_objfile.owner):
                continue
            if not type_objfile and len(runtimes()) > 1 and not Heap(runtime).contains(address):
                continue
            try:
                return Object(address, runtime.table_of(address))
            except gdb.error:
                continue
        return None

    @property
    def length(self) -> int:
        return read_int32(self.address + ARRAY_LENGTH) if self.table.component_size else 0

    def text(self) -> gdb.LazyString:
        characters = gdb.Value(self.address + STRING_CHARS).cast(gdb.lookup_type("unsigned short").pointer())
        return characters.lazy_string("UTF-16LE", self.length)

    def dimensions(self) -> list[int]:
        return [read_int32(self.address + ARRAY_DATA + 4 * i) for i in range(self.table.bounds_count)] or [self.length]

    def elements(self) -> Iterator[gdb.Value]:
        first = value_at(self.address + ARRAY_DATA + 8 * self.table.bounds_count, self.table.element_type()).address
        return (first[i] for i in range(self.length))

    def contents(self) -> gdb.Value:
        return value_at(self.address, self.table.layout)

    def fields(self) -> list[gdb.Field]:
        return [] if self.table.layout is None else self.table.layout.fields()[1:]


class Heap:
    """Old objects have mark bits. Young ones lie end to end from the start of each run of unmarked lines."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.state = runtime, runtime.variable("cilc_heap")
        self.base, self.block_count = int(self.state["base"]), int(self.state["block_count"])
        support = runtime.variable("cilc_debugger_support")
        self.block_size, self.line_size = int(support["block_size"]), int(support["line_size"])
        self.small, self.large = int(support["small_kind"]), int(support["large_kind"])

    def contains(self, address: int) -> bool:
        return 0 <= address - self.base < self.block_count * self.block_size

    def block_bytes(self, table: str, index: int, size: int) -> bytes:
        return read(int(self.state[table]) + index * size, size)

    def marked_offsets(self, index: int) -> list[int]:
        marks = int.from_bytes(self.block_bytes("marks", index, self.block_size // WORD_SIZE // 8), "little")
        return [bit.start() * WORD_SIZE for bit in re.finditer("1", f"{marks:b}"[::-1])]

    def young_ranges(self, block: gdb.Value, index: int) -> list[tuple[int, int]]:
        if not block["young"]:
            return []
        if block["kept_to"]:
            return [(int(block["kept_from"]), int(block["kept_to"]))]
        lines = self.block_bytes("lines", index, self.block_size // self.line_size)
        return [(hole.start() * self.line_size, hole.end() * self.line_size) for hole in re.finditer(b"\0+", lines)]

    def parse(self, start: int, memory: bytes, offset: int) -> tuple[int, Table, int]:
        header, _sync, length = struct.unpack_from("<III", memory, offset)
        try:
            table = self.runtime.table(self.runtime.type_base + header)
        except gdb.error:
            raise gdb.GdbError(f"The heap is damaged, or a collection is under way: {start + offset:#x} should be an "
                               f"object, but its header is {header:#x}.") from None
        return start + offset, table, table.object_size(length)

    def small_objects(self, block: gdb.Value, index: int, start: int) -> list[tuple[int, Table, int]]:
        memory = read(start, self.block_size)
        found = {offset: self.parse(start, memory, offset) for offset in self.marked_offsets(index)}
        for offset, end in self.young_ranges(block, index):
            while offset < end and memory[offset:offset + 4] != bytes(4):
                found[offset] = self.parse(start, memory, offset)
                offset += found[offset][2]
        return [found[offset] for offset in sorted(found)]

    def objects(self) -> Iterator[tuple[int, Table, int]]:
        """The address, table and size of each object, ascending."""
        for index in range(self.block_count):
            block, start = self.state["blocks"][index], self.base + index * self.block_size
            if int(block["kind"]) == self.small:
                yield from self.small_objects(block, index, start)
            elif int(block["kind"]) == self.large and read_int32(start):
                yield self.parse(start, read(start, ARRAY_DATA), 0)


# Printers


def is_reference(value_type: gdb.Type) -> bool:
    if value_type.code != gdb.TYPE_CODE_PTR or value_type.target().strip_typedefs().code != gdb.TYPE_CODE_STRUCT:
        return False
    fields = value_type.target().strip_typedefs().fields()
    return bool(fields) and fields[0].name == "__header"


def holds_references(value_type: gdb.Type) -> bool:
    if value_type.code == gdb.TYPE_CODE_ARRAY:
        return holds_references(value_type.target())
    if value_type.code == gdb.TYPE_CODE_STRUCT:
        return any(holds_references(field.type) for field in value_type.fields())
    return is_reference(value_type)


def shallow(value: gdb.Value) -> gdb.Value:
    """Objects inside another are only named, since they may form a cycle. Being const marks a value as inside."""
    if value.is_optimized_out or not holds_references(value.type):
        return value
    if value.type.code == gdb.TYPE_CODE_ARRAY:
        return value.cast(shallow(value[0]).type.array(*value.type.range()))
    return value.cast(value.type.target().const().pointer() if is_reference(value.type) else value.type.const())


def is_const(value_type: gdb.Type) -> bool:
    return str(value_type).startswith("const ")


class Plain:
    def __init__(self, text: str | gdb.Value | gdb.LazyString | None) -> None:
        self._text = text

    def to_string(self) -> str | gdb.Value | gdb.LazyString | None:
        return self._text


class Record(Plain):
    def __init__(self, title: str | None, children: Children) -> None:
        super().__init__(title)
        self._children = children

    def children(self) -> Children:
        return ((name, shallow(value)) for name, value in self._children)


class Sequence(Record):
    def __init__(self, title: str, values: Iterator[gdb.Value], hint: str = "array") -> None:
        super().__init__(title, ((f"[{i}]", value) for i, value in enumerate(values)))
        self._hint = hint

    def display_hint(self) -> str:
        return self._hint


def elements_of(array: gdb.Value, count: gdb.Value) -> Iterator[gdb.Value]:
    found = Object.at(int(array), array.type.objfile)
    return itertools.islice(found.elements(), max(int(count), 0)) if found else iter(())


def dictionary_printer(title: str, contents: gdb.Value) -> Plain:
    used = (entry for entry in elements_of(contents["_entries"], contents["_count"]) if int(entry["next"]) >= -1)
    parts = (entry[part] for entry in used for part in ("key", "value"))
    return Sequence(f"{title}, Count {contents['_count'] - contents['_freeCount']}", parts, "map")


def object_printer(found: Object, is_inside: bool) -> Plain:
    table = found.table
    if table.is_string:
        return Plain(found.text() if found.length else '""')
    if table.is_value_type and table.layout is not None and not (is_inside and table.flags & HAS_REFERENCES):
        return Plain(shallow(found.contents()["value"]))
    title = f"{table.name} {found.address:#x}"
    if table.is_array:
        title += f", Length {' x '.join(map(str, found.dimensions()))}"
    if is_inside:
        return Plain(f"<{title}>")
    if table.is_array:
        return Sequence(title, found.elements())
    if table.layout is None:
        return Plain(title)
    contents = found.contents()
    if re.fullmatch(r"System\.Collections\.Generic\.List`1\[.*", table.name):
        return Sequence(f"{title}, Count {contents['_size']}", elements_of(contents["_items"], contents["_size"]))
    if re.fullmatch(r"System\.Collections\.Generic\.Dictionary`2\[.*", table.name):
        return dictionary_printer(title, contents)
    return Record(title, ((field.name, contents[field]) for field in found.fields()))


def decimal_text(value: gdb.Value) -> str:
    flags, digits = int(value["_flags"]), int(value["_hi32"]) << 64 | int(value["_lo64"])
    return f"{decimal.Decimal((flags < 0, tuple(map(int, str(digits))), -(flags >> 16 & 0xFF))):f}"


def struct_printer(value: gdb.Value) -> Plain | None:
    name = value.type.name or ""
    if name.startswith("System.Nullable`1["):
        return Plain(value["value"] if value["hasValue"] else "null")
    if name == "System.Decimal":
        return Plain(decimal_text(value))
    if re.match(r"System\.(ReadOnly)?Span`1\[", name):
        first, length = value["_reference"].address, int(value["_length"])
        return Sequence(f"{name}, Length {length}", (first[i] for i in range(length)))
    if is_const(value.type) and holds_references(value.type):
        return Record(None, ((field.name, value[field]) for field in value.type.fields()))
    return None


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value: gdb.Value) -> Plain | None:
        """What cannot be read, such as a variable that the optimiser has dropped a part of, is left to gdb."""
        try:
            if value.type.code == gdb.TYPE_CODE_STRUCT:
                return struct_printer(value)
            if not is_reference(value.type):
                return None
            if not value:
                return Plain("null")
            found = Object.at(int(value), value.type.objfile)
            return object_printer(found, is_const(value.type.target())) if found else None
        except gdb.error:
            return None


# Commands


def require_runtimes() -> list[Runtime]:
    if not runtimes():
        raise gdb.GdbError("No program that cilc built with -g is loaded, or its .dbg file was not found.")
    if not gdb.selected_inferior().pid:
        raise gdb.GdbError("The program is not running, and no core file is loaded.")
    return runtimes()


def parse_address(text: str) -> int:
    """Takes any expression, or bare hexadecimal digits as SOS does."""
    if not text:
        raise gdb.GdbError("Give an address or an expression.")
    if re.fullmatch("[0-9a-fA-F]{12,16}", text) and not re.fullmatch("[1-9][0-9]*", text):
        return int(text, 16)
    try:
        return int(gdb.parse_and_eval(text))
    except gdb.error as error:
        raise gdb.GdbError(str(error)) from None


def print_facts(facts: dict[str, object]) -> None:
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        print(f"{name + ':':{width}}{value}")


def type_name(value_type: gdb.Type) -> str:
    return value_type.target().name if is_reference(value_type) else str(value_type)


class Options(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise gdb.GdbError(f"{message}; see help {self.prog}")


class DumpHeap(gdb.Command):
    """List the objects in the managed heap, and their total for each type.
Usage: dumpheap [-stat] [-short] [-type TEXT] [-mt ADDRESS] [-min SIZE] [-max SIZE]

  -stat        Only the totals.
  -short       Only the addresses.
  -type TEXT   Only types whose name contains TEXT.
  -mt ADDRESS  Only the type with this method table.
  -min, -max   Only objects of at least, or at most, so many bytes.

Dead objects are listed until the collector has found them."""

    @staticmethod
    def parse(argument: str) -> argparse.Namespace:
        parser = Options(prog="dumpheap", add_help=False)
        parser.add_argument("-stat", action="store_true")
        parser.add_argument("-short", action="store_true")
        parser.add_argument("-type", default="")
        parser.add_argument("-mt", type=parse_address)
        parser.add_argument("-min", type=functools.partial(int, base=0), default=0)
        parser.add_argument("-max", type=functools.partial(int, base=0), default=1 << 64)
        return parser.parse_args(gdb.string_to_argv(argument))

    def invoke(self, argument: str, _from_tty: bool) -> None:
        self.dont_repeat()
        options, heaps = self.parse(argument), [Heap(runtime) for runtime in require_runtimes()]
        counts: Counter[Table] = Counter()
        sizes: Counter[Table] = Counter()
        if not options.stat and not options.short:
            print(f"{'Address':>16} {'MT':>16} {'Size':>12}")
        for address, table, size in itertools.chain.from_iterable(heap.objects() for heap in heaps):
            is_of_type = options.mt in (None, table.address) and options.type in table.name
            if is_of_type and options.min <= size <= options.max:
                counts[table] += 1
                sizes[table] += size
                if not options.stat:
                    print(f"{address:#x}" if options.short else f"{address:#16x} {table.address:#16x} {size:12,}")
        if options.short:
            return
        print(f"Statistics:\n{'MT':>16} {'Count':>10} {'TotalSize':>14} Class Name")
        for table in sorted(sizes, key=lambda each: (sizes[each], each.name)):
            print(f"{table.address:#16x} {counts[table]:10,} {sizes[table]:14,} {table.name}")
        print(f"Total {sum(counts.values()):,} objects, {sum(sizes.values()):,} bytes")


class DumpObj(gdb.Command):
    """Show a managed object: its type, size and fields.
Usage: dumpobj EXPRESSION"""

    def invoke(self, argument: str, _from_tty: bool) -> None:
        require_runtimes()
        address = parse_address(argument)
        found = Object.at(address)
        if not found:
            raise gdb.GdbError(f"There is no managed object at {address:#x}.")
        table, size = found.table, found.table.object_size(found.length)
        facts: dict[str, object] = {"Name": table.name, "MethodTable": f"{table.address:#x}",
                                    "Size": f"{size}({size:#x}) bytes"}
        if table.is_array:
            facts["Array"] = f"Rank {len(found.dimensions())}, Number of elements {found.length}"
        if table.component_size:
            reference = gdb.Value(address).cast(table.object_reference_type())
            facts["String" if table.is_string else "Content"] = reference
        print_facts(facts)
        if table.layout is None and not table.is_array:
            print("The fields are unknown, because this type was made at run time.")
        elif not table.is_array:
            self.print_fields(found)

    @staticmethod
    def print_fields(found: Object) -> None:
        rows = [("Offset", "Type", "VT", "Name", "Value")]
        for field in sorted(found.fields(), key=lambda each: each.bitpos):
            rows.append((f"{field.bitpos // 8:x}", type_name(field.type), "No" if is_reference(field.type) else "Yes",
                         field.name, str(shallow(found.contents()[field]))))
        widths = [max(len(row[column]) for row in rows) for column in range(4)]
        print("Fields:")
        for row in rows:
            print(*(cell.ljust(width) for cell, width in zip(row, widths)), row[4], sep="  ")


def symbol_at(address: int) -> str:
    found = re.match(r"(.*?)( \+ \d+)? in section ", gdb.execute(f"info symbol {address:#x}", to_string=True))
    return found[1] if found else ""


class DumpMT(gdb.Command):
    """Show a method table, as dumpheap and dumpobj give its address.
Usage: dumpmt [-md] ADDRESS

  -md  Also list the virtual slots, and the methods that interface calls reach."""

    def invoke(self, argument: str, _from_tty: bool) -> None:
        words = argument.split()
        candidates, address = require_runtimes(), parse_address(" ".join(word for word in words if word != "-md"))
        runtime = min(candidates, key=lambda each: (address - each.type_base) % (1 << 64))
        try:
            table = runtime.table(address)
        except gdb.error:
            raise gdb.GdbError(f"There is no method table at {address:#x}.") from None
        slots = self.slots(table)
        print_facts(self.facts(table) | {"Slots in VTable": len(slots)})
        if "-md" in words:
            self.print_methods(table, slots)

    @staticmethod
    def facts(table: Table) -> dict[str, object]:
        value, definition = table.value, table.value["info"]["definition"]
        facts: dict[str, object] = {"Name": table.name}
        if definition:
            facts["Module"] = definition["assembly"]["module_name"].string("utf-8")
            facts["mdToken"] = f"{int(definition['token']):08x}"
        if value["parent"]:
            facts["Parent"] = f"{int(value['parent']):#x} {table.related(value['parent']).name}"
        interfaces = [table.related(value["interfaces"][i]).name for i in range(int(value["interface_count"]))]
        return facts | {"BaseSize": f"{table.base_size:#x}", "ComponentSize": f"{table.component_size:#x}",
                        "ContainsPointers": str(bool(table.flags & HAS_REFERENCES)).lower(),
                        "HasFinalizer": str(bool(table.flags & HAS_FINALIZER)).lower(),
                        "Interfaces": ", ".join(interfaces) or "none"}

    @staticmethod
    def slots(table: Table) -> list[int]:
        """The table's symbol says where they end. One that was made at run time has no symbol."""
        first, own = table.value["slots"][0].address, symbol_at(table.address)
        within = itertools.takewhile(lambda i: own and symbol_at(int(first + i)) == own, itertools.count())
        return [int(first[i]) for i in within]

    @staticmethod
    def print_methods(table: Table, slots: list[int]) -> None:
        print(f"{'Slot':>9} {'Entry':>16} Name")
        for index, code in enumerate(slots):
            print(f"{index:9} {code:#16x} {symbol_at(code) if code else '(never called)'}")
        entries = table.value["dispatch"]
        for index in range(int(table.value["dispatch_mask"]) // entries.type.target().sizeof + 1):
            code = int(entries[index]["code"])
            if entries[index]["key"]:
                print(f"{'interface':>9} {code:#16x} {symbol_at(code)}")


def install() -> None:
    """Several files may each bring this script, so running it again must do no harm."""
    gdb.printing.register_pretty_printer(None, Printers("cilc"), replace=True)
    DumpHeap("dumpheap", gdb.COMMAND_DATA)
    DumpObj("dumpobj", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
    DumpMT("dumpmt", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
    for event in gdb.events.new_objfile, gdb.events.clear_objfiles, gdb.events.stop, gdb.events.exited:
        event.connect(forget_runtimes)
    signals = " ".join(f"SIG{number}" for number in STOP_SIGNALS)
    gdb.execute(f"handle {signals} SIGPIPE nostop noprint pass", to_string=True)
    # Code that has no source is said to be in this file.
    if " IL " not in gdb.execute("info skip", to_string=True):
        gdb.execute("skip file IL", to_string=True)


install()
