// switches.h: cilc's defaults for the class library's feature switches.
#pragma once
#include "compiler/import/importer.h"

// The given settings, and "false" for each costly feature that they leave out and whose absence the application could
// not notice. The application is every open assembly outside the framework, and what those refer to.
Settings switches_with_defaults(TypeSystem *types, Settings given, bool has_metadata, Arena *arena);
