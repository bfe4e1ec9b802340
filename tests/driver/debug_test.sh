# shellcheck shell=bash
# -g, under gdb. Each test works in a folder, and on a program, whose names have spaces and accents.

sources=$(dirname "${BASH_SOURCE[0]}")/fixtures
program="./café au lait"

# build debug|release OPTION...
build() {
    mkdir -p "répertoire d'essai"
    cd "répertoire d'essai" || exit
    for part in dll pdb runtimeconfig.json; do take "$1/debugged.$part"; done
    "$CILC" debugged.dll -o "$program" "${@:2}"
}

# The place of the line whose comment is this.
at() {
    echo "debugged.cs:$(grep -n "// $1\$" "$sources/debugged.cs" | cut -d: -f1)"
}

# Runs the commands on standard input, and keeps what gdb says. Arguments go to gdb.
plain_gdb() {
    cat >commands
    DEBUGINFOD_URLS='' timeout 120 gdb -nx -batch -iex "set substitute-path /source '$sources'" -iex 'set width 0' \
        -x commands "$@" >said 2>&1 || fail "gdb failed: $(<said)"
    ! grep -E 'Python Exception|SIG3[0-9]|SIGURG' said || fail "$(<said)"
}

scripted_gdb() {
    plain_gdb -iex "add-auto-load-safe-path $PWD" "$@"
}

# Each line of standard input must be part of a line of what gdb said, in this order. @ stands for an address.
expect_said() {
    local wanted rest
    rest=$(sed -E 's/0x[0-9a-f]{8,}/@/g; s/[[:blank:]]+/ /g' said)$'\n'
    while IFS= read -r wanted; do
        [[ $rest == *"$wanted"* ]] || fail "expected '$wanted' in: $(<said)"
        rest=${rest#*"$wanted"}
    done
}

test_debug_file_is_linked_to_its_program() {
    build debug -O0 -g
    expect_no_temporaries
    readelf -SW "$program" >sections
    grep -q gnu_debuglink sections
    expect_output 0 awk '/\.debug_/ { n++ } END { print n + 0 }' sections
    expect_output "$(readelf -n "$program" | grep 'Build ID')" grep 'Build ID' <(readelf -n "$program.dbg")
    expect_output "$(readelf -lW "$program")" readelf -lW "$program.dbg"
    nm "$program" | sed -n 's/ . .debugged.Shop.Book::Price(Int32)$//p' | addr2line -f -e "$program.dbg" >said
    expect_said <<<$'Shop.Book.Price\n/source/debugged.cs:'

    compile debugged.dll -o plain
    expect_output "$(./plain)" "$program"
    compile debugged.dll -o whole --embed-debug
    [[ ! -e whole.dbg ]] || fail "--embed-debug wrote a debug file"
    plain_gdb whole <<<"info line Shop.Book.Price"
    expect_said <<<'of "/source/debugged.cs" starts at address'
}

test_debug_file_appears_only_with_its_program() {
    take hello.dll
    mkdir app.dbg
    expect_error CILC0011 "'app.dbg' is a folder" -O0 -g hello.dll -o app
    compile -g hello.dll 2>warning
    grep -q "warning CILC.*'hello.dll' has no portable PDB" warning
}

test_gdb_breaks_and_steps_without_the_script() {
    build debug -O0 -g
    plain_gdb "$program" <<END
break $(at price)
break $(at measure)
break $(at continue)
break $(at 'second loop')
break $(at lambda)
break $(at resumed)
break $(at getter)
break $(at collected)
run
backtrace 2
next
print each + pages
print this.Shelf
step
finish
set var each = 50
finish
next
continue
print point
print wide.E
continue
info locals
continue
print i
continue
up
info locals
continue
print kept
continue
continue
print 'Shop.Program.notes'
continue
delete
break $(at initialiser)
run
END
    expect_said <<END
Shop.Book.Price (this=@, count=2) at /source/$(at price)
in Shop.Program.Main (args=@) at /source/$(at call)
Program.Note(each);
= 352
= {X = 3, Y = 1.5}
Shop.Program.Note (value=32)
Value returned is \$3 = 100
// values
total=@@: 100, letter=233 u'é', flag=true) at /source/$(at measure)
= {X = 100, Y = 2.5}
= 9
// continue
i = 1
sum = 0
// second loop
= 70
value=7) at /source/$(at lambda)
calls = 5
factor = 3
// resumed
= 21
// getter
// collected
= 1132
exited normally
Shop.Program..cctor () at /source/$(at initialiser)
END
}

