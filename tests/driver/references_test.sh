# shellcheck shell=bash
# Where assemblies and settings come from.

# write_deps PROGRAM LIBRARY-PROPERTIES
write_deps() {
    cat >"$1.deps.json" <<END
{
  "runtimeTarget": {"name": ".NETCoreApp,Version=v10.0"},
  "targets": {".NETCoreApp,Version=v10.0": {"$1/1.0.0": {"runtime": {"$1.dll": {}}}, "Library/1.0.0": {$2}}},
  "libraries": {
    "$1/1.0.0": {"type": "project", "sha512": ""},
    "Library/1.0.0": {"type": "package", "sha512": ""}
  }
}
END
}

# expect_program TEXT PROGRAM [OPTION]...
expect_program() {
    compile "${@:2}" -o program
    expect_output "$1" ./program
}

test_library_is_initialized_before_its_field_is_read() {
    take reader.dll
    take Initialized.dll
    expect_program 42 reader.dll
}

test_library_beside_the_program_in_any_case() {
    take greeting.dll app/greeting.dll
    take portable/Greeter.dll app/GREETER.dll
    expect_program portable app/greeting.dll
}

test_linked_program_finds_libraries_beside_its_target() {
    take greeting.dll app/greeting.dll
    take portable/Greeter.dll app/Greeter.dll
    ln -s app/greeting.dll link.dll
    expect_program portable link.dll
}

test_reference_option_outranks_the_programs_folder() {
    take greeting.dll
    take portable/Greeter.dll
    take unix/Greeter.dll folder/Greeter.dll
    take linux/Greeter.dll elsewhere/renamed.dll
    expect_program unix greeting.dll -r folder
    expect_program linux greeting.dll -r folder -r elsewhere/renamed.dll
}

test_missing_reference_of_a_library_throws_only_when_used() {
    take greeting.dll
    take portable/Greeter.dll
    expect_program portable greeting.dll
    expect_output "not found" ./program optional
}

test_deps_json_chooses_the_closest_platform() {
    take greeting.dll
    take portable/Greeter.dll
    take unix/Greeter.dll runtimes/unix/lib/Greeter.dll
    take linux/Greeter.dll runtimes/linux/lib/Greeter.dll
    write_deps greeting '"runtime": {"lib/net8.0/Greeter.dll": {}}, "runtimeTargets": {
        "runtimes/win/lib/Greeter.dll": {"rid": "win", "assetType": "runtime"},
        "runtimes/unix/lib/Greeter.dll": {"rid": "unix", "assetType": "runtime"},
        "runtimes/linux/lib/Greeter.dll": {"rid": "linux", "assetType": "runtime"}}'
    expect_program linux greeting.dll
}

test_copy_of_a_framework_assembly_yields_unless_it_is_newer() {
    take encode.dll
    take System.Web.HttpUtility.dll
    expect_program "the+framework" encode.dll
    write_deps encode '"runtime": {"lib/System.Web.HttpUtility.dll": {"assemblyVersion": "9.0.0.0"}}'
    expect_program "the+framework" encode.dll
    write_deps encode '"runtime": {"lib/System.Web.HttpUtility.dll": {"assemblyVersion": "99.0.0.0"}}'
    expect_program "the program's copy" encode.dll
}

test_runtimeconfig_is_built_in() {
    take settings.dll
    printf '\xEF\xBB\xBF' >settings.runtimeconfig.json
    sed 's/$/\r/' >>settings.runtimeconfig.json <<'END'
{ // A comment with a " in it.
  "runtimeOptions": {
    "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
    "configProperties": {"Text": "a \"//\" b /* é */", /* between */ "Switch": true, "Count": 42, "Ratio": 0.1}
  }
}
END
    compile settings.dll
    rm settings.runtimeconfig.json
    expect_output $'a "//" b /* é */\ntrue\n42\n0.1\nunset' ./settings Text Switch Count Ratio Other
}

test_dotnet_framework_program_from_mcs() {
    take framework4.exe
    expect_program 1,4,9 framework4.exe
}

test_assembly_of_several_modules() {
    take modular.exe
    take Part.netmodule
    expect_program "Part 42 modular" modular.exe
}
