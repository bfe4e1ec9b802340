// profile.h: a profile that has been read, and its counts put on the IR. docs/profiles.md has the format.
#pragma once
#include <stdio.h>

#include "compiler/ir/ir.h"
#include "metadata/support/failure.h"
#include "metadata/support/map.h"

typedef struct {
    const char *name; // As name_in_profile gives it, of a method table or a delegate's function.
    uint64_t count;
} ObservedTarget;

typedef struct ObservedCall {
    uint64_t total;
    VEC(ObservedTarget) targets; // The commonest come first.
} ObservedCall;

typedef struct {
    Map methods;
    VEC(const char *) run_time; // The portable names of what the JIT compiled.
} Profile;

// Fails with FAILURE_NOT_SUPPORTED for a later version, and with FAILURE_BAD_IMAGE for anything else that is wrong.
bool profile_read(Profile *profile, FILE *file, Arena *arena, Failure *failure);

// What the JIT compiled, as far as the open assemblies still have it.
MethodList profile_run_time_methods(const Profile *profile, TypeSystem *types, Arena *arena);

// Before the function is expanded. It is left alone unless the profile has it, with the same shape.
void profile_annotate(const Profile *profile, IrFunction *function);
