# shellcheck shell=bash
# A program contains, and loads, only what it needs.

test_icu_is_loaded_when_a_result_depends_on_it() {
    take numbers.dll
    compile numbers.dll
    local start="12 34 TEXT True absent"
    expect_output "$start -5 1.5 [] absent True" env -i ./numbers
    expect_output "$start -5 1.5 [] absent True" env -i LANG=de_DE.UTF-8 LC_ALL=C.UTF-8 ./numbers
    expect_output "$start -5 1,5 [de-DE] loaded True" env -i LANG=de_DE.UTF-8 ./numbers
    expect_output "$start −5 1,5 [sv-SE] loaded True" env -i LANG=C LC_MESSAGES=sv_SE ./numbers
    expect_output "$start -5 1.5 [] absent False" env -i LANG=sv_SE DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 ./numbers
}

test_dead_paths_bring_in_no_code() {
    take hello.dll
    compile hello.dll --dump-ir >dump
    expect_output "" sed -n '/^function ".*\(DateTimeFormatInfo\|Dragon4\|Hashtable\|ThreadPool\|TimeZoneInfo\)/p' dump
}
