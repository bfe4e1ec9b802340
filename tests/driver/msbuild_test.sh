# shellcheck shell=bash
# Projects: `dotnet publish` through the NuGet package, and cilc given a project or a C# file.

# Enters a folder with an awkward name. NuGet's cache is the test's own, since every build's package has one version.
enter_solution() {
    export NUGET_PACKAGES=$PWD/packages XDG_DATA_HOME=$PWD/data PATH=${CILC%/*}:$PATH
    export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 NuGetAudit=false
    mkdir data "mon été" && cd "mon été" || return
    cat >nuget.config <<END
<configuration>
  <packageSources>
    <clear /><add key="cilc" value="$CILC_PREFIX/share/cilc/nuget" /><add key="here" value="." />
  </packageSources>
</configuration>
END
}

# write_project FILE PROPERTIES [ITEMS]
write_project() {
    mkdir -p "${1%/*}"
    cat >"$1" <<END
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework>$2</PropertyGroup>
  <ItemGroup><PackageReference Include="Cilc" Version="*" />${3:-}</ItemGroup>
</Project>
END
}

# A program that prints what a second project and a setting say.
write_program() {
    write_project "words/words.csproj" ""
    echo 'public static class Words { public static string First() => "salut"; }' >words/Words.cs
    write_project "app/café.csproj" "<OutputType>Exe</OutputType><InvariantGlobalization>true</InvariantGlobalization>${1:-}" \
        '<ProjectReference Include="../words/words.csproj" /><None Update="notes.txt" CopyToPublishDirectory="Always" />'
    echo 'System.Console.WriteLine($"{Words.First()} {System.AppContext.GetData("System.Globalization.Invariant")}");' \
        >app/Program.cs
    echo notes >app/notes.txt
}

# publish PROJECT [ARGUMENT]...: to the folder `out`, with the messages in `log`.
publish() {
    "$DOTNET" publish "$@" --disable-build-servers -tl:off -o out -p:PublishCilc=true >log
}

expect_published() {
    publish "$@" -p:Optimize=false || fail "$(cat log)"
}

test_publish_is_incremental() {
    enter_solution
    write_program
    expect_published app
    expect_output $'café\ncafé.dbg\nnotes.txt' ls out
    expect_output "salut true" out/café

    expect_published app
    expect_output "" sed -n '/with cilc/p' log

    sed -i s/salut/bonjour/ words/Words.cs
    expect_published app -p:StripSymbols=false
    expect_output $'café\nnotes.txt' ls out
    expect_output "bonjour true" out/café
    grep -q '\.debug_info' <(readelf --sections out/café)
}

test_integrate_lets_a_project_publish_without_the_package() {
    enter_solution
    write_program
    "$CILC" integrate
    expect_published app
    expect_output "salut true" out/café

    sed -i 's|<PackageReference[^>]*>||' ./*/*.csproj
    rm -r out
    expect_published app
    expect_output $'café\ncafé.dbg\nnotes.txt' ls out

    "$CILC" integrate --remove
    expect_output "" find "$XDG_DATA_HOME/Microsoft/MSBuild" ! -type d
}

test_publish_keeps_native_libraries() {
    enter_solution
    mkdir -p runtimes/{linux-x64,linux-arm64}/native
    echo 'int answer(void) { return 42; }' | "$CC" -shared -x c - -o runtimes/linux-x64/native/libanswer.so
    echo 'for another processor' >runtimes/linux-arm64/native/libanswer.so
    echo '<package><metadata><id>Answer</id><version>1.0.0</version></metadata></package>' >Answer.nuspec
    cmake -E tar cf Answer.1.0.0.nupkg --format=zip Answer.nuspec runtimes/*/native/*
    write_project app/app.csproj "<OutputType>Exe</OutputType>" '<PackageReference Include="Answer" Version="1.0.0" />
        <None Update="libone.so" CopyToOutputDirectory="PreserveNewest" />'
    echo 'int one(void) { return 1; }' | "$CC" -shared -x c - -o app/libone.so
    echo 'System.Console.WriteLine(answer() + one());
        [System.Runtime.InteropServices.DllImport("answer")] static extern int answer();
        [System.Runtime.InteropServices.DllImport("one")] static extern int one();' >app/Program.cs
    expect_published app
    expect_output $'app\napp.dbg\nlibanswer.so\nlibone.so' ls out
    expect_output 43 out/app
}

test_publish_takes_f_sharp_and_visual_basic() {
    enter_solution
    write_project fs/fs.fsproj "<OutputType>Exe</OutputType>" '<Compile Include="Program.fs" />'
    echo 'System.Console.WriteLine([ 1..4 ] |> List.sum)' >fs/Program.fs
    expect_published fs
    expect_output $'fs\nfs.dbg' ls out
    expect_output 10 out/fs

    write_project vb/vb.vbproj "<OutputType>Exe</OutputType>"
    printf '%s\n' 'Module Program' 'Sub Main()' 'Console.WriteLine(Mid("basic", 2, 2))' 'End Sub' 'End Module' >vb/Program.vb
    expect_published vb
    expect_output as out/vb
}

test_publish_makes_libraries() {
    enter_solution
    write_project lib/statistics.csproj "<AllowUnsafeBlocks>true</AllowUnsafeBlocks><ImplicitUsings>true</ImplicitUsings>
        <InvariantGlobalization>true</InvariantGlobalization>"
    cp "$CILC_SOURCE/examples/library/Statistics/Statistics.cs" lib
    expect_published lib
    expect_output $'statistics.h\nstatistics.so\nstatistics.so.dbg' ls out
    "$CC" -I out "$CILC_SOURCE/examples/library/main.c" -o shared out/statistics.so
    expect_output "5 values from 3 to 21, median 8" env LD_LIBRARY_PATH=out ./shared

    expect_published lib -p:NativeLib=Static
    expect_output $'statistics.a\nstatistics.h' ls out
    "$CC" -I out "$CILC_SOURCE/examples/library/main.c" -o static out/statistics.a -lm
    expect_output "5 values from 3 to 21, median 8" ./static
}

test_publish_honours_native_aot_settings() {
    enter_solution
    write_project app/app.csproj "<OutputType>Exe</OutputType><OptimizationPreference>Size</OptimizationPreference>
        <IlcInstructionSet>sse4.2,popcnt</IlcInstructionSet><StaticExecutable>true</StaticExecutable>
        <InvariantGlobalization>true</InvariantGlobalization><NoWarn>CS0168, CILC0099</NoWarn>" \
        "<DirectPInvoke Include=\"answer\" /><NativeLibrary Include=\"the &quot;answer&quot;.o\" />
        <LinkerArg Include=\"-Wl,--defsym=one=1 '-Wl,-Map=link map'\" /><TrimmerRootAssembly Include=\"app\" />
        <TrimmerRootDescriptor Include=\"roots.xml\" /><RdXmlFile Include=\"rd.xml\" />"
    echo '<linker><assembly fullname="app" /></linker>' >app/roots.xml
    echo '<Directives><Application><Assembly Name="app" Dynamic="Required All" /></Application></Directives>' >app/rd.xml
    echo 'int answer(void) { return 42; }' | "$CC" -c -x c - -o 'app/the "answer".o'
    cat >app/Program.cs <<'END'
System.Console.WriteLine($"{answer()} {System.Runtime.Intrinsics.X86.Avx2.IsSupported}");
[System.Runtime.InteropServices.DllImport("answer")] static extern int answer();
END
    expect_published app
    expect_output "42 False" out/app
    expect_output "" sed -n /INTERP/p <(readelf --segments out/app)
    grep -q ' A one$' <(nm out/app.dbg)
    test -s "app/link map"
    expect_output 4 grep -cE '^"(--root-assembly=app|--roots=.*/r(oots|d).xml|--no-warn=CILC0099)"$' \
        app/obj/Release/net10.0/cilc/arguments.rsp

    # Optimising takes long, so a command that fails stands in for cilc.
    publish app -p:CilcPath=false && fail "cilc was not run"
    grep -qx '"-Os"' app/obj/Release/net10.0/cilc/arguments.rsp
}

