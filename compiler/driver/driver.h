// driver.h: one build, from the program's files to the output.
#pragma once
#include "compiler/driver/options.h"

// Reports any error, and then leaves the output as it was. Recurses deeply, so it needs a large stack.
bool driver_build(const Options *options);

// Analyses the program as a build would, and prints why it has the methods or types of this name.
bool driver_explain(const Options *options, const char *name);
