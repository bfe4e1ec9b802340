// signs.h: what an assembly's references say about the features that it uses.
#pragma once
#include <stddef.h>

#include "metadata/reader/image.h"

// A reference to a type, or to a member of it.
typedef struct {
    const char *name_space; // Or its start.
    const char *type;       // NULL for any.
    const char *member;     // Or a part of its name. NULL for the type itself.
    uint32_t features;      // Not zero. What they mean is up to the caller.
    bool takes_bytes;       // Only the overloads that mention byte[] count.
} Sign;

// Those of all the signs that the assembly shows.
uint32_t features_of_signs(const Metadata *metadata, const Sign *signs, size_t count);
