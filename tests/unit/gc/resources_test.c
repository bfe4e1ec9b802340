// Control groups of both versions, read from a folder laid out as /proc and /sys are.
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/gc/resources.h"
#include "tests/unit/gc/fixture.h"

static char root[PATH_MAX / 2];

static void make_root(void) {
    strcpy(root, "/tmp/cilc-groups-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_root(void) {
    ck_assert_int_eq(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void put(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void expect_limits(uint64_t memory, uint64_t processors) {
    ck_assert_uint_eq(cilc_group_memory_limit(root), memory);
    ck_assert_uint_eq(cilc_group_processor_limit(root), processors);
}

START_TEST(version_2_gives_the_tightest_limit_on_the_way_to_the_root) {
    put("proc/self/cgroup", "0::/pods/one:two\n");
    put("sys/fs/cgroup/pods/one:two/memory.max", "max\n");
    put("sys/fs/cgroup/pods/one:two/cpu.max", "150000 100000\n");
    put("sys/fs/cgroup/pods/memory.max", "268435456\n");
    put("sys/fs/cgroup/pods/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/memory.max", "536870912\n");
    expect_limits(268435456, 2);
}
END_TEST

START_TEST(version_1_wins_over_a_unified_line) {
    put("proc/self/cgroup", "0::/other\n5:cpuset:/other\n4:cpu,cpuacct:/job\n3:memory:/job\n");
    put("sys/fs/cgroup/other/memory.max", "1\n");
    put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "104857600\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "300000\n");
    put("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    expect_limits(104857600, 3);
}
END_TEST

START_TEST(a_container_sees_its_own_group_at_the_mount_point) {
    put("proc/self/cgroup", "3:memory:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "67108864\n");
    put("sys/fs/cgroup/cpu.max", "5000 100000\n");
    expect_limits(67108864, 1);
}
END_TEST

START_TEST(missing_and_malformed_files_set_no_limit) {
    expect_limits(UINT64_MAX, UINT64_MAX);
    put("proc/self/cgroup", "nonsense\n\n1:\n0::/\n");
    put("sys/fs/cgroup/memory.max", "");
    put("sys/fs/cgroup/cpu.max", "100000 0\n");
    expect_limits(UINT64_MAX, UINT64_MAX);
}
END_TEST

Suite *resources_suite(void) {
    Suite *suite = suite_create("resources");
    TCase *groups = add_case(suite, "control groups", false);
    tcase_add_checked_fixture(groups, make_root, remove_root);
    tcase_add_test(groups, version_2_gives_the_tightest_limit_on_the_way_to_the_root);
    tcase_add_test(groups, version_1_wins_over_a_unified_line);
    tcase_add_test(groups, a_container_sees_its_own_group_at_the_mount_point);
    tcase_add_test(groups, missing_and_malformed_files_set_no_limit);
    return suite;
}
