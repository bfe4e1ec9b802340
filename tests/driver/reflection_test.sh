# shellcheck shell=bash
# Plug-ins, roots, and programs without the JIT.

take_plug_ins() {
    take plug_ins/host.dll app/host.dll
    take plug_ins/Contract.dll app/Contract.dll
    for variant in first second; do
        take plug_ins/Contract.dll $variant/Contract.dll
        take plug_ins/Shout.dll $variant/Shout.dll
        take plug_ins/$variant/Marks.dll $variant/Marks.dll
    done
}

test_plug_ins_load_into_contexts() {
    take_plug_ins
    compile app/host.dll
    rm -r app
    expect_output "$(<"$CILC_SOURCE/tests/driver/fixtures/plug_ins/host.out")" ./host
    [[ $(./host encode) == *"--embed-assembly System.Web.HttpUtility." ]] || fail "the option is not named"
    [[ $(./host type "System.Web.HttpUtility, System.Web.HttpUtility") == *"--embed-assembly System.Web.HttpUtility." ]] ||
        fail "a type of the framework seems not to exist"
    expect_output none ./host type "Absent, Absent"
    ! grep -q SocketAsyncContext host || fail "an assembly is embedded only because the overlay patches it"
    "$CC" -shared -fPIC -xc - -o first/libanswers.so <<<'int answer(const char *text) { return *text; }'
    expect_output 102 ./host native
}

test_plug_in_uses_an_embedded_framework_assembly() {
    take_plug_ins
    compile app/host.dll --embed-assembly System.Web.HttpUtility
    expect_output "a+b" ./host encode
}

test_no_jit_warns_and_throws_by_name() {
    take plug_ins/by_name.dll
    take plug_ins/Contract.dll
    local said
    said=$(compile by_name.dll --no-jit 2>&1)
    [[ $said == *"warning CILC0030: "*"Type.MakeGenericType"* ]] || fail "no warning: $said"
    rm Contract.dll
    said=$(./by_name)
    [[ $said == $'found by name\n007\n'*"Queue\`1[System.TimeOnly]..ctor()"*"--no-jit"* ]] || fail "got: $said"
}

test_roots_spare_the_jit() {
    take plug_ins/by_name.dll
    take plug_ins/Contract.dll
    cat >rd.xml <<'END'
<Directives><Application><Assembly Name="System.Private.CoreLib">
  <Type Name="System.Collections.Generic.Queue`1[[System.TimeOnly]]" Dynamic="Required All" />
</Assembly></Application></Directives>
END
    echo '<linker><assembly fullname="System.Private.CoreLib">
        <type fullname="System.String"><method name="PadLeft" /></type></assembly></linker>' >linker.xml
    compile by_name.dll --roots rd.xml --roots linker.xml --root-assembly Contract
    expect_output $'found by name\n007\n0' env CILC_LOG=jit ./by_name 2>log
    if grep -E 'Greet|PadLeft|Queue' log; then fail "the JIT compiled a root"; fi

    echo '<linker>' >broken.xml
    expect_error CILC0013 "'broken.xml', line" by_name.dll --roots broken.xml
}
