// roots.h: the objects that stacks, registers and statics may point into.
#pragma once
#include "runtime/gc/pages.h"

// Appends their addresses, some more than once. The world is stopped, and the marks are still the last collection's:
// an object that was dead by then is never found, so its dangling references are never followed. For a minor
// collection, old objects may be left out.
void cilc_find_conservative_roots(WordStack *objects, bool major);
