// compilation.h: from an entry point to a program image.
#pragma once
#include <stdio.h>

#include "compiler/analysis/roots.h"
#include "compiler/image/embed.h"
#include "compiler/image/program_image.h"
#include "compiler/profile/profile.h"
#include "runtime/abi/program.h"

typedef VEC(CilcSetting) SettingList;

// What matters only to a program that needs metadata.
typedef struct {
    NameList framework; // The names of all its assemblies.
    bool allows_jit;

    // Opens the rest of the application and reads its hints. It is called only if they are needed.
    bool (*find_roots)(void *context, RootOptions *roots, Failure *failure);
    void *context;
} ReflectionOptions;

typedef struct {
    TypeSystem *types;
    Assembly *overlay;    // corlib-stubs, compiled.
    Method *entry_point;  // In a library, the first export.
    MethodList exports;   // None in a program.
    SettingList settings; // From runtimeconfig.json. Switches that it leaves out get cilc's defaults.
    uint32_t cpu_level;   // 2 or 3.
    DirectPInvokes direct_pinvokes;
    bool optimize, prefers_size;
    bool generates_profile;
    ReflectionOptions reflection;
    bool debug;
    const Profile *profile; // To apply, or NULL. It must outlive the image.
    FILE *ir_dump;          // If set, receives each function's IR.
} CompilationOptions;

typedef struct Compilation Compilation;

// A method that cannot be compiled is no failure: it throws when it is called. NULL on failure.
Compilation *compilation_run(const CompilationOptions *options, Failure *failure);
const ProgramImage *compilation_image(const Compilation *compilation);
const struct World *compilation_world(const Compilation *compilation);
DynamicCalls compilation_dynamic_calls(const Compilation *compilation);
void compilation_destroy(Compilation *compilation);

// Fails, by name, if a patch of the overlay has no target in the framework.
bool overlay_check(TypeSystem *types, Assembly *overlay, Failure *failure);
