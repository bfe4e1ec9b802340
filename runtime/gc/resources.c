// resources.c: reading settings, and control groups of either version at their usual mount point.
#include "runtime/gc/resources.h"

#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "runtime/settings.h"

#define CGROUP_ROOT "/sys/fs/cgroup"
#define UNLIMITED UINT64_MAX
#define SMALLEST_CONTAINER_HEAP ((size_t)20 << 20)
enum { MOST_PROCESSORS = 0xFFFF };

static int32_t online_processors;

static bool read_text(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    ssize_t length = read(file, text, size - 1);
    close(file);
    text[MAX(length, 0)] = '\0';
    return length > 0;
}

static bool read_file_in(const char *directory, const char *name, char *text, size_t size) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", directory, name) < (int)sizeof path && read_text(path, text, size);
}

// The number that is the given word of a file. "max", -1 and a missing file are all UNLIMITED.
static uint64_t read_number(const char *directory, const char *name, int word) {
    char text[64];
    if (!read_file_in(directory, name, text, sizeof text)) return UNLIMITED;
    const char *start = word == 0 ? text : strchrnul(text, ' ');
    char *end;
    uint64_t number = strtoull(start, &end, 10);
    return end == start ? UNLIMITED : number;
}

static bool lists_controller(char *list, const char *controller) {
    for (const char *name; (name = strsep(&list, ","));) {
        if (strcmp(name, controller) == 0) return true;
    }
    return false;
}

// Each line is "id:controllers:path". Version 2 has no controllers, and counts only if no version 1 line matches.
static bool find_group(const char *root, const char *controller, char *directory, size_t size) {
    char text[4096];
    if (!read_file_in(root, "proc/self/cgroup", text, sizeof text)) return false;
    bool found = false;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line) continue;
        if (*controllers == '\0') {
            found = snprintf(directory, size, "%s" CGROUP_ROOT "%s", root, line) < (int)size;
        } else if (lists_controller(controllers, controller)) {
            return snprintf(directory, size, "%s" CGROUP_ROOT "/%s%s", root, controller, line) < (int)size;
        }
    }
    return found;
}

// A container may see its own group as the root, in which case the deeper directories do not exist.
static uint64_t smallest_up_to_root(const char *root, const char *controller,
                                    uint64_t (*read_group)(const char *directory)) {
    char directory[PATH_MAX];
    uint64_t smallest = UNLIMITED;
    if (!find_group(root, controller, directory, sizeof directory)) return smallest;
    for (; strlen(directory) >= strlen(root) + strlen(CGROUP_ROOT); *strrchr(directory, '/') = '\0') {
        uint64_t value = read_group(directory);
        smallest = MIN(smallest, value);
    }
    return smallest;
}

static uint64_t read_either(const char *directory, const char *version_2, const char *version_1) {
    uint64_t value = read_number(directory, version_2, 0);
    return value != UNLIMITED ? value : read_number(directory, version_1, 0);
}

static uint64_t group_memory_limit(const char *directory) {
    return read_either(directory, "memory.max", "memory.limit_in_bytes");
}

static uint64_t group_memory_use(const char *directory) {
    return read_either(directory, "memory.current", "memory.usage_in_bytes");
}

static uint64_t group_processors(const char *directory) {
    uint64_t quota = read_either(directory, "cpu.max", "cpu.cfs_quota_us");
    if (quota == UNLIMITED) return UNLIMITED;
    uint64_t period = read_number(directory, "cpu.max", 1);
    if (period == UNLIMITED) period = read_number(directory, "cpu.cfs_period_us", 0);
    return period == 0 || period == UNLIMITED ? UNLIMITED : (quota + period - 1) / period;
}

uint64_t cilc_group_memory_limit(const char *root) {
    return smallest_up_to_root(root, "memory", group_memory_limit);
}

uint64_t cilc_group_processor_limit(const char *root) {
    return smallest_up_to_root(root, "cpu", group_processors);
}

static size_t machine_memory(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

size_t cilc_physical_memory(void) {
    uint64_t container = cilc_group_memory_limit("");
    return MIN(container, machine_memory());
}

size_t cilc_physical_memory_in_use(void) {
    size_t machine = machine_memory();
    uint64_t used = cilc_physical_memory() < machine ? smallest_up_to_root("", "memory", group_memory_use) : UNLIMITED;
    if (used != UNLIMITED) return used;
    static const char label[] = "MemAvailable:";
    char text[256];
    const char *line = read_text("/proc/meminfo", text, sizeof text) ? strstr(text, label) : NULL;
    return line ? machine - (strtoull(line + strlen(label), NULL, 10) << 10) : 0;
}

size_t cilc_default_heap_limit(void) {
    size_t memory = cilc_physical_memory();
    return memory < machine_memory() ? MAX(memory / 4 * 3, SMALLEST_CONTAINER_HEAP) : memory;
}

// As on .NET, the variable comes first and is hexadecimal, and the property is written as in C.
static uint64_t collector_setting(const char *variable, const char *property) {
    const char *text = getenv(variable);
    if (text) return strtoull(text, NULL, 16);
    text = cilc_setting(property);
    return text ? strtoull(text, NULL, 0) : 0;
}

size_t cilc_configured_heap_limit(void) {
    uint64_t limit = collector_setting("DOTNET_GCHeapHardLimit", "System.GC.HeapHardLimit");
    if (limit != 0) return limit;
    uint64_t percent = collector_setting("DOTNET_GCHeapHardLimitPercent", "System.GC.HeapHardLimitPercent");
    return percent > 0 && percent < 100 ? cilc_physical_memory() / 100 * percent : 0;
}

static int32_t count_processors(void) {
    online_processors = (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
    const char *text = getenv("DOTNET_PROCESSOR_COUNT");
    uint64_t configured = text ? strtoull(text, NULL, 10) : 0;
    if (configured > 0 && configured <= MOST_PROCESSORS) return (int32_t)configured;

    cpu_set_t allowed;
    int32_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : online_processors;
    uint64_t quota = cilc_group_processor_limit("");
    return (int32_t)MAX(MIN((uint64_t)count, quota), 1);
}

int32_t cilc_processor_count(void) {
    static int32_t count;
    if (__atomic_load_n(&count, __ATOMIC_ACQUIRE) == 0) __atomic_store_n(&count, count_processors(), __ATOMIC_RELEASE);
    return count;
}

// The fourth field is "running/all" threads.
int32_t cilc_idle_processor_count(void) {
    char text[128];
    char *slash = read_text("/proc/loadavg", text, sizeof text) ? strchr(text, '/') : NULL;
    const char *running = slash ? memrchr(text, ' ', (size_t)(slash - text)) : NULL;
    return online_processors - (running ? (int32_t)strtol(running, NULL, 10) : 1);
}
