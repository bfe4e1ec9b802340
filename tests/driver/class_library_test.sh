# shellcheck shell=bash
# Resources, settings, and what the class library needs of the machine.

# configure PROGRAM PROPERTIES
configure() {
    echo "{\"runtimeOptions\": {\"configProperties\": {$2}}}" >"$1.runtimeconfig.json"
}

without_libraries() {
    [[ -f hide.so ]] || "$CC" -shared -fPIC "$CILC_SOURCE/tests/driver/fixtures/library/hide_libraries.c" -o hide.so
    env -i LD_PRELOAD=./hide.so "$@"
}

# expect_abort PATTERN COMMAND...
expect_abort() {
    local said status=0
    ulimit -c 0
    said=$("${@:2}" 2>&1) || status=$?
    [[ $status == 134 && $said =~ $1 ]] || fail "exit status $status: $said"
}

test_satellites_and_dynamic_dependencies_need_no_files_or_jit() {
    for file in resources.dll {de,de-AT}/resources.resources.dll; do take "library/$file" "in [1]/$file"; done
    compile 'in [1]/resources.dll' --no-jit
    rm -r 'in [1]'
    expect_output "one of Words.de-AT, two of Words.de, three of Words" ./resources words:de-AT
    expect_output "one of Words.de, two of Words.de, three of Words" ./resources words:de-CH
    expect_output "one of Words, two of Words, three of Words" ./resources words:fr
    expect_output $'de-AT\nFileNotFoundException' ./resources satellite:de-AT satellite:fr
    expect_output "by a reader of its own" ./resources custom
    expect_output $'0\n0\n0\nPlatformNotSupportedException' ./resources System.Math:{Cbrt,Sinh} System.Math{F,}:Tanh
}

test_missing_icu_and_openssl_are_named_with_their_mends() {
    take standalone.dll
    compile standalone.dll
    expect_output $'400\npacked\nTrue 1.414' without_libraries ./standalone runtime
    expect_abort 'install libicu.*System.Globalization.Invariant' without_libraries ./standalone culture
    expect_abort 'libssl3.*--static-openssl' without_libraries ./standalone random
    expect_abort 'PlatformNotSupportedException: OpenSSL is required' without_libraries ./standalone hash
}

test_invariant_globalization_needs_no_icu() {
    take numbers.dll
    configure numbers '"System.Globalization.Invariant": true'
    compile numbers.dll
    expect_output "12 34 TEXT True absent -5 1.5 [] absent False" without_libraries LANG=sv_SE ./numbers
    if grep -q libicuuc numbers; then fail "the program has the code that loads ICU"; fi
}

test_a_setting_wins_over_a_listener() {
    take library/hearing.dll
    configure hearing '"System.Diagnostics.Tracing.EventSource.IsSupported": false'
    compile hearing.dll
    expect_output "False True" ./hearing
}

test_diagnostics_are_off_in_a_program_that_cannot_tell() {
    take settings.dll
    compile settings.dll
    expect_output $'false\nfalse' ./settings System.Diagnostics.{Tracing.EventSource,Metrics.Meter}.IsSupported
}
