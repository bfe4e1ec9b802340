// deferral.h: which targets of virtual calls a program with the JIT leaves to it.
//
// Every constructed class meets every called method of its supertypes, so with generics fully specialised most of a
// large program's code would be combinations that never run. A wrong guess costs speed only, and a profile undoes it.
#pragma once
#include "compiler/analysis/roots.h"
#include "metadata/types/mentions.h"

typedef struct {
    Arena *arena;
    const Importer *importer;
    const Roots *roots;
    TypeSearch own_types;
    Map counts; // Of instantiations that were kept, by definition.
} Deferral;

Deferral deferral_begin(Arena *arena, const Importer *importer, const Roots *roots);

// `target` is what `called` runs on some class. Nothing has reached it yet.
bool deferral_takes(Deferral *deferral, Method *called, Method *target);
