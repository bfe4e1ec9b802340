// static_random.c: the class library's random bytes in a --static program, whose root may have no /dev/urandom.
#include <errno.h>
#include <stdint.h>
#include <sys/random.h>

// The linker's --wrap sends the native shims' calls here. Gives 0 on success.
int32_t get_random_bytes(uint8_t *buffer,
                         int32_t size) __asm__("__wrap_minipal_get_cryptographically_secure_random_bytes");

int32_t get_random_bytes(uint8_t *buffer, int32_t size) {
    for (ssize_t done = 0; done < size;) {
        ssize_t count = getrandom(buffer + done, (size_t)(size - done), 0);
        if (count < 0 && errno != EINTR) return -1;
        if (count > 0) done += count;
    }
    return 0;
}
