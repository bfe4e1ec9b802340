// root_files.h: ILLink descriptors and rd.xml files, read as hints of what to compile for reflection.
//
// A name that matches nothing is skipped, as the tools that these files were written for skip it.
#pragma once
#include "compiler/analysis/roots.h"

bool root_file_read(const char *path, TypeSystem *types, RootOptions *roots, Arena *arena, Failure *failure);

// Those among the assembly's resources. One that is malformed is ignored.
void root_files_read_embedded(Assembly *assembly, RootOptions *roots, Arena *arena);
