# shellcheck shell=bash
# --static, --sysroot and --target.

# in_root FOLDER COMMAND...: anyone but root needs a user namespace for chroot.
in_root() {
    local as_root=()
    ((EUID == 0)) || as_root=(unshare --map-root-user)
    env -i "${as_root[@]}" /usr/sbin/chroot "$@"
}

# expect_stop PATTERN COMMAND...
expect_stop() {
    if (ulimit -c 0 && "${@:2}") 2>log; then fail "the program did not stop"; fi
    grep -qe "$1" log || fail "expected /$1/: $(<log)"
}

test_static_program_runs_in_an_empty_root() {
    take standalone.dll
    mkdir root
    compile --static standalone.dll -o root/app
    expect_output $'400\npacked\nTrue 1.414' in_root root /app runtime
    [[ $(in_root root /app load) == *"--static cannot load a library"* ]]
    expect_stop --static-icu in_root root /app culture
    expect_stop --static-openssl in_root root /app hash
}

test_static_program_has_a_jit() {
    take Dynamic.dll
    mkdir root
    compile --static Dynamic.dll -o root/app
    expect_output "Guidé😀" in_root root /app System.Guid
}

test_static_program_links_icu_and_openssl() {
    take standalone.dll
    mkdir root
    compile --static --static-icu --static-openssl standalone.dll -o root/app
    expect_output "İ 1.234,5 -1" in_root root /app culture
    expect_output "BA7816BF True" in_root root /app hash
}

# A root with this machine's libc in Fedora's places, behind absolute links that lead nowhere on this machine.
make_sysroot() {
    local name
    mkdir -p "$1"/{usr/lib/gcc/x86_64-redhat-linux/{9,14},store}
    ln -s /store "$1/usr/lib64"
    ln -s ../../usr/./lib64 "$1/lib64"
    ln -s lib64 "$1/lib" # Debian's loader looks there.
    for name in Scrt1.o crti.o crtn.o libc.so.6 libm.so.6 libc_nonshared.a ld-linux-x86-64.so.2; do
        cp "$("$CC" -print-file-name=$name)" "$1/store"
    done
    for name in crtbeginS.o crtendS.o libgcc.a; do
        cp "$("$CC" -print-file-name=$name)" "$1/usr/lib/gcc/x86_64-redhat-linux/14"
    done
    echo obsolete >"$1/usr/lib/gcc/x86_64-redhat-linux/9/crtbeginS.o"
}

test_sysroot_supplies_every_system_file() {
    local root="la racine é"
    take hello.dll
    make_sysroot "$root"
    compile hello.dll --target linux-x64 --sysroot "$root" -o "$root/hello"
    expect_output hello in_root "$root" /hello

    local file
    for file in "$root"/store/* "$root"/usr/lib/gcc/*/14/{crtendS.o,libgcc.a}; do
        mv "$file" aside
        expect_error CILC0018 "has no ${file##*/} for x86-64" hello.dll --sysroot "$root"
        mv aside "$file"
    done
    expect_error CILC0018 "has no rcrt1.o" hello.dll --sysroot "$root" --static
}

test_other_architectures_are_refused() {
    take hello.dll
    make_sysroot root
    echo 'int answer;' >other.c
    "$CC" -m32 -c other.c
    ar rc libother.a other.o
    expect_error CILC0019 "'other.o' is for 32-bit x86" hello.dll --native-library other.o
    expect_error CILC0019 "'other.o' in './libother.a' is for 32-bit x86" hello.dll --linker-arg -L. --linker-arg -lother
    expect_error CILC0001 "cannot find libz.so for -lz" hello.dll --sysroot root --linker-arg -lz
    ar rc root/store/libc_nonshared.a other.o
    expect_error CILC0019 "'other.o' in '.*libc_nonshared.a' is for 32-bit x86" hello.dll --sysroot root
    printf '\267' | dd of=root/store/libc.so.6 bs=1 seek=18 conv=notrunc status=none # e_machine
    expect_error CILC0019 "libc.so.6' is for arm64" hello.dll --sysroot root
    cp hello.dll root/store/libc.so.6
    expect_error CILC0019 "libc.so.6' is not an ELF file" hello.dll --sysroot root
    cp root/store/crti.o root/store/libc.so.6
    expect_error CILC0018 "older than glibc 2.34" hello.dll --sysroot root
}

test_bad_targets_are_refused() {
    take hello.dll
    expect_error CILC0010 "cannot compile for 'aarch64-linux-gnu'" hello.dll --target aarch64-linux-gnu
    expect_error CILC0010 "cannot compile for 'x86_64-linux-musl'" hello.dll --target x86_64-linux-musl
    expect_error CILC0018 "'missing' is not a folder" hello.dll --sysroot missing
    expect_error CILC0010 "both --static and --shared" hello.dll --static --shared
    expect_error CILC0010 "--static-icu is only for a static program" hello.dll --static-icu
}
