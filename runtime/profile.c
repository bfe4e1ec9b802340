// profile.c: counts the targets of calls, and writes the profile. Only an instrumented program links it.
//
// Nothing is locked. Threads may lose each other's counts, and a target is only ever compared, never followed.
#include "runtime/abi/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const CilcProfile *profile;
static char *path;

// When the slots are full, newcomers wear down the rarest one until they can take it.
void cilc_profile_call(CilcProfileSite *site, const void *target) {
    site->total++;
    CilcProfileSlot *rarest = site->slots;
    for (CilcProfileSlot *slot = site->slots; slot < site->slots + CILC_PROFILE_SLOTS; slot++) {
        if (slot->target == target) {
            slot->count++;
            return;
        }
        if (slot->count < rarest->count) rarest = slot;
    }
    uint64_t count = __atomic_load_n(&rarest->count, __ATOMIC_RELAXED);
    *rarest = count > 1 ? (CilcProfileSlot){rarest->target, count - 1} : (CilcProfileSlot){target, 1};
}

// NULL for a class made at run time, and for a function that the compiler could not call directly.
static const char *name_of(const void *target) {
    for (uint64_t i = 0; target && i < profile->name_count; i++)
        if (profile->names[i].target == target) return profile->names[i].name;
    return NULL;
}

static void write_site(FILE *file, const CilcProfileSite *site) {
    (void)fprintf(file, "{\"total\":%" PRIu64 ",\"targets\":{", site->total);
    const char *separator = "";
    for (int i = 0; i < CILC_PROFILE_SLOTS; i++) {
        const char *name = name_of(site->slots[i].target);
        if (!name) continue;
        (void)fprintf(file, "%s\"%s\":%" PRIu64, separator, name, site->slots[i].count);
        separator = ",";
    }
    (void)fputs("}}", file);
}

static void write_function(FILE *file, const CilcProfiledFunction *function) {
    (void)fprintf(file, "\"%s\":{\"checksum\":\"%016" PRIx64 "\",\"counts\":[", function->name, function->checksum);
    for (uint32_t i = 0; i < function->count_count; i++)
        (void)fprintf(file, "%s%" PRIu64, i ? "," : "", function->counts[i]);
    (void)fputs("],\"calls\":[", file);
    const CilcProfileSite *sites = (const CilcProfileSite *)(function->counts + function->count_count);
    for (uint32_t i = 0; i < function->site_count; i++) {
        if (i) (void)fputc(',', file);
        write_site(file, &sites[i]);
    }
    (void)fputs("]}", file);
}

typedef struct {
    FILE *file;
    const char *separator;
} NameList;

static void write_name(void *context, const char *name) {
    NameList *list = context;
    (void)fprintf(list->file, "%s\n\"%s\"", list->separator, name);
    list->separator = ",";
}

static bool write_and_close(FILE *file) {
    (void)fprintf(file, "{\"format\":\"cilc-profile\",\"version\":%d,\"methods\":{", CILC_PROFILE_VERSION);
    for (uint64_t i = 0; i < profile->function_count; i++) {
        (void)fputs(i ? ",\n" : "\n", file);
        write_function(file, &profile->functions[i]);
    }
    (void)fputs("\n},\"run_time\":[", file);
    if (profile->list_run_time_methods) profile->list_run_time_methods(write_name, &(NameList){file, ""});
    (void)fputs("]}\n", file);
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static void save(void) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        (void)fprintf(stderr, "cannot write the profile '%s': it is not a regular file\n", path);
        return;
    }
    char draft[PATH_MAX + sizeof ".2147483647.tmp"];
    (void)snprintf(draft, sizeof draft, "%s.%d.tmp", path, (int)getpid());
    FILE *file = fopen(draft, "wxe");
    if (file && write_and_close(file) && rename(draft, path) == 0) return;
    (void)fprintf(stderr, "cannot write the profile '%s': %m\n", path);
    if (file) (void)unlink(draft);
}

// The path is fixed now, since the program may change its folder.
void cilc_profile_start(const CilcProfile *counters) {
    if (__atomic_exchange_n(&profile, counters, __ATOMIC_RELAXED)) return;
    const char *given = getenv("CILC_PROFILE");
    bool is_given = given && *given;
    const char *name = is_given ? given : program_invocation_short_name;
    char *folder = *name == '/' ? NULL : getcwd(NULL, 0);
    if (asprintf(&path, "%s%s%s%s", folder ? folder : "", folder ? "/" : "", name, is_given ? "" : ".profile") < 0 ||
        atexit(save) != 0)
        (void)fputs("cannot write the profile: out of memory\n", stderr);
    free(folder);
}
