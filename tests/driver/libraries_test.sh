# shellcheck shell=bash
# --shared and --archive, used from C, C++ and Python.

sources=$(realpath "$(dirname "${BASH_SOURCE[0]}")/fixtures/libraries")

enter_awkward_folder() {
    mkdir "mes bibliothèques"
    cd "mes bibliothèques" || return
}

# build_pair OPTION-OF-ONE OPTION-OF-TWO OPTION...
build_pair() {
    enter_awkward_folder
    take one.dll
    take two.dll
    compile "$1" "$PWD/one.dll" "${@:3}"
    compile "$2" "$PWD/two.dll" "${@:3}"
}

# link_host ARGUMENT...: the linker must have nothing to say.
link_host() {
    "$CC" -Wall -Wextra -Werror -B "$(dirname "$(realpath "$LLD")")" -I . "$sources/host.c" -o host "$@" -lm 2>warnings
    expect_output "" cat warnings
}

expect_host_to_work() {
    expect_output $'425\nHello, Zoë!\ninitialised 1 1\nfinalised 1 1\nhandled 2 2' timeout 100 ./host
}

# expect_death WAY SIGNAL PATTERN
expect_death() {
    local status=0
    (ulimit -c 0 && exec ./host "$1") 2>log || status=$?
    expect_output "$2" kill -l $status
    [[ $(<log) =~ $3 ]] || fail "expected /$3/: $(<log)"
}

exported_names() {
    nm --defined-only --extern-only --format=just-symbols "$@" | paste -sd ' '
}

one_exports="one_calls_on_this_thread one_churn one_folder one_greet one_initializations one_recurse one_throw"
one_exports+=" one_use_own_threads one_weigh"

test_two_shared_libraries_serve_c() {
    build_pair --shared --shared
    expect_output "$one_exports" exported_names --dynamic libone.so
    link_host -L . -lone -ltwo -Wl,-rpath,"$PWD"
    expect_host_to_work
    CILC_GC_STRESS=1 expect_host_to_work
    expect_death throw ABRT 'Unhandled exception. System.InvalidOperationException: 42.*Exports.Throw'
    expect_death recurse ABRT '^Stack overflow.*Exports.Deeper'
    expect_death fault SEGV '^$'
    expect_death coroutine ABRT "coroutine's stack"
    expect_death fork ABRT '^[^:]*called after fork[^:]*$'
    expect_no_temporaries
}

test_two_shared_libraries_serve_python() {
    build_pair --shared --shared
    expect_output $'7998000\nHello, Zoë!\n'"$PWD"$'/\n1\n2' timeout 100 python3 -X faulthandler "$sources/host.py"
}

test_two_archives_share_a_program() {
    build_pair --archive --archive
    expect_output "$one_exports" exported_names libone.a
    local options
    for options in -fuse-ld=bfd '-fuse-ld=lld -Wl,--gc-sections' '-fuse-ld=bfd -no-pie -Wl,--gc-sections' \
        '-fuse-ld=lld -static-pie'; do
        read -ra options <<<"$options"
        link_host libone.a libtwo.a "${options[@]}"
        expect_host_to_work
    done
    expect_death recurse ABRT '^Stack overflow.*Exports.Deeper'

    "$CC" -shared -o libboth.so -Wl,--whole-archive libone.a libtwo.a -Wl,--no-whole-archive -lm
    link_host "$PWD/libboth.so"
    expect_host_to_work
}

test_optimised_libraries_of_both_kinds() {
    build_pair --shared --archive -O2
    link_host -L . -lone libtwo.a -Wl,-rpath,"$PWD"
    expect_host_to_work
    CILC_GC_STRESS=1 expect_host_to_work
}

test_header_spells_types_and_names() {
    enter_awkward_folder
    take Types.dll
    mkdir "en-têtes"
    compile --shared Types.dll -o libTypes.so.1 --header "en-têtes/libTypes.h"
    expect_output "./en-têtes/libTypes.h" find . -name '*.h'
    local language
    for language in c:c11 c++:c++11; do
        "$CC" -x "${language%:*}" -std="${language#*:}" -Wall -Wextra -pedantic -Werror -I "en-têtes" "$sources/types.c" \
            -x none libTypes.so.1 -o types
        LD_LIBRARY_PATH=. ./types
    done
}

test_library_writes_a_profile() {
    build_pair --shared --shared --profile-generate
    CILC_PROFILE=one.profile python3 -c 'import ctypes; ctypes.CDLL("./libone.so").one_churn(100, None)'
    compile --shared one.dll --profile-use one.profile --dump-ir >dump
    grep -q '^# entries in the profile: 100$' dump
}

test_header_of_the_user_is_kept() {
    take one.dll
    echo precious >api.h
    expect_error CILC0011 "would replace 'api.h'" --shared one.dll -o api.so.1.2
    expect_error CILC0011 "both the library and its header" --shared one.dll -o api.so --header ./api.so
    expect_error CILC0011 "also an input" --shared one.dll --header one.dll
    expect_error CILC0011 "missing/api.h" --archive one.dll --header missing/api.h
    compile --archive one.dll -o api.a --header api.h
    compile --archive one.dll -o api.a
    grep -q one_greet api.h
}

test_bad_exports_are_refused() {
    local name
    for name in hello twice libc version flag; do take $name.dll; done
    expect_error CILC0017 "exports nothing" --shared hello.dll
    expect_error CILC0017 "both Refused.First.* and Refused.Second.* as 'first'" --shared twice.dll
    expect_error CILC0017 "'free', which would replace a C function" -O0 --shared libc.dll
    expect_error CILC0017 "'free', which would replace a C function" -O0 --archive libc.dll
    expect_error CILC0017 "EntryPoint of Refused.Second.* cannot be a symbol" --shared version.dll
    expect_error CILC0017 "System.Boolean is not blittable" --archive flag.dll
    expect_error CILC0010 "both --shared and -c" --shared -c hello.dll
    expect_error CILC0010 "only a library has a header" --header hello.h hello.dll
}

test_libraries_with_a_jit_share_a_process() {
    take Dynamic.dll
    compile --shared Dynamic.dll -o first.so
    cp first.so second.so
    expect_output "Guidé😀 Guidé😀" python3 -c '
import ctypes
functions = [ctypes.CDLL(name).describe for name in ("./first.so", "./second.so")]
for function in functions:
    function.restype = ctypes.c_char_p
print(*(function(b"System.Guid").decode() for function in functions))'
}
