// named_mutex.c: a robust pthread mutex in a mapped file. Each process that has it open holds a shared lock on the
// file, so one that gets an exclusive lock is alone with it. Files come and go under a lock on the folder "shm".
#include "runtime/threads/named_mutex.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/gc/pages.h"
#include "runtime/threads/lock.h"
#include "runtime/threads/mutator.h"

enum { FILE_SIZE = 4096, FORMAT_VERSION = 1, NAME_SIZE = 32 };

typedef struct {
    uint8_t kind, version;
    pthread_mutex_t lock;
    uint32_t owner_process; // These two are for .NET alone.
    uint64_t owner_thread;
    bool is_abandoned;
} SharedMutex;

struct NamedMutex {
    LIST_ENTRY(NamedMutex) link;
    SharedMutex *shared;
    int root, folder, file;
    uint32_t scope, handles, depth;
    _Atomic pid_t owner; // A thread of this process, or 0.
    char name[];
};

static Lock table_lock;
static LIST_HEAD(, NamedMutex) table;

static void close_if_open(int descriptor) {
    int error = errno;
    if (descriptor >= 0) close(descriptor);
    errno = error;
}

// What is for one user must be theirs alone, or another user could have put it there.
static int check_owner(int descriptor, uint32_t flags) {
    struct stat status;
    if (descriptor < 0 || !(flags & NAME_OF_USER)) return descriptor;
    if (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO)))
        return descriptor;
    close(descriptor);
    errno = EACCES;
    return -1;
}

static int open_folder(int parent, const char *name, uint32_t flags) {
    if (parent < 0 && parent != AT_FDCWD) return -1;
    mode_t mode = flags & NAME_OF_USER ? S_IRWXU : ACCESSPERMS;
    bool is_new = (flags & NAME_MAY_CREATE) && mkdirat(parent, name, mode) == 0;
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (is_new && folder >= 0) fchmod(folder, mode);
    return check_owner(folder, flags);
}

static int open_root(uint32_t flags) {
    char path[NAME_SIZE] = "/tmp/.dotnet";
    if (flags & NAME_OF_USER) snprintf(path, sizeof path, "/tmp/.dotnet-uid%u", geteuid());
    int parent = open_folder(AT_FDCWD, path, flags), root = open_folder(parent, "shm", flags);
    close_if_open(parent);
    return root;
}

