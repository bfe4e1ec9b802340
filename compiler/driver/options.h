// options.h: the command line.
#pragma once
#include "compiler/llvm/backend.h"

typedef enum { ACTION_COMPILE, ACTION_HELP, ACTION_VERSION, ACTION_PRINT_LINK_FLAGS } Action;

typedef struct {
    Action action;
    const char *input, *output;
    PathList references; // Files and folders, in the order given.
    const char *cpu;     // An LLVM processor name.
    const char *profile; // To apply, or NULL.
    uint32_t cpu_level;
    uint32_t threads;
    bool optimize, object_only, emit_llvm, dump_ir, timings, keep_temporaries;
    bool generates_profile;
} Options;

// Fills in every default, or reports what is wrong.
bool options_parse(Options *options, int argc, char **argv, Arena *arena);

extern const char options_help[];
