// overlay.h: the patches of corlib-stubs, matched to the framework's methods.
#pragma once
#include "metadata/support/map.h"
#include "metadata/support/vec.h"
#include "metadata/types/member.h"

// The DllImport library whose functions are the C runtime's.
#define RUNTIME_LIBRARY "cilc"

#define OVERLAY_NAME "cilc.corlib-stubs"

typedef struct {
    Type *type;
    const char *target_name;
} PatchClass;

// It opens no assembly for the sake of its patches, because a program with metadata carries every open one.
typedef struct {
    Assembly *assembly;
    Arena *arena;
    bool has_metadata;
    VEC(PatchClass) classes;
    Map patched_assemblies; // A set.
    Map patches;            // From a target's definition to its patch's.
} Overlay;

// Fails, by name, on every patch of that tier that has no target in an assembly that is open.
bool overlay_load(Overlay *overlay, Assembly *assembly, bool has_metadata, Arena *arena, Failure *failure);

// The same for the other patches, whose assemblies it opens.
bool overlay_match_all(Overlay *overlay, Failure *failure);

// The method whose body stands for this one's: its patch, instantiated alike, or else itself. One thread at a time.
Method *overlay_body_of(Overlay *overlay, Method *method);

// A static method of a class in the namespace Cilc. NULL on failure.
Method *overlay_find(Assembly *overlay, const char *type_name, const char *name, Failure *failure);
