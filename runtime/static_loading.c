// static_loading.c: dlopen and its family in a --static program, where glibc's would load a second libc and crash.
//
// The linker's --wrap sends the calls here. The class library's shims find ICU and OpenSSL this way, so those two are
// served from tables that the compiler writes when it links them in.
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "metadata/support/text.h"
#include "runtime/fatal.h"

// A list ends with a null name. Its address is the library's handle.
typedef struct {
    const char *name;
    void *address;
} Function;

extern const Function cilc_icu_functions[] __attribute__((weak));
extern const Function cilc_openssl_functions[] __attribute__((weak));
static const Function no_functions[1];

static _Thread_local const char *last_error;

void *open_library(const char *path, int flags) __asm__("__wrap_dlopen");
void *find_function(void *library, const char *name) __asm__("__wrap_dlsym");
int close_library(void *library) __asm__("__wrap_dlclose");
const char *take_error(void) __asm__("__wrap_dlerror");

// glibc's own way to load a name service or a character set. It does without those that it cannot load.
void *open_glibc_module(const char *path, int flags) __asm__("__wrap___libc_dlopen_mode");

void *open_glibc_module(const char *path, int flags) {
    (void)path, (void)flags;
    return NULL;
}

void *open_library(const char *path, int flags) {
    (void)flags;
    if (!path) return (void *)no_functions;
    if (text_starts_with(path, "libicuuc.so.") || text_starts_with(path, "libicui18n.so.")) {
        if (cilc_icu_functions) return (void *)cilc_icu_functions;
        cilc_fatal("This program needs ICU for cultures, and was linked with --static but without it. Compile it with "
                   "--static-icu too, or set DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 to run it without cultures.");
    }
    if (text_starts_with(path, "libssl.so.")) {
        if (cilc_openssl_functions) return (void *)cilc_openssl_functions;
        cilc_fatal("This program needs OpenSSL for cryptography, and was linked with --static but without it. Compile "
                   "it with --static-openssl too.");
    }
    last_error = "a program linked with --static cannot load a library; link it in with --direct-pinvoke";
    return NULL;
}

void *find_function(void *library, const char *name) {
    for (const Function *function = library ? library : no_functions; function->name; function++)
        if (strcmp(function->name, name) == 0) return function->address;
    last_error = "a program linked with --static cannot look up a function; link it in with --direct-pinvoke";
    return NULL;
}

int close_library(void *library) {
    (void)library;
    return 0;
}

const char *take_error(void) {
    const char *error = last_error;
    last_error = NULL;
    return error;
}
