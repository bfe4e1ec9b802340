# shellcheck shell=bash
# The object cache. One optimised build fills it, and the others are mostly hits.

# build ARGUMENT...: prints how many partitions came from the cache, and how many were compiled.
build() {
    env -u CILC_VERIFY "$CILC" --timings "$@" 2>&1 | sed -En 's/^partitions +([0-9]+) from the cache, ([0-9]+) .*/\1 \2/p'
}

entries() {
    find "$CILC_CACHE_DIR" -name '*.cilc-object' | sort
}

expect_damage_to_be_repaired() {
    local total=$1 files
    mapfile -t files < <(entries)
    truncate -s 100 "${files[0]}"
    printf 'damage' | dd of="${files[1]}" bs=1 seek=200 conv=notrunc status=none
    cp "${files[3]}" "${files[2]}"
    build shapes.dll -o first >first.log &
    build shapes.dll -o second >second.log
    wait $!
    cmp cold first
    cmp cold second
    expect_output "$total 0" build shapes.dll -o first
}

expect_an_edit_to_cost_little() {
    local total=$1 fetched compiled
    take edited/shapes.dll edited/shapes.dll
    read -r fetched compiled < <(build edited/shapes.dll -o changed)
    ((compiled >= 1 && compiled <= 3 && fetched >= total - 3)) || fail "$compiled of $total were compiled again"
    compile edited/shapes.dll -o plain
    expect_output "$(./plain)" ./changed
}

# What a killed build has left goes after an hour. Files of other names stay.
expect_the_size_to_be_bounded() {
    local old=$CILC_CACHE_DIR/00000000000000000000000000000000.cilc-object
    truncate -s 3M "$old" "$CILC_CACHE_DIR/notes"
    touch -d yesterday "$old" "$old.abcdef" "$CILC_CACHE_DIR/notes"
    rm "$(entries | tail -1)"
    CILC_CACHE_SIZE=3 build shapes.dll -o first >first.log
    CILC_CACHE_SIZE=3 build edited/shapes.dll -o first >first.log
    [[ ! -e $old && ! -e $old.abcdef && -e $CILC_CACHE_DIR/notes ]]
}

test_cache_changes_only_the_time() {
    export CILC_CACHE_DIR="$PWD/new folder/cache"
    take shapes.dll
    local fetched total
    read -r fetched total < <(build shapes.dll -o cold -j3)
    ((fetched == 0 && total > 10)) || fail "$fetched from an empty cache, and $total compiled"
    mkdir elsewhere
    expect_output "$total 0" build shapes.dll -o elsewhere/warm -j1
    cmp cold elsewhere/warm
    expect_damage_to_be_repaired "$total"
    expect_an_edit_to_cost_little "$total"
    expect_the_size_to_be_bounded
}

test_size_build_needs_no_cache() {
    take hello.dll
    touch file
    CILC_CACHE_DIR=file/cache "$CILC" -Os hello.dll
    expect_output hello ./hello
    compile hello.dll -o plain
    (($(stat -c %s hello) * 5 < $(stat -c %s plain) * 4)) || fail "-Os is not a fifth smaller than -O0"
}

test_bad_cache_size_is_refused() {
    take hello.dll
    CILC_CACHE_SIZE=2G expect_error CILC0010 "CILC_CACHE_SIZE is '2G'" hello.dll
}
