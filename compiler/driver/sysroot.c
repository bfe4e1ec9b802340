#include "compiler/driver/sysroot.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/native_file.h"
#include "compiler/driver/path.h"
#include "metadata/support/text.h"

enum { MAX_LINKS = 40 }; // As Linux has it.

// Debian's places, those of its cross-compiling packages, then Fedora's and Arch's.
static const char *const library_folders[] = {
    "/usr/local/lib/x86_64-linux-gnu",
    "/usr/lib/x86_64-linux-gnu",
    "/lib/x86_64-linux-gnu",
    "/usr/x86_64-linux-gnu/lib",
    "/usr/local/lib",
    "/usr/lib64",
    "/lib64",
    "/usr/lib",
};

// Each holds a folder for each target, which holds one for each version.
static const char *const gcc_folders[] = {"/usr/lib/gcc", "/usr/lib/gcc-cross", "/usr/lib64/gcc"};

// Follows links as the target's kernel would, so that an absolute one starts again at the root. Both `done`, which has
// no links, and `rest` are paths within the root. NULL if there is no such file.
static const char *resolve(const Sysroot *sysroot, const char *done, const char *rest) {
    Arena *arena = sysroot->arena;
    for (int links = 0; *(rest += strspn(rest, "/"));) {
        int length = (int)strcspn(rest, "/");
        const char *name = arena_printf(arena, "%.*s", length, rest);
        rest += length;
        char target[PATH_MAX];
        ssize_t size = readlink(arena_printf(arena, "%s%s/%s", sysroot->root, done, name), target, sizeof target);
        if (size > 0) {
            if (++links > MAX_LINKS) return NULL;
            if (*target == '/') done = "";
            rest = arena_printf(arena, "%.*s%s", (int)size, target, rest);
        } else if (strcmp(name, "..") == 0) {
            if (*done) done = arena_printf(arena, "%.*s", (int)(strrchr(done, '/') - done), done);
        } else if (strcmp(name, ".") != 0) {
            done = arena_printf(arena, "%s/%s", done, name);
        }
    }
    const char *path = arena_printf(arena, "%s%s", sysroot->root, done);
    return access(path, F_OK) == 0 ? path : NULL;
}

// `folder` is a result of resolve.
static const char *resolve_in(const Sysroot *sysroot, const char *folder, const char *name) {
    return resolve(sysroot, folder + strlen(sysroot->root), name);
}

// The entries whose names start so, highest version first.
static PathList list_folder(const Sysroot *sysroot, const char *folder, const char *start) {
    PathList paths = {0};
    struct dirent **entries = NULL;
    for (int i = folder ? scandir(folder, &entries, NULL, versionsort) : 0; i-- > 0; free(entries[i])) {
        const char *name = entries[i]->d_name;
        const char *path = *name != '.' && text_starts_with(name, start) ? resolve_in(sysroot, folder, name) : NULL;
        if (path) VEC_PUSH(sysroot->arena, paths, path);
    }
    free((void *)entries);
    return paths;
}

static const char *find_gcc_folder(const Sysroot *sysroot) {
    for (size_t i = 0; i < COUNT_OF(gcc_folders); i++) {
        PathList targets = list_folder(sysroot, resolve(sysroot, "", gcc_folders[i]), "x86_64-");
        EACH (target, targets) {
            PathList versions = list_folder(sysroot, *target, "");
            EACH (version, versions)
                if (resolve_in(sysroot, *version, "crtbeginS.o")) return *version;
        }
    }
    return NULL;
}

bool sysroot_open(Sysroot *sysroot, const char *path, Arena *arena) {
    const char *root = path ? path_resolve(arena, path) : "/";
    if (!root || !path_is_folder(root))
        return report(ERROR_SYSROOT, "the sysroot '%s' is not a folder; give --sysroot the root of an x86-64 system",
                      path);
    *sysroot = (Sysroot){.root = root[1] ? root : "", .arena = arena};
    const char *folder = find_gcc_folder(sysroot);
    if (folder) VEC_PUSH(arena, sysroot->folders, folder);
    for (size_t i = 0; i < COUNT_OF(library_folders); i++)
        if ((folder = resolve(sysroot, "", library_folders[i]))) VEC_PUSH(arena, sysroot->folders, folder);
    return true;
}

const char *sysroot_find(const Sysroot *sysroot, const char *name) {
    EACH (folder, sysroot->folders) {
        const char *path = resolve_in(sysroot, *folder, name);
        if (path) return path;
    }
    return NULL;
}

const char *sysroot_require(const Sysroot *sysroot, const char *name, const char *package) {
    const char *path = sysroot_find(sysroot, name);
    if (path) return native_file_check(path, &(NativeKind){NATIVE_OBJECT}) ? path : NULL;
    if (*sysroot->root)
        report(ERROR_SYSROOT, "the sysroot '%s' has no %s for x86-64; install %s there, for amd64", sysroot->root, name,
               package);
    else
        report(ERROR_SYSROOT, "this machine has no %s for x86-64; install %s for amd64, or use --sysroot", name,
               package);
    return NULL;
}
