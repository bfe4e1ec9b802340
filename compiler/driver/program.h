// program.h: the user's program, found and checked: its assemblies, entry point and settings.
#pragma once
#include "compiler/analysis/compilation.h"
#include "compiler/driver/exports.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/options.h"
#include "compiler/driver/search_path.h"

// Its type system points back to its search path, so it must not move.
typedef struct {
    TypeSystem *types;
    Assembly *assembly, *overlay;
    Method *entry_point; // Of a library, the first export.
    Exports exports;
    SettingList settings;
    SearchPath search;
    const char *config_path, *deps_path;
} Program;

// Reports the first reason why the input cannot be compiled. Close the program either way.
bool program_open(Program *program, const Options *options, const Installation *installation, Arena *arena);

// Opens the assembly and its types alone, so it may be a library, or the core library itself.
bool program_open_types(Program *program, const Options *options, const Installation *installation, Arena *arena);
void program_close(Program *program);

// Whether the build may read this file.
bool program_reads_file(const Program *program, const char *path);
