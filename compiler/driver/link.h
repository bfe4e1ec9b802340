// link.h: the back end's objects to one executable, or one object, through ld.lld.
#pragma once
#include "compiler/driver/installation.h"
#include "compiler/llvm/backend.h"

typedef struct {
    const Installation *installation;
    PathList objects;    // Absolute, like every path here, so that the linker cannot take one for an option.
    PathList last_flags; // They override the usual ones.
    bool relocatable, keeps_debug;
    Arena *arena;
} Link;

// Links without the stack-trace table, and keeps the DWARF that the table is made from.
bool link_draft(const Link *link, const char *output);

// Lays the code out as link_draft does, adds the table, and drops the DWARF unless asked to keep it.
bool link_final(const Link *link, const char *trace_table, const char *output);
