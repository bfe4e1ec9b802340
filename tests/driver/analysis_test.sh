# shellcheck shell=bash
# cilc inspect, size and why.

here=$(dirname "${BASH_SOURCE[0]}")

# expect_lines COMMAND...: each line of standard input must be one of the command's, apart from runs of spaces.
expect_lines() {
    "$@" </dev/null >raw
    sed -E 's/ +/ /g; s/^ //' raw >said
    while IFS= read -r wanted; do grep -qxF -- "$wanted" said || fail "expected '$wanted' in: $(<raw)"; done
}

test_inspect_shows_headers_tables_and_il() {
    take names.dll "dépôt 1/names.dll"
    cd "dépôt 1" || exit
    expect_lines "$CILC" inspect names.dll <<'END'
CLI flags 0x00000001, IL only
Entry point 0x06000001 int32 <Module>::Main()
Assembly names, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null
0x06 MethodDef 2 28
END
    expect_lines "$CILC" inspect names.dll --table typeref --token 0x70000001 --il all <<'END'
String 0x70000001: "say \"é\"\n"
.method public static int32 Odd.</script><img src=x onerror=alert(1)>&amp;é@::bell\u0007(int32) // 0x06000002
.locals init (int32[1...3,0...], method void *(int32))
IL_0000: ldarg.0
IL_0001: switch (IL_001e, IL_001e)
IL_0014: ldc.r8 0.5
IL_001e: leave.s IL_0021
.try IL_0000 to IL_0020 fault handler IL_0020 to IL_0021
END
    grep -qE '^0x01000001 Scope=0x2300000. Name="Object" Namespace="System" // \[System.Runtime\]System.Object$' said
    expect_error CILC0010 "no table 'Methods'" inspect names.dll --table Methods
    expect_error CILC0020 'no token 0x06000003' inspect names.dll --token 06000003
    expect_error CILC0020 "no method or type 'ain'" inspect names.dll --il ain
}

test_inspect_shows_layouts_and_slots() {
    take release/debugged.dll
    expect_lines "$CILC" inspect debugged.dll --type Book --type Shop.Point --type 'System.Nullable`1[Shop.Point]' <<'END'
sealed class Shop.Book
Layout: 48 bytes, aligned to 8
16 8 Shop.Item Next, from Shop.Item
32 16 Shop.Point Shelf
4 112 Shop.Book.Price(System.Int32)
4 4 (padding)
1 88 Shop.Point.ToString()
Equals -> Shop.Point.Equals(Shop.Point)
8 16 Shop.Point value
END
    expect_error CILC0020 "cannot load the type 'Shop.Pen'" inspect debugged.dll --type Shop.Pen
}

test_inspect_reads_all_of_the_core_library() {
    local library=${CILC%/*}/../lib/cilc/framework/System.Private.CoreLib.dll
    "$CILC" inspect "$library" --table all --il all | grep -c '^\.method' >count
    expect_output "MethodDef $(<count)" sed -nE 's/^ +0x06 (MethodDef) +([0-9]+) .*/\1 \2/p' <("$CILC" inspect "$library")
    expect_lines "$CILC" inspect "$library" --type System.Decimal <<<'8 8 System.UInt64 _lo64'
}

test_inspect_reports_damage() {
    take names.dll
    head -c 700 names.dll >short.dll
    expect_error CILC0005 "'short.dll' is not a valid .NET assembly: the file is truncated" inspect short.dll
    # Main's call now names a method that does not exist.
    LC_ALL=C sed 's/\x16\x28\x02\x00\x00\x06/\x16\x28\x09\x00\x00\x06/' names.dll >bad.dll
    ! "$CILC" inspect bad.dll --il all >said 2>error || fail "the damage went unreported"
    grep -q 'CILC0005.*the token 0x06000009 names no row' error
    grep -q 'call  *<damaged: ' said
    grep -q 'ldc.r8' said
}

test_why_prints_the_chain() {
    take release/debugged.dll
    "$CILC" why debugged.dll Program::Note >said
    expect_output "  calls Shop.Program.Main(System.String[])" sed -n 3p said
    expect_output "  calls Shop.Program.Note(System.Int32)" tail -1 said
    expect_lines "$CILC" why debugged.dll 'List<T>.AddWithResize' --cpu x86-64-v2 <<'END'
calls System.Collections.Generic.List`1[System.String].AddWithResize(System.String)
END
    expect_lines "$CILC" why debugged.dll Shop.Book <<<'names the type Shop.Book'
    expect_error CILC0020 "no method or type 'Point.PrintMembers'" why debugged.dll Point.PrintMembers
}

test_size_accounts_for_every_byte() {
    take names.dll
    compile -g names.dll -o "café 1" 2>warning
    "$CILC" size "café 1" -o sizes.json
    /usr/bin/python3 "$here/check_sizes.py" json sizes.json "café 1"
    "$CILC" size "café 1" --depth 4 >text
    grep -qE "^ +$(stat -c %s "café 1") 100\.0% .* café 1$" text
    grep -qF '        bell\u0007' text

    strip "café 1"
    "$CILC" size "café 1" >text
    grep -q ' System.Private.CoreLib$' text
    rm "café 1.dbg"
    expect_error CILC0001 'it has no symbols' size "café 1"
    expect_error CILC0001 'not an ELF file' size names.dll -o never.html
    expect_error CILC0001 'cilc did not build it' size "$CILC"
    head -c 5000 "café 1" >short
    expect_error CILC0001 'truncated' size short
}

test_size_treemap_works_in_a_browser() {
    take names.dll "dépôt 1/names.dll"
    cd "dépôt 1" || exit
    compile names.dll -o "café <b>"
    "$CILC" size "café <b>" -o "tailles é.html"
    /usr/bin/python3 "$here/check_sizes.py" html "tailles é.html" "café <b>"
}
