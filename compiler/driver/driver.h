// driver.h: one build, from the program's files to the output.
#pragma once
#include "compiler/driver/options.h"

// Reports any error, and then leaves the output as it was. Recurses deeply, so it needs a large stack.
bool driver_build(const Options *options);
