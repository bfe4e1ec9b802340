// An entry is an object followed by a seal, the digest of the object and its key. It is written under a temporary name
// and renamed, but never synced: after a crash the seal tells whether it is whole. Its time is that of its last use.
#include "compiler/llvm/object_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "metadata/support/bytes.h"
#include "metadata/support/folders.h"
#include "metadata/support/text.h"
#include "metadata/support/vec.h"

#define ENTRY_SUFFIX ".cilc-object"

enum { KEY_DIGITS = 32, ABANDONED_AFTER_SECONDS = 3600 };

static const char *entry_path(const ObjectCache *cache, MapKey key, Arena *arena) {
    return arena_printf(arena, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, cache->folder, key.first, key.second);
}

static MapKey seal_of(MapKey key, Bytes object) {
    MapKey both[] = {key, map_key_of_bytes(object.data, object.size)};
    return map_key_of_bytes(both, sizeof both);
}

// Empty unless the whole of a regular file can be read.
static Bytes read_file(const char *path, Arena *arena) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return (Bytes){0};
    Bytes contents = {0};
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < INT32_MAX) {
        uint8_t *data = arena_allocate(arena, (size_t)status.st_size);
        if (read(file, data, (size_t)status.st_size) == status.st_size)
            contents = (Bytes){data, (uint32_t)status.st_size};
    }
    close(file);
    return contents;
}

// Closes the file, which may be NULL.
static bool write_file(FILE *file, Bytes object, const MapKey *seal) {
    if (!file) return false;
    bool written =
        fwrite(object.data, object.size, 1, file) == 1 && (!seal || fwrite(seal, sizeof *seal, 1, file) == 1);
    return fclose(file) == 0 && written;
}

static bool unseal(MapKey key, Bytes *entry) {
    if (entry->size <= sizeof(MapKey)) return false;
    entry->size -= sizeof(MapKey);
    MapKey seal = seal_of(key, *entry);
    return memcmp(entry->data + entry->size, &seal, sizeof seal) == 0;
}

bool object_cache_fetch(ObjectCache *cache, MapKey key, const char *path) {
    Arena arena = {0};
    const char *entry = entry_path(cache, key, &arena);
    Bytes contents = read_file(entry, &arena);
    bool found = unseal(key, &contents) && write_file(fopen(path, "we"), contents, NULL);
    if (found) utimensat(AT_FDCWD, entry, NULL, 0);
    cache->fetched += found;
    arena_release(&arena);
    return found;
}

void object_cache_store(ObjectCache *cache, MapKey key, const char *path) {
    Arena arena = {0};
    cache->compiled++;
    const char *entry = entry_path(cache, key, &arena);
    char *temporary = arena_printf(&arena, "%s.XXXXXX", entry);
    // Private: the entries hold the user's code, and become part of their programs.
    make_folders_for(&arena, temporary);
    Bytes object = read_file(path, &arena);
    int file = object.size ? mkostemp(temporary, O_CLOEXEC) : -1;
    MapKey seal = seal_of(key, object);
    if (file >= 0 && !(write_file(fdopen(file, "w"), object, &seal) && rename(temporary, entry) == 0))
        unlink(temporary);
    arena_release(&arena);
}

typedef struct {
    const char *name;
    uint64_t size;
    struct timespec used;
} Entry;

typedef VEC(Entry) EntryList;

// What follows an entry's name, as in that of its temporary file. NULL for a file that is not the cache's.
static const char *after_entry_name(const char *name) {
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS) return NULL;
    name += KEY_DIGITS;
    return text_starts_with(name, ENTRY_SUFFIX) ? name + strlen(ENTRY_SUFFIX) : NULL;
}

// Also removes what killed builds have left.
static EntryList list_entries(DIR *folder, Arena *arena) {
    EntryList entries = {0};
    time_t now = time(NULL);
    for (const struct dirent *file; (file = readdir(folder));) {
        const char *rest = after_entry_name(file->d_name);
        struct stat status;
        if (!rest || fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
        if (*rest && now - status.st_mtime > ABANDONED_AFTER_SECONDS)
            unlinkat(dirfd(folder), file->d_name, 0);
        else
            VEC_PUSH(arena, entries,
                     (Entry){arena_printf(arena, "%s", file->d_name), (uint64_t)status.st_size, status.st_mtim});
    }
    return entries;
}

static int newest_first(const void *left, const void *right) {
    struct timespec first = ((const Entry *)left)->used, second = ((const Entry *)right)->used;
    if (first.tv_sec != second.tv_sec) return first.tv_sec > second.tv_sec ? -1 : 1;
    return (first.tv_nsec < second.tv_nsec) - (first.tv_nsec > second.tv_nsec);
}

void object_cache_trim(const ObjectCache *cache) {
    DIR *folder = cache->compiled ? opendir(cache->folder) : NULL;
    if (!folder) return;
    Arena arena = {0};
    EntryList entries = list_entries(folder, &arena);
    if (entries.count) qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    uint64_t total = 0;
    EACH (entry, entries) {
        total += entry->size;
        if (total > cache->capacity) unlinkat(dirfd(folder), entry->name, 0);
    }
    closedir(folder);
    arena_release(&arena);
}
