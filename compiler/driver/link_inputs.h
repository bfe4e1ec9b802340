// link_inputs.h: the files that a link reads besides the compiled code. All are found, and checked to be for the
// target, before any time is spent on compiling.
#pragma once
#include "compiler/driver/installation.h"
#include "compiler/driver/options.h"
#include "compiler/driver/sysroot.h"
#include "compiler/driver/text.h"

typedef struct {
    Sysroot sysroot;
    PathList before, after; // The linker's words on either side of the compiled code.
    Text glue;              // Assembly text that those files need.
    bool packs_relocations; // The target's libc can apply DT_RELR.
} LinkInputs;

// `native` has the user's files, and words of the forms -lNAME and -LDIR. Reports what is missing or unfit.
bool link_inputs_find(LinkInputs *inputs, const Options *options, const Installation *installation, PathList native,
                      Arena *arena);
