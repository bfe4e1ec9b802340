// compact.h: a copy of an image without the ReadyToRun code and the signatures, which are most of the framework's
// bytes.
#pragma once
#include "metadata/reader/image.h"
#include "metadata/support/arena.h"

// A PE file that image_parse accepts, with the same metadata, IL, field data and resources at the same RVAs.
Bytes image_compact(const Image *image, Arena *arena);
