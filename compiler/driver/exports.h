// exports.h: the methods that a library offers to C: those with [UnmanagedCallersOnly(EntryPoint = "name")].
#pragma once
#include "compiler/driver/text.h"
#include "compiler/llvm/backend.h"

typedef struct {
    VEC(Method *) methods;
    PathList names; // Of each method. None has a quote, a backslash or a control character.
} Exports;

// Reports an export that cannot be one, or that there are none.
bool exports_find(Exports *exports, Assembly *assembly, Arena *arena);

// Reports an export whose name the linked file, which has no stubs yet, already uses for something else.
bool exports_check_names(const Exports *exports, const char *linked_path, Arena *arena);

// Appends assembly text that defines each name, as a way to its entry in the image's cilc_exported_entries.
void exports_write_stubs(const Exports *exports, Text *glue);
