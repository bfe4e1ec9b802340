# shellcheck shell=bash
# Recording and applying profiles.

record() {
    take shapes.dll
    compile shapes.dll --profile-generate
    expect_output 22000 ./shapes
}

expect_exit_with_7() {
    local status=0
    "$@" other >said || status=$?
    expect_output "7 11250" echo "$status" "$(<said)"
}

# entries METHOD: what the profile gave the method, according to the IR dump.
entries() {
    grep -B1 "^function \"\[shapes\]Program::$1(" dump | sed -n 's/^# entries in the profile: //p'
}

test_profile_records_branches_and_targets() {
    record
    grep 'Program::Make(' shapes.profile | grep -qF '"counts":[3000,1000,1000,1000,0]'
    grep '^"[^"]*Program::Sum(' shapes.profile >sum
    grep -qF '{"total":3000,"targets":{"table:[shapes]Triangle":1000,"table:[shapes]Square":2000}}' sum
    grep -qE '<Main>b__[^"]*":3000' sum
}

test_profile_is_written_on_exit() {
    record
    CILC_PROFILE=chosen expect_exit_with_7 ./shapes
    grep -qF 'Circle":750' chosen
}

test_unwritable_profile_is_reported() {
    record
    mkdir folder
    local path
    for path in absent/profile folder; do
        CILC_PROFILE=$path expect_exit_with_7 ./shapes 2>log
        grep -q "^cannot write the profile '.*/$path': " log
    done
    expect_output "" find . -name '*.tmp'
}

test_profiled_build_handles_what_was_not_recorded() {
    record
    "$CILC" shapes.dll --profile-use shapes.profile --emit-llvm
    grep -q ProfileSummary shapes.code*.ll
    grep -q function_entry_count shapes.code*.ll
    expect_output 22000 ./shapes
    expect_exit_with_7 ./shapes
}

test_stale_profile_skips_only_edited_methods() {
    record
    take edited/shapes.dll
    compile shapes.dll --profile-use shapes.profile --dump-ir >dump
    expect_output 3000 entries Make
    expect_output "" entries Sum
    expect_output 22001 ./shapes
}

test_bad_profiles_are_refused() {
    record
    head -c 1000 shapes.profile >cut.profile
    sed 's/"counts":\[/&-1,/' shapes.profile >negative.profile
    sed 's/"version":1/"version":2/' shapes.profile >later.profile
    echo '{}' >other.json
    expect_error CILC0001 "profile 'absent'" shapes.dll --profile-use absent
    expect_error CILC0015 'damaged: at line' shapes.dll --profile-use cut.profile
    expect_error CILC0015 'damaged: the entry of' shapes.dll --profile-use negative.profile
    expect_error CILC0015 'damaged: it has no' shapes.dll --profile-use other.json
    expect_error CILC0015 'too new: it has version 2' shapes.dll --profile-use later.profile
    expect_error CILC0010 both shapes.dll --profile-use shapes.profile --profile-generate
    expect_error CILC0011 'also an input' shapes.dll --profile-use shapes.profile -o shapes.profile
}
