# shellcheck shell=bash
# A program that ends badly prints and exits as on dotnet, with lines if its PDB is sound.

build_fatal() {
    take fatal.dll
    take fatal.pdb
    take fatal.runtimeconfig.json
    compile fatal.dll -o fatal
}

# ending COMMAND...: prints its standard error and exit status.
ending() {
    local status=0
    ulimit -c 0
    "$@" 2>&1 || status=$?
    echo "status $status"
}

# expect_same_endings SED-SCRIPT WAY...: the script takes out what may differ.
expect_same_endings() {
    local way
    for way in "${@:2}"; do
        diff -u <(ending "$DOTNET" fatal.dll "$way" | sed -E "$1") <(ending ./fatal "$way" | sed -E "$1")
    done
}

expect_no_lines() {
    compile fatal.dll -o fatal
    [[ $(ending ./fatal main) == *$'   at Program.Main(String[] arguments)\n'* ]] || fail "$(ending ./fatal main)"
}

test_fatal_errors_are_as_on_dotnet() {
    build_fatal
    expect_same_endings '' main static_constructor fail_fast fail_fast_null fail_fast_exception assert trace wild_pointer
}

# dotnet's own frames depend on what was inlined when the framework was built.
test_unhandled_exceptions_of_other_threads_are_as_on_dotnet() {
    build_fatal
    expect_same_endings '/^   at System\./d' thread pool finalizer async_void
}

# The depth differs, and with it the frame at which the stack ends.
test_stack_overflow_is_as_on_dotnet() {
    build_fatal
    expect_same_endings 's/[0-9]+ times/N times/' overflow_wide
    expect_same_endings 's/[0-9]+ times/N times/; /Program\.P[io]ng/d' overflow
    [[ $(ending ./fatal overflow) == *'   at Program.Pong(Int64, System.String)'* ]] || fail "no recursion is listed"
}

test_fault_near_null_is_named() {
    build_fatal
    [[ $(ending ./fatal null_pointer) == *NullReferenceException*'at Program.Store(Int64)'*'status 134' ]] ||
        fail "$(ending ./fatal null_pointer)"
}

test_embedded_pdb_gives_lines() {
    take embedded/fatal.dll
    take fatal.runtimeconfig.json
    compile fatal.dll -o fatal
    expect_same_endings '' main
}

test_missing_stale_or_damaged_pdb_is_ignored() {
    take fatal.dll
    expect_no_lines
    take hello.pdb fatal.pdb
    expect_no_lines
    take fatal.pdb
    truncate -s 300 fatal.pdb
    expect_no_lines
}
