// sysroot.h: the target's own libraries, in a folder that stands for its root. By default that is this machine's root.
#pragma once
#include "compiler/llvm/backend.h"

typedef struct {
    const char *root; // Absolute, with no slash at the end, so the machine's own is empty.
    PathList folders; // Those that exist of the places for x86-64 libraries, in the order of search.
    Arena *arena;
} Sysroot;

// `path` may be NULL. Reports one that is not a folder.
bool sysroot_open(Sysroot *sysroot, const char *path, Arena *arena);

// The file of that name in one of the folders, or NULL. Symbolic links never lead out of the root.
const char *sysroot_find(const Sysroot *sysroot, const char *name);

// The same, but reports a file that is for another processor, or that is missing and which Debian package has it.
const char *sysroot_require(const Sysroot *sysroot, const char *name, const char *package);
