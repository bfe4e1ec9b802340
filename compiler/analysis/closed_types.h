// closed_types.h: the application's classes and interfaces that gain no subtype at run time, though the world is open.
//
// The framework makes no subtype of an application's type unless it is asked to, and the application's own metadata
// shows whether it can ask.
#pragma once
#include "compiler/analysis/world.h"
#include "metadata/support/map.h"

// A set, by type. Each member is a plain type, all of whose concrete subtypes the world constructs.
Map find_closed_types(const World *world, TypeSystem *types, Arena *arena);