test_publish_reports_errors() {
    enter_solution
    write_project app/app.csproj "<OutputType>Exe</OutputType>" '<CilcArg Include="--profile-use;absent" />'
    echo 'return 0;' >app/Program.cs
    publish app "-flp:LogFile=errors;ErrorsOnly" && fail "the error did not stop the build"
    grep -q "error CILC0001: cannot read the profile 'absent'" errors
    expect_output "" ls out

    publish app -p:CilcPath=/no/cilc && fail "a missing cilc did not stop the build"
    grep -q "error CILC0012: cannot find '/no/cilc'" log

    publish app -p:NativeLib=Dynamic && fail "a wrong setting did not stop the build"
    grep -q "error CILC0010: there is no NativeLib 'Dynamic'" log
}

test_publish_reports_warnings() {
    enter_solution
    write_project app/app.csproj "<OutputType>Exe</OutputType><DebugType>none</DebugType>" '<CilcArg Include="-g" />'
    echo 'return 0;' >app/Program.cs
    expect_published app "-flp:LogFile=warnings;WarningsOnly"
    grep -q "warning CILC0021: " warnings
    expect_published app -p:NoWarn=CS0168%3BCILC0021
    grep -q "with cilc" log
    expect_output "" sed -n /CILC0021/p log
}

test_project_is_built_first() {
    enter_solution
    write_program "<PublishAot>true</PublishAot>"
    expect_output "" compile app/café.csproj --depfile café.d 2>messages
    expect_output "" cat messages
    expect_output "salut true" ./café
    expect_output 2 grep -cE '^/.*/mon\\ été/(app/Program|words/Words)\.cs:$' café.d

    echo 'int wrong = "";' >app/Program.cs
    compile app/café.csproj 2>messages && fail "the project's error did not stop cilc"
    grep -q 'Program.cs(1,13): error CS0029' messages
    grep -q "^cilc : error CILC0016: the .NET SDK could not build 'app/café.csproj'" messages
    expect_output "salut true" ./café
    expect_no_temporaries
}

test_c_sharp_file_is_built_first() {
    enter_solution
    printf '%s\n' '#if LOUD' 'Console.WriteLine("HI");' '#endif' >hi.cs
    compile hi.cs -p DefineConstants=LOUD
    expect_output HI ./hi
    expect_output $'hi\nhi.cs\nnuget.config' ls -A

    "$CILC" why hi.cs Console.WriteLine -p DefineConstants=LOUD >chain
    grep -q 'calls Program.<Main>' chain

    expect_error CILC0011 "is also an input" hi.cs -o hi.cs
    expect_error CILC0001 "cannot read 'absent.csproj'" absent.csproj
    expect_error CILC0010 "sets no property" hi.cs -p LOUD
    expect_error CILC0010 "-p needs one project" hi.dll -p A=B
    DOTNET=/no/dotnet expect_error CILC0016 "cannot run '/no/dotnet'" hi.cs
}