test_gdb_script_prints_values() {
    build debug -O0 -g
    scripted_gdb "$program" <<END
break $(at values)
run
info locals
print book.Next.Name
print numbers.data[2]
step
dumpobj book
dumpobj grid
python
try:
    gdb.execute("dumpobj 12")
except gdb.error as error:
    print(error)
end
python gdb.execute(f"dumpmt -md {Object.at(int(gdb.parse_and_eval('words'))).table.address}")
python gdb.execute(f"dumpmt -md {Object.at(int(gdb.parse_and_eval('book'))).table.address:016x}")
END
    expect_said <<'END'
book = Shop.Book @ = {Name = "Grüße \"世界\"", Colour = Blue, Next = <Shop.Book @>, pages = 320, Shelf = {X = 3, Y = 1.5}}
numbers = System.Int32[] @, Length 3 = {1, 2, 3}
grid = System.Int32[,] @, Length 2 x 2 = {1, 2, 3, 4}
words = System.Collections.Generic.List`1[System.String] @, Count 2 = {"one", null}
Count 2 = {["Ann"] = 31, ["Cy"] = 9}
boxed = 42
some = 7
none = null
tail = System.ReadOnlySpan`1[System.Int32], Length 2 = {2, 3}
price = -12.50
total = 64
= "Grüße \"世界\""
= 3
Console.WriteLine(Measure(
Name: Shop.Book
Size: 48(0x30) bytes
10 Shop.Item No Next <Shop.Book @>
1c int Yes pages 320
Array: Rank 2, Number of elements 4
There is no managed object at 0xc.
Name: System.Collections.Generic.List`1[System.String]
Module: System.Private.CoreLib.dll
Name: Shop.Book
Parent: @ Shop.Item
BaseSize: 0x38
0 0x0 (never called)
1 @ System.Object::ToString()
END
}

# 601 books are old, and 400 young.
test_gdb_script_walks_the_heap_of_a_core_file() {
    build debug -O0 -g
    ulimit -f 1000000 # In case the heap's whole reservation is written.
    scripted_gdb "$program" <<<$'run crash\ngenerate-core-file core'
    (($(stat -c %s core) < 500000000)) || fail "the core file has $(stat -c %s core) bytes"
    scripted_gdb "$program" core <<'END'
dumpheap -stat -type Shop.Book
dumpheap -min 100000
print 'Shop.Program.stock'.data[999]
thread 1
frame function Shop.Program.Main
dumpobj args
END
    expect_said <<'END'
@ 1,001 48,048 Shop.Book
Total 1,001 objects, 48,048 bytes
@ 1 100,024 System.Byte[]
Total 1 objects
= Shop.Book @ = {Name = null, Colour = Red, Next = null, pages = 320
Content: System.String[] @, Length 1 = {"crash"}
END
}

# The instructions, without the addresses in them.
instructions() {
    objdump -d --no-show-raw-insn --no-addresses -j cilc_code "$1" | sed -E '1,3d; s/#.*//; s/-?0x[0-9a-f]+\(%rip\)//' | cksum
}

test_optimised_code_is_debuggable_and_unchanged() {
    build release -g
    "$CILC" debugged.dll -o plain
    expect_output "$(instructions plain)" instructions "$program"
    expect_output "$(./plain)" "$program"
    scripted_gdb "$program" <<END
break $(at price)
break $(at measure)
break $(at resumed)
break $(at heap)
run
print pages
next
step
continue
print point
continue
print kept
continue
print ages
END
    expect_said <<END
Shop.Book.Price (this=Shop.Book @ = {...}, count=2) at /source/$(at price)
= 320
Shop.Program.Note (value=32)
letter=233 u'é', flag=true) at /source/$(at measure)
= {X = 64, Y = 2.5}
= 21
Count 2 = {["Ann"] = 31, ["Cy"] = 9}
END
}
