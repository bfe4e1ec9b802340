// options.h: the compiler's command line.
#pragma once
#include "compiler/driver/command.h"

typedef struct {
    const char *input, *output;
    PathList references; // Files and folders, in the order given.
    PathList properties; // For the SDK, as NAME=VALUE.
    const char *depfile;
    PathList other_inputs; // For the depfile.
    const char *cpu;       // An LLVM processor name.
    const char *profile;   // To apply, or NULL.
    uint32_t cpu_level;
    uint32_t threads;
    bool optimize, object_only, emit_llvm, dump_ir, timings, keep_temporaries;
    bool generates_profile;
    bool debug, embeds_debug; // The DWARF goes to a file of its own unless it is embedded.
    bool prints_version, prints_link_flags;
} Options;

extern const Command compile_command;
