# shellcheck shell=bash
# What a build leaves behind.

test_help_and_version() {
    [[ $("$CILC" --help) == "Usage: cilc "*--reference* ]]
    [[ $("$CILC" --version) =~ ^cilc\ [0-9.]+\ \(\.NET\ [0-9.]+,\ LLVM\ [0-9.]+\)$ ]]
}

test_executable_needs_only_glibc() {
    take hello.dll app/hello.dll
    compile app/hello.dll
    rm -r app
    expect_output hello env -i ./hello
    expect_output "" sed -E '/linux-vdso|ld-linux-x86-64|lib[cm]\.so\.6/d' <(ldd hello)
    expect_no_temporaries
}

# expect_object_to_link OPTION...
expect_object_to_link() {
    take hello.dll
    compile -c hello.dll "$@"
    readelf --sections --wide hello.o >sections
    expect_output 1 grep -cE ' cilc_code | \.debug_' sections
    local flags linker
    flags=$("$CILC" --print-link-flags) # A path, which may have spaces, and one option.
    for linker in bfd lld; do
        "$CC" -B "$(dirname "$(realpath "$LLD")")" -fuse-ld=$linker hello.o -o hello "${flags% *}" "${flags##* }" \
            2>warnings
        expect_output "" cat warnings
        expect_output hello ./hello
    done
}

test_object_links_with_cc() {
    expect_object_to_link -O0
}

test_optimised_object_links_with_cc() {
    expect_object_to_link -O2
}

test_awkward_paths() {
    local input="-é dir/@a 'b' \$(c);.dll" output='-ü "out"/@x *'
    take hello.dll "$input"
    mkdir -- "${output%/*}"
    compile -o "$output" -- "$input"
    expect_output hello "./$output"
}

test_output_is_reproducible() {
    take hello.dll
    compile hello.dll -o first
    compile hello.dll -o second
    cmp first second
}

test_stages_can_be_shown() {
    take hello.dll
    compile hello.dll --dump-ir --emit-llvm --timings --keep-temporaries >dump 2>log
    grep -q Main dump
    grep -q '^define ' hello.*.ll
    grep -qE '^total +[0-9.]+ s$' log
    [[ -f $(sed -n 's/^cilc: temporary files are in //p' log)/trace_table.o ]]
}

test_only_observable_static_constructors_remain() {
    take build_time.dll
    compile build_time.dll --dump-ir >dump
    sed -n 's/^function "\[build_time\]\(.*\)::\.cctor()".*/\1/p' dump | sort >remaining
    expect_output "Egg Hashes Hen NeedsPrints PerThread Prints ReadsElement ReadsField ReadsStatic Slow Throws WritesStatic" \
        paste -sd ' ' remaining
    grep -q '^# left to run time: it uses a thread static' dump
}

test_other_processors() {
    take hello.dll
    local cpu
    for cpu in x86-64-v2 native; do
        compile hello.dll --cpu $cpu -j1
        expect_output hello ./hello
    done
}

test_existing_output_survives_bad_input() {
    take greeting.dll
    echo precious >greeting
    expect_error CILC0006 Greeter greeting.dll
    expect_output precious cat greeting
}

test_existing_output_survives_a_failed_link() {
    take hello.dll
    echo precious >hello
    install -D "$CILC" bin/cilc
    mkdir lib
    cp -rs "${CILC%/bin/*}/lib/cilc" lib
    rm lib/cilc/libcilc_runtime.a
    if bin/cilc -O0 hello.dll 2>log; then fail "the link succeeded without a runtime"; fi
    grep -q 'error CILC0014' log
    expect_output precious cat hello
    expect_no_temporaries
}

# The IR dump fills a pipe that is not drained, which holds the build at a known point.
test_signal_leaves_nothing_behind() {
    take hello.dll
    echo precious >hello
    mkfifo pipe
    local signal status
    for signal in INT TERM HUP; do
        env --default-signal "$CILC" -O0 hello.dll --dump-ir >pipe &
        status=0
        {
            read -r
            kill -$signal $!
            wait $! || status=$?
        } <pipe
        expect_output $signal kill -l $status
        expect_output precious cat hello
        expect_no_temporaries
    done
}

test_ten_gigabytes_of_garbage_fit_in_100_megabytes() {
    take garbage.dll
    compile garbage.dll
    expect_output 10 /usr/bin/time -f %M -o peak ./garbage
    (($(<peak) * 1024 < 100000000)) || fail "the peak was $(<peak) KiB"
}
