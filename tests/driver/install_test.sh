# shellcheck shell=bash
# An installed cilc: its parts, and the build systems that use it.

# Installs cilc, then moves the installation to a folder with an awkward name.
install_cilc() {
    cmake --install "$CILC_PREFIX" --prefix "$PWD/first" >/dev/null
    installed="$PWD/outils à moi"
    mv first "$installed"
}

expect_up_to_date() {
    "$@" >log
    expect_output "" sed -n -E '/Compiling|cilc" /p' log
}

test_installation_works_alone() {
    install_cilc
    take hello.dll
    env -i "$installed/bin/cilc" -O0 hello.dll
    expect_output hello ./hello
    expect_output "" find "$installed" ! -perm -o=r
    grep -q 'NET Foundation' "$installed/share/doc/cilc/copyright"
    test -s "$installed/lib/cilc/framework/THIRD-PARTY-NOTICES.TXT"
}

test_every_option_is_documented() {
    groff -man -Tutf8 -ww -P-cbou -rLL=200n "$CILC_PREFIX/share/man/man1/cilc.1" >manual 2>warnings
    expect_output "" cat warnings
    local option
    for option in $("$CILC" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -o -- '--.*'); do
        grep -qe "$option" manual || fail "the manual page lacks $option"
        grep -qe "$option" "$CILC_SOURCE/docs/usage.md" || fail "docs/usage.md lacks $option"
    done
}

# complete_line WORD...: what bash offers for the last word.
complete_line() {
    # shellcheck source=/dev/null
    source "$CILC_PREFIX/share/bash-completion/completions/cilc"
    # shellcheck disable=SC2317 # The completion calls it.
    compopt() { :; }
    # shellcheck disable=SC2034 # The completion reads them.
    COMP_WORDS=(cilc "$@") COMP_CWORD=$#
    _cilc cilc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || :
    echo "${COMPREPLY[*]}"
}

test_bash_completes() {
    touch "an app.dll"
    expect_output "--profile-generate --profile-use" complete_line --prof
    expect_output "x86-64-v2 x86-64-v3" complete_line --cpu x
    expect_output native complete_line --cpu = n
    expect_output -O0 complete_line -O0
    expect_output "an app.dll" complete_line -O0 an
    expect_output inspect complete_line insp
    expect_output "" complete_line inspect --prof
}

test_cmake_builds_the_examples() {
    install_cilc
    cp -r "$CILC_SOURCE/examples" "les exemples"
    local build=(cmake --build "là bas")
    cmake -S "les exemples/cmake" -B "là bas" -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_PREFIX_PATH="$installed" >log
    "${build[@]}"
    expect_output "5 values from 3 to 21, median 8" "là bas/median"
    expect_output ".txt            1 files         2 lines" bash -c 'mkdir t; seq 2 >t/a.txt; "là bas/linecount" t'
    expect_output "" find "les exemples" -name obj
    expect_up_to_date "${build[@]}"

    sed -i 's/values from/numbers from/' "les exemples/library/Statistics/Statistics.cs"
    "${build[@]}" >log
    expect_output 1 grep -c Compiling log
    expect_output "5 numbers from 3 to 21, median 8" "là bas/median"
}

test_cmake_makefiles_follow_an_assembly() {
    install_cilc
    mkdir "le projet" && cd "le projet" || return
    take greeting.dll
    take Extra.dll
    take portable/Greeter.dll
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(p NONE)' 'find_package(cilc 0.1 REQUIRED)' \
        'cilc_add_executable(greet greeting.dll OPTIONS -O0)' >CMakeLists.txt
    cmake -B bâti -G "Unix Makefiles" -DCMAKE_PREFIX_PATH="$installed" >log
    cmake --build bâti
    [[ $(bâti/greet) == *portable* ]]
    expect_up_to_date cmake --build bâti
    take linux/Greeter.dll
    cmake --build bâti
    [[ $(bâti/greet) == *linux* ]]
}

test_make_builds_the_library_example() {
    cp -r "$CILC_SOURCE/examples/library" "ma bibliothèque"
    local make=(make -C "ma bibliothèque" "CILC=$CILC" CILCFLAGS=-O0)
    "${make[@]}"
    expect_output "5 values from 3 to 21, median 8" "ma bibliothèque/median"
    "${make[@]}" --question
    touch "ma bibliothèque/Statistics/Statistics.cs"
    "${make[@]}" --question && fail "make did not notice the change"
    return 0
}
