# shellcheck shell=bash
# Response files, depfiles, and what a build shows while it runs.

test_response_files_hold_arguments() {
    take hello.dll "é dir/hello.dll"
    printf '\xEF\xBB\xBF-O0 @inner\r\n-o "it'\''s a"\\ program\r\n' >outer
    echo "'é dir/hello.dll'" >inner
    "$CILC" @outer
    expect_output hello "./it's a program"

    echo @loop >loop
    echo '"open' >open
    printf 'a\0b' >wide
    expect_error CILC0001 "cannot read the response file 'absent'" @absent
    expect_error CILC0001 "Is a directory" "@é dir"
    expect_error CILC0010 "includes itself" @loop
    expect_error CILC0010 "never closed" @open
    expect_error CILC0010 "is not text" @wide
    expect_error CILC0010 "'CS0168' is not the code" --no-warn CS0168
}

test_depfile_lists_what_was_read() {
    local folder="a \$b #é"
    take greeting.dll "$folder/greeting.dll"
    take portable/Greeter.dll "$folder/Greeter.dll"
    take Extra.dll "$folder/Extra.dll"
    take hello.dll "$folder/unused.dll"
    printf 'app:\n\t@echo stale\ninclude app.d\n' >Makefile
    compile "$folder/greeting.dll" -o app --depfile app.d
    touch "$folder/unused.dll"
    make --question
    touch "$folder/Greeter.dll"
    expect_output stale make --no-print-directory
    rm -r "$folder"
    expect_output stale make --no-print-directory

    take hello.dll
    expect_error CILC0011 "is also an input" -O0 hello.dll --depfile hello.dll
    expect_error CILC0011 "cannot write 'absent/hello.d'.*--depfile" hello.dll --depfile absent/hello.d
    expect_error CILC0011 "both the output and its depfile" hello.dll --depfile ./hello
    expect_error CILC0011 "both the debug file and its depfile" hello.dll -g --depfile hello.dbg
    take hello.dll "a;b.dll"
    expect_error CILC0011 "cannot hold the semicolon" -O0 "a;b.dll" -o hello --depfile hello.d
}

# A stand-in for the SDK that takes its time, then fails.
write_slow_sdk() {
    printf '#!/bin/sh\ntouch started\nsleep 2\necho too slow\nexit 1\n' >slow
    chmod +x slow
    touch app.csproj
    export DOTNET=$PWD/slow TERM=xterm
}

test_progress_shows_only_on_a_terminal() {
    write_slow_sdk
    script --quiet --command "\"\$CILC\" app.csproj" /dev/null </dev/null >screen
    grep -q $'\rcilc: dotnet build (1 s)\e\\[K' screen
    grep -q $'\r\e\\[Ktoo slow' screen

    "$CILC" app.csproj 2>messages && fail "the SDK's failure was lost"
    expect_output "too slow" sed /CILC0016/d messages
}

test_interrupted_project_leaves_nothing() {
    write_slow_sdk
    env --default-signal=INT "$CILC" app.csproj 2>messages &
    until [[ -e started ]]; do sleep 0.05; done
    kill -INT $!
    local status=0
    wait $! || status=$?
    ((status == 130))
    expect_output "" cat messages
    expect_output $'app.csproj\nmessages\nslow\nstarted' ls -A
}
