# shellcheck shell=bash
# What passes a limit of docs/limits.md, or is nonsense, still compiles, and throws when it is used.

# repeat COUNT LINE: each copy has its number for @, and the one before for ~.
repeat() {
    seq "$1" | awk -v line="$2" '{ text = line; gsub(/@/, $1, text); gsub(/~/, $1 - 1, text); print text }'
}

# expect_thrown PATTERN BODY [TYPES [DAMAGE]]: calls a method with that body and an int32 argument. DAMAGE is a sed
# script for the assembly's bytes.
expect_thrown() {
    cat >app.il <<END
.assembly extern mscorlib { }
.assembly app { }
${3:-}
.method static void Tested(int32 a) { .maxstack 65535
  $2
  ret
}
.method static void Main() { .entrypoint .maxstack 2
  .try { ldc.i4.1 call void Tested(int32) leave done }
  catch [mscorlib]System.Exception { call void [mscorlib]System.Console::WriteLine(object) leave done }
  done: ret
}
END
    ilasm /quiet /output:app.dll app.il
    LC_ALL=C sed -i "${4:-}" app.dll
    CILC_VERIFY=1 compile app.dll -o app
    [[ $(./app) =~ $1 ]] || fail "expected /$1/: $(./app)"
}

test_import_that_keeps_restarting() {
    expect_thrown "Tested.*too large or too complex" \
        "ldc.i4.0 L0: $(repeat 4000 'L@: ldarg.0 brtrue L~') conv.i ldarg.0 brtrue L4000 pop"
}

test_too_many_clauses() {
    expect_thrown "more than 8192 exception clauses" "$(repeat 8193 '.try { leave E@ } finally { endfinally } E@: nop')"
}

test_struct_with_too_many_references() {
    local struct='extends [mscorlib]System.ValueType'
    expect_thrown "to 524,288 references" "sizeof S24 pop" ".class sealed S0 $struct { .field object a }
        $(repeat 24 ".class sealed S@ $struct { .field valuetype S~ a .field valuetype S~ b }")"
}

test_struct_that_contains_itself() {
    expect_thrown "Could not load type 'Loop'" "ldftn void Loop::Take(valuetype Loop) pop" \
        ".class sealed Loop extends [mscorlib]System.ValueType {
            .field valuetype Loop inner
            .method static void Take(valuetype Loop a) { ret } }"
}

# The override's signature is made to count two generic parameters, though it has the row of one.
test_override_with_too_few_generic_parameters() {
    expect_thrown TypeLoadException "ldtoken Derived call class [mscorlib]System.Type
            [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle) throw" \
        ".class abstract Base { .method public virtual instance void Take<T, U>() { ret } }
        .class abstract Derived extends Base { .method public virtual instance void Take<T>() { ret } }" \
        's/\x04\x30\x01\x00\x01/\x04\x30\x02\x00\x01/'
}

test_local_of_type_void() {
    expect_thrown InvalidProgramException ".locals (void nothing) ldloc.0"
}

test_integer_as_array() {
    expect_thrown NullReferenceException "ldarg.0 ldarg.0 sub ldarg.0 ldelem.ref throw"
}

test_vector_as_integer() {
    expect_thrown InvalidProgramException \
        ".locals (valuetype [System.Runtime.Intrinsics]System.Runtime.Intrinsics.Vector128\`1<int32> v) ldloc.0 conv.i8 throw" \
        ".assembly extern System.Runtime.Intrinsics { }"
}

test_integer_as_string() {
    expect_thrown NullReferenceException \
        "ldarg.0 ldarg.0 sub ldc.i4.0 callvirt instance char [mscorlib]System.String::get_Chars(int32) pop"
}
