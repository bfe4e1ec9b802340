// options.h: the compiler's command line.
#pragma once
#include "compiler/driver/command.h"

typedef enum { OUTPUT_EXECUTABLE, OUTPUT_OBJECT, OUTPUT_SHARED, OUTPUT_ARCHIVE } OutputKind;

static inline bool output_is_library(OutputKind kind) {
    return kind == OUTPUT_SHARED || kind == OUTPUT_ARCHIVE;
}

// It is an input to another link, perhaps by another linker.
static inline bool output_is_relocatable(OutputKind kind) {
    return kind == OUTPUT_OBJECT || kind == OUTPUT_ARCHIVE;
}

typedef struct {
    const char *input, *output;
    PathList references; // Files and folders, in the order given.
    PathList properties; // For the SDK, as NAME=VALUE.
    bool is_project;     // The input is what the SDK just built from other_inputs.
    const char *depfile;
    PathList other_inputs; // For the depfile.
    PathList root_assemblies, root_files, embedded_assemblies;
    bool forbids_jit;
    PathList direct_pinvokes, native_libraries, linker_arguments;
    const char *cpu;     // An LLVM processor name.
    const char *profile; // To apply, or NULL.
    const char *header;  // Of a library.
    const char *sysroot; // Or NULL.
    OutputKind kind;
    bool names_header; // Otherwise it has the default name.
    bool is_static, links_icu, links_openssl;
    uint32_t cpu_level;
    uint32_t threads;
    bool optimize, prefers_size, emit_llvm, dump_ir, timings, keep_temporaries;
    bool generates_profile;
    bool debug, embeds_debug; // The DWARF goes to a file of its own unless it is embedded.
    bool prints_version, prints_link_flags;
} Options;

extern const Command compile_command, why_command;