static int open_file(const NamedMutex *mutex, uint32_t flags) {
    int file = openat(mutex->folder, mutex->name, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (file >= 0 || errno != ENOENT || !(flags & NAME_MAY_CREATE)) return check_owner(file, flags);
    mode_t mode = flags & NAME_OF_USER ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    file = openat(mutex->folder, mutex->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file >= 0) fchmod(file, mode);
    return file;
}

static void initialize(SharedMutex *shared) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    *shared = (SharedMutex){.version = FORMAT_VERSION};
    pthread_mutex_init(&shared->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

static bool fail_with(int error) {
    errno = error;
    return false;
}

// A file that nobody has open is left from a process that was killed, and counts as absent.
static bool map_file(NamedMutex *mutex, uint32_t flags, bool *is_new) {
    char folder[NAME_SIZE] = "global";
    if (!(flags & NAME_GLOBAL)) snprintf(folder, sizeof folder, "session%u", (unsigned)getsid(0));
    mutex->folder = open_folder(mutex->root, folder, flags);
    mutex->file = mutex->folder < 0 ? -1 : open_file(mutex, flags);
    if (mutex->file < 0) return false;
    *is_new = flock(mutex->file, LOCK_EX | LOCK_NB) == 0;
    struct stat status;
    if (*is_new && !(flags & NAME_MAY_CREATE)) return fail_with(ENOENT);
    if (fstat(mutex->file, &status) != 0) return false;
    if (!S_ISREG(status.st_mode) || status.st_nlink != 1 || (!*is_new && status.st_size != FILE_SIZE))
        return fail_with(EINVAL);
    if ((*is_new && ftruncate(mutex->file, FILE_SIZE) != 0) || flock(mutex->file, LOCK_SH | LOCK_NB) != 0) return false;
    mutex->shared = mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, mutex->file, 0);
    if (mutex->shared == MAP_FAILED) return false;
    if (*is_new) initialize(mutex->shared);
    if (mutex->shared->kind != 0 || mutex->shared->version != FORMAT_VERSION) return fail_with(EINVAL);
    if (*is_new && (flags & NAME_OWN_IF_NEW)) cilc_named_mutex_wait(mutex, 0);
    return true;
}

__attribute__((noinline)) static void lock_root(const NamedMutex *mutex) {
    cilc_enter_native();
    TEMP_FAILURE_RETRY(flock(mutex->root, LOCK_EX));
    cilc_leave_native();
    __atomic_signal_fence(__ATOMIC_SEQ_CST); // No tail call: the published frame must stay.
}

static void destroy(NamedMutex *mutex) {
    if (mutex->shared != MAP_FAILED) munmap(mutex->shared, FILE_SIZE);
    close_if_open(mutex->file);
    close_if_open(mutex->folder);
    close_if_open(mutex->root);
    free(mutex);
}

static NamedMutex *attach(const char *name, uint32_t scope, uint32_t flags, bool *is_new) {
    size_t size = strlen(name) + 1;
    NamedMutex *mutex = cilc_require_memory(malloc(sizeof *mutex + size));
    *mutex = (NamedMutex){.shared = MAP_FAILED, .root = open_root(flags), .folder = -1, .file = -1, .scope = scope};
    memcpy(mutex->name, name, size);
    if (mutex->root >= 0) lock_root(mutex);
    if (mutex->root < 0 || !map_file(mutex, flags, is_new)) {
        destroy(mutex);
        return NULL;
    }
    flock(mutex->root, LOCK_UN);
    LIST_INSERT_HEAD(&table, mutex, link);
    return mutex;
}

NamedMutex *cilc_named_mutex_open(const char *name, uint32_t flags, bool *is_new) {
    uint32_t scope = flags & (NAME_GLOBAL | NAME_OF_USER);
    *is_new = false;
    cilc_lock(&table_lock);
    NamedMutex *mutex = LIST_FIRST(&table);
    while (mutex && (mutex->scope != scope || strcmp(mutex->name, name) != 0)) mutex = LIST_NEXT(mutex, link);
    if (!mutex) mutex = attach(name, scope, flags, is_new);
    if (mutex) mutex->handles++;
    int error = errno;
    cilc_unlock(&table_lock);
    errno = error;
    return mutex;
}

static void detach(NamedMutex *mutex) {
    LIST_REMOVE(mutex, link);
    if (mutex->owner) mutex->shared->is_abandoned = true;
    while (mutex->owner) cilc_named_mutex_release(mutex);
    lock_root(mutex);
    if (flock(mutex->file, LOCK_EX | LOCK_NB) == 0) unlinkat(mutex->folder, mutex->name, 0);
    destroy(mutex);
}

// While another thread owns it, the kernel's list of that thread's mutexes runs through the mapping, which must stay.
void cilc_named_mutex_close(NamedMutex *mutex) {
    cilc_lock(&table_lock);
    if (--mutex->handles == 0 && (!mutex->owner || mutex->owner == gettid())) detach(mutex);
    cilc_unlock(&table_lock);
}

__attribute__((noinline)) static int acquire(pthread_mutex_t *lock, int32_t milliseconds) {
    if (milliseconds == 0) return pthread_mutex_trylock(lock);
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    int64_t nanoseconds = deadline.tv_nsec + milliseconds * INT64_C(1000000);
    deadline = (struct timespec){deadline.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    cilc_enter_native();
    int error = milliseconds < 0 ? pthread_mutex_lock(lock) : pthread_mutex_clocklock(lock, CLOCK_MONOTONIC, &deadline);
    cilc_leave_native();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return error;
}

WaitResult cilc_named_mutex_wait(NamedMutex *mutex, int32_t milliseconds) {
    SharedMutex *shared = mutex->shared;
    int error = acquire(&shared->lock, milliseconds);
    if (error == EBUSY || error == ETIMEDOUT) return WAIT_TIMED_OUT;
    if (error && error != EOWNERDEAD) return WAIT_INVALID_HANDLE;
    if (error) pthread_mutex_consistent(&shared->lock);
    bool is_abandoned = error || shared->is_abandoned;
    shared->is_abandoned = false;
    mutex->depth = error ? 1 : mutex->depth + 1;
    mutex->owner = gettid();
    return is_abandoned ? WAIT_ABANDONED : WAIT_SIGNALLED;
}

WaitResult cilc_named_mutex_release(NamedMutex *mutex) {
    if (mutex->owner != gettid()) return WAIT_NOT_OWNER;
    if (--mutex->depth == 0) mutex->owner = 0;
    pthread_mutex_unlock(&mutex->shared->lock);
    return WAIT_SIGNALLED;
}
