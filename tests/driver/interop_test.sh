# shellcheck shell=bash
# Native libraries: linked in, or put beside the output.

make_answers() {
    echo 'int answer(const char *text) { return 38 + (int)__builtin_strlen(text); }' >answers.c
    "$CC" -c -fPIC answers.c
    mkdir -p "$(dirname "$1")"
    "$CC" -shared answers.o -o "$1"
}

test_direct_pinvoke_links_an_archive_or_a_shared_library() {
    take native.dll
    make_answers 'built here/libanswers.so'
    ar rc libstatic.a answers.o
    mkdir static shared
    compile native.dll -o static/app --direct-pinvoke 'libanswers!answer' --linker-arg=-L. --linker-arg=-lstatic
    compile native.dll -o shared/app --direct-pinvoke answers --native-library 'built here/libanswers.so'
    rm -r 'built here'
    expect_output 42 static/app
    expect_output app ls static
    expect_output 42 shared/app
    [[ $(compile native.dll --direct-pinvoke other 2>&1) == *"warning CILC0032: no DllImport matches 'other'"* ]]
}

test_an_inlined_native_call_has_an_aligned_stack() {
    take aligned.dll
    echo 'int misalignment(void) { return (int)((long)__builtin_frame_address(0) % 16); }' >frames.c
    "$CC" -c -fPIC frames.c
    compile aligned.dll -O2 --direct-pinvoke frames --native-library frames.o
    ./aligned
}

test_a_packages_native_library_is_put_beside_the_output() {
    take native.dll in/native.dll
    make_answers in/runtimes/linux-x64/native/libanswers.so
    install -D /dev/null in/runtimes/osx/native/libanswers.dylib
    cat >in/native.deps.json <<'JSON'
{"runtimeTarget": {"name": "t"}, "targets": {"t": {"Answers/1.0": {"runtimeTargets": {
  "runtimes/linux-x64/native/libanswers.so": {"rid": "linux-x64", "assetType": "native"},
  "runtimes/osx/native/libanswers.dylib": {"rid": "osx", "assetType": "native"}}}}}}
JSON
    mkdir -p out blocked/libanswers.so
    expect_error CILC0011 "libanswers.so' is a folder" -O0 in/native.dll -o blocked/app
    compile in/native.dll -o out/app
    rm -r in
    expect_output $'app\nlibanswers.so' ls out
    expect_output 42 out/app
}

test_only_an_earlier_copy_of_a_native_library_is_replaced() {
    take native.dll in/native.dll
    make_answers in/libanswers.so
    touch -d yesterday in/libanswers.so
    echo precious >libanswers.so
    expect_error CILC0011 "would replace './libanswers.so', which is newer" -O0 in/native.dll
    rm libanswers.so
    compile in/native.dll
    echo older >>in/libanswers.so
    touch -d 'last week' in/libanswers.so
    compile in/native.dll
    cmp libanswers.so in/libanswers.so
}

test_a_program_for_windows_is_refused() {
    take native.dll
    echo '{"runtimeOptions": {"framework": {"name": "Microsoft.WindowsDesktop.App"}}}' >native.runtimeconfig.json
    expect_error CILC0008 'Windows Forms or WPF, which only Windows has' native.dll
    take forms.dll
    expect_error CILC0008 'Windows Forms, which only Windows has' forms.dll
    take com.dll
    expect_error CILC0008 'COM \(Shell\), which only Windows has' com.dll
}
