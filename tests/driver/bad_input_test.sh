# shellcheck shell=bash
# Each bad input gets one line with its cause and mend.

needs_framework() {
    echo "{\"runtimeOptions\": {$1}}" >hello.runtimeconfig.json
    take hello.dll
}

test_missing_file() {
    expect_error CILC0001 "'absent.dll': No such file" absent.dll
    expect_error CILC0001 "'absent.xml'.*--roots" "$CILC_ASSEMBLIES/hello.dll" --roots absent.xml
    expect_error CILC0001 "'two.lines.dll'" $'two\nlines.dll'
}

test_folder_as_input() {
    mkdir project
    expect_error CILC0001 "is a folder" project
}

test_native_launcher_points_at_its_assembly() {
    cp /bin/true my.app
    expect_error CILC0002 "is native code" my.app -o out
    take hello.dll my.app.dll
    expect_error CILC0002 "compile 'my.app.dll' instead" my.app -o out
}

test_windows_launcher_points_at_its_assembly() {
    take hello.dll
    take hello.dll hello.exe
    local cli_directory=$((0x168))
    dd if=/dev/zero of=hello.exe bs=1 seek=$cli_directory count=8 conv=notrunc status=none
    expect_error CILC0002 "compile 'hello.dll' instead" hello.exe
}

test_library() {
    take Extra.dll
    expect_error CILC0003 "no entry point" Extra.dll
}

test_reference_assembly() {
    take ref/Greeter.dll
    take greeting.dll
    expect_error CILC0004 "'Greeter.dll' is a reference assembly" Greeter.dll
    expect_error CILC0004 "Greeter.dll' is a reference assembly" greeting.dll
}

test_truncated_image() {
    local size
    for size in 0 1 64 200 600 1500 $(($(stat -c %s "$CILC_ASSEMBLIES/hello.dll") - 1)); do
        head -c "$size" "$CILC_ASSEMBLIES/hello.dll" >hello.dll
        expect_error CILC0005 "'hello.dll' is not a valid .NET assembly" hello.dll
    done
}

test_source_file_as_input() {
    echo 'System.Console.WriteLine();' >hello.fs
    echo '<Project Sdk="Microsoft.NET.Sdk" />' >hello.sln
    cp hello.fs hello.dll
    expect_error CILC0005 "name its project" hello.fs
    expect_error CILC0005 "name its project" hello.sln
    expect_error CILC0005 "not a PE file" hello.dll
}

test_truncated_dependency() {
    take greeting.dll
    head -c 1000 "$CILC_ASSEMBLIES/portable/Greeter.dll" >Greeter.dll
    expect_error CILC0005 "Greeter.dll' .* truncated" greeting.dll
}

test_missing_dependency() {
    take greeting.dll
    expect_error CILC0006 "'Greeter', which 'greeting.dll' needs.* -r" greeting.dll
    expect_error CILC0001 "'absent.dll'" greeting.dll -r absent.dll
}

test_missing_file_of_deps_json() {
    take hello.dll
    echo '{"runtimeTarget": {"name": "t"}, "targets": {"t": {"Gone/1.0": {"runtime": {"lib/Gone.dll": {}}}}}}' \
        >hello.deps.json
    expect_error CILC0006 "Gone.dll' is missing, though '.*hello.deps.json' lists it" hello.dll
}

test_newer_dotnet_by_runtimeconfig() {
    needs_framework '"framework": {"name": "Microsoft.NETCore.App", "version": "11.0.0-preview.1"}'
    expect_error CILC0007 "needs .NET 11.0.*net10.0" hello.dll
}

test_newer_dotnet_by_reference() {
    take future.dll
    expect_error CILC0007 "'future.dll' needs .NET 11.0" future.dll
}

test_other_shared_framework() {
    needs_framework '"frameworks": [{"name": "Microsoft.NETCore.App"}, {"name": "Contoso.App"}]'
    expect_error CILC0008 "Contoso.App" hello.dll
    needs_framework '"includedFrameworks": [{"name": "Other.App"}]'
    expect_error CILC0008 "Other.App" hello.dll
}

test_web_framework_without_an_sdk() {
    needs_framework '"frameworks": [{"name": "Microsoft.NETCore.App"}, {"name": "Microsoft.AspNetCore.App"}]'
    NUGET_PACKAGES=$PWD/packages DOTNET=$PWD/absent expect_error CILC0016 "to fetch ASP.NET Core" hello.dll
    NUGET_PACKAGES=$PWD/packages DOTNET=$PWD/absent expect_error CILC0016 "to fetch" inspect hello.dll --type Program
}

test_malformed_json() {
    needs_framework $'\n"tfm"'
    expect_error CILC0009 "hello.runtimeconfig.json' is not valid JSON at line 2" hello.dll
    needs_framework ''
    echo '[]' >hello.deps.json
    expect_error CILC0009 "hello.deps.json' does not hold a JSON object" hello.dll
}

test_bad_command_line() {
    expect_error CILC0010 "no program"
    expect_error CILC0010 "both 'a.dll' and 'b.dll'" a.dll b.dll
    expect_error CILC0010 "no option '--fast'" a.dll --fast
    expect_error CILC0010 "'-o' needs a value" a.dll -o
    expect_error CILC0010 "level '7'" a.dll -O7
    expect_error CILC0010 "'0' is not a number of threads" a.dll -j0
    expect_error CILC0010 "no processor 'z80'" a.dll --cpu z80
}

test_output_that_is_an_input() {
    take greeting.dll
    take portable/Greeter.dll
    take greeting.runtimeconfig.json
    ln -s greeting.dll link
    local output
    for output in ./greeting.dll link Greeter.dll greeting.runtimeconfig.json; do
        expect_error CILC0011 "is also an input" greeting.dll -o "$output"
    done
    local option
    touch named
    for option in --roots --native-library --depends-on; do
        expect_error CILC0011 "is also an input" greeting.dll "$option" named -o named
    done
}

test_output_that_cannot_be_written() {
    take hello.dll
    mkdir folder
    mkfifo pipe
    expect_error CILC0011 "cannot write 'absent/hello'" hello.dll -o absent/hello
    expect_error CILC0011 "'folder' is a folder" hello.dll -o folder
    expect_error CILC0011 "not a regular file" hello.dll -o pipe
}

test_compiler_without_its_support_files() {
    take hello.dll
    install -D "$CILC" bin/cilc
    CILC=bin/cilc expect_error CILC0012 "lib/cilc/framework" hello.dll
}
