# shellcheck shell=bash
# Builds and runs a test program as its `// test:` lines say, which docs/testing.md describes. Recording and checking
# share this, so that dotnet and the compiled program run under the same conditions.

source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# prepare_program SOURCE FOLDER: reads the directives, and builds FOLDER/assemblies/app.dll, with libNAME.so
# beside it if there is a NAME.c.
prepare_program() {
    local directive words options=()
    program=$(realpath -- "$1") scratch=$2
    expected_status=0 arguments=() environment=(LANG=C.UTF-8 LC_ALL=C.UTF-8 TZ=UTC)
    while read -r directive words; do
        mapfile -t words < <(xargs -r printf '%s\n' <<<"$words")
        case $directive in
        optimised | x86-64-v2 | jit) ;; # For CMake.
        debug) options+=(--debug) ;;
        exit) expected_status=${words[0]} ;;
        arguments) arguments+=("${words[@]}") ;;
        environment) environment+=("${words[@]}") ;;
        *) die "$program: unknown directive '$directive'" ;;
        esac
    done < <(sed -nE "s,^(//|') test: ,,p" "$program")
    "$root/scripts/assemble" "${options[@]}" "$program" "$scratch/assemblies/app.dll"
    if [[ -f ${program%.*}.c ]]; then
        "${CC:-cc}" -O2 -shared -fPIC "${program%.*}.c" -o "$scratch/assemblies/lib$(basename "${program%.*}").so"
    fi
}

# run_program COMMAND...: runs it in an empty folder, leaving FOLDER/out and FOLDER/err. Fails on the wrong status.
run_program() {
    local input=${program%.*}.in status=0
    [[ -f $input ]] || input=/dev/null
    mkdir "$scratch/empty"
    ulimit -c 0
    env -C "$scratch/empty" "${environment[@]}" "$@" "${arguments[@]}" <"$input" >"$scratch/out" 2>"$scratch/err" ||
        status=$?
    ((status == expected_status)) && return
    cat "$scratch/err" >&2
    echo "$program: exit status $status, expected $expected_status" >&2
    return 1
}
