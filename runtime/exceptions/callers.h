// callers.h: the managed callers of the native code that has called back.
#pragma once
#include "runtime/exceptions/walk.h"

// For a walk that has met native code: moves to the frame that called it. False if there is none. Only traces go on
// there, since no exception may.
bool cilc_walk_past_native(CilcWalk *walk);
