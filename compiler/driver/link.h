// link.h: the back end's objects to one executable, object or library, through ld.lld.
#pragma once
#include "compiler/driver/exports.h"
#include "compiler/driver/link_inputs.h"

typedef struct {
    const Options *options;
    const Installation *installation;
    const Exports *exports;
    const char *workspace;
    PathList native;         // The user's objects and libraries: paths, and words of the forms -lNAME and -LDIR.
    PathList linker_options; // The user's, which the linker gets as they are.
    PathList objects;        // Absolute, so that the linker cannot take one for an option.
    PathList last_flags;     // They override the usual ones.
    bool keeps_debug;
    Arena *arena;

    // From link_prepare.
    LinkInputs inputs;
    const char *stubs, *version_script;
} Link;

// Finds and writes all that the link needs but `objects`.
bool link_prepare(Link *link);

// Links without the stack-trace table, and keeps the DWARF that the table is made from.
bool link_draft(const Link *link, const char *output);

// Lays the code out as link_draft does, adds the table, and drops the DWARF unless asked to keep it.
bool link_final(const Link *link, const char *trace_table, const char *output);
