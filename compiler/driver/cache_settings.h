// cache_settings.h: where the object cache is and how large it may grow, from the environment.
#pragma once
#include "compiler/llvm/object_cache.h"

// The cache is NULL if it is turned off or has no place. Reports a size that is not a number.
bool cache_settings_read(ObjectCache **cache, Arena *arena);
