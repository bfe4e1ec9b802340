// installation.h: the files that come with cilc, in ../lib/cilc from its executable.
#pragma once
#include <stdbool.h>

#include "metadata/support/arena.h"

// All paths are absolute.
typedef struct {
    const char *prefix;    // The folder of bin and lib.
    const char *framework; // A folder of assemblies.
    const char *overlay;
    const char *archives;        // A linker script that names the runtime and the framework's native shims.
    const char *libraries;       // The same with libm, for cc.
    const char *archive_script;  // A linker script for the one member of a static library.
    const char *strip_debug;     // A linker script that drops DWARF.
    const char *project_targets; // What MSBuild imports to build a project for cilc.
} Installation;

// Reports a missing part.
bool installation_find(Installation *installation, Arena *arena);
