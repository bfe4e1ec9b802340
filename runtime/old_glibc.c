// old_glibc.c: what the native shims, which were built against an old glibc, call and today's libc.a lacks.
#include <sys/stat.h>

int make_node(int version, const char *path, mode_t mode, const dev_t *device) __asm__("__xmknod");

int make_node(int version, const char *path, mode_t mode, const dev_t *device) {
    (void)version;
    return mknod(path, mode, *device);
}
