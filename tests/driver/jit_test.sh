# shellcheck shell=bash
# Code that is compiled at run time.

# compiled_by_jit DEPTH: how many instantiations of Descend the run compiles.
compiled_by_jit() {
    CILC_LOG=jit ./nesting "$1" 2>&1 | grep -c '^jit: .*Program::Descend' || true
}

test_jit_compiles_only_what_the_build_left() {
    take nesting.dll
    compile nesting.dll
    expect_output 500 ./nesting 500 # Any writable code would add to it.
    expect_output 0 compiled_by_jit 3
    expect_output 24 compiled_by_jit 39

    local status=0
    (ulimit -c 0 && ./nesting 20 overflow) 2>errors || status=$?
    expect_output 134 echo "$status"
    grep -q '^Stack overflow\.$' errors
    grep -A2 '^Repeated [0-9]* times:$' errors | grep -q 'at Program.Overflow'
    grep -q 'at Program.Main' errors

    (ulimit -v 400000 -f 1000 && expect_output 40 ./nesting 40)
}

test_profile_has_the_next_build_compile_what_the_jit_did() {
    take nesting.dll
    compile nesting.dll --profile-generate
    expect_output 30 ./nesting 30
    sed -i 's/"run_time":\[/&"[gone]A:B#0","[nesting]Program:Descend#0<","[nesting]Program{99}",/' nesting.profile
    compile nesting.dll --profile-use nesting.profile
    expect_output 0 compiled_by_jit 30
    expect_output 2 compiled_by_jit 32
}

test_program_that_needs_no_jit_has_none() {
    take hello.dll
    compile hello.dll
    if grep -q cilc-jit hello; then fail "hello contains the JIT"; fi
}

test_frames_of_a_plug_in_have_the_lines_of_its_pdb() {
    take plug_ins/traced.dll copy/traced.dll
    take plug_ins/traced.pdb copy/traced.pdb
    take plug_ins/traced.dll
    take plug_ins/traced.pdb
    compile traced.dll
    grep -q secondCopy traced.pdb
    if grep -q secondCopy traced; then fail "the program holds the names of its locals"; fi
    expect_output 9 ./traced copy/traced.dll
    mv copy/traced.pdb moved.pdb
    expect_output 0 ./traced copy/traced.dll
    expect_output 9 ./traced copy/traced.dll moved.pdb
}
