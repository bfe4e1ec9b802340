# shellcheck shell=bash
# Limits that are set outside the program.

test_heap_limit_in_runtimeconfig() {
    take hoard.dll
    echo '{"runtimeOptions": {"configProperties": {"System.GC.HeapHardLimit": 209715200}}}' >hoard.runtimeconfig.json
    compile hoard.dll
    expect_output "200 True" ./hoard
    expect_output "128 True" env DOTNET_GCHeapHardLimit=8000000 ./hoard
}

test_limit_on_address_space() {
    take hoard.dll
    compile hoard.dll
    [[ $(ulimit -v 2000000 && ./hoard) =~ ^[0-9]{3,4}\ True$ ]]
}
