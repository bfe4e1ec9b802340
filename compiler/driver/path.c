#include "compiler/driver/path.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "metadata/reader/image.h"

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path) {
    return dirname(arena_printf(arena, "%s", path));
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_file_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_with_extension(Arena *arena, const char *path, const char *extension) {
    return arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

const char *path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_printf(arena, "%s", resolved) : NULL;
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool path_has_same_contents(const char *first, const char *second) {
    Bytes a = {0}, b = {0};
    bool is_same = file_map(first, &a, &(Failure){0}) && file_map(second, &b, &(Failure){0}) && a.size == b.size &&
                   (!a.size || memcmp(a.data, b.data, a.size) == 0);
    if (a.data) file_unmap(a);
    if (b.data) file_unmap(b);
    return is_same;
}

bool path_is_newer(const char *first, const char *second) {
    struct stat a, b;
    if (stat(first, &a) != 0) return false;
    if (stat(second, &b) != 0) return true;
    return a.st_mtim.tv_sec == b.st_mtim.tv_sec ? a.st_mtim.tv_nsec > b.st_mtim.tv_nsec
                                                : a.st_mtim.tv_sec > b.st_mtim.tv_sec;
}
