// backend.h: a program image to object files, through LLVM.
#pragma once
#include "compiler/image/program_image.h"
#include "compiler/llvm/object_cache.h"

typedef struct {
    bool optimize, prefers_size;
    bool for_any_linker;     // GNU ld refuses absolute symbols in a PIE, so header words are then plain numbers.
    const char *cpu;         // An LLVM processor name, such as x86-64-v3.
    uint32_t threads;        // At least 1.
    const char *folder;      // An existing folder for the object files.
    const char *llvm_prefix; // If set, each module is also written as text, to <prefix>.<module>.ll.
    ObjectCache *cache;      // For optimised objects, or NULL.
    void (*on_progress)(uint32_t percent); // If set, any thread calls it as modules are finished.
} BackendOptions;

typedef VEC(const char *) PathList;

// The objects carry DWARF in which a subprogram's name is a Symbol's name and a line is an IL offset plus one. Calls
// have locations, with their chain of inlined methods. All code is in sections named CILC_CODE_SECTION.
bool backend_compile(const ProgramImage *image, const BackendOptions *options, Arena *arena, PathList *objects,
                     Failure *failure);
