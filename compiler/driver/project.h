// project.h: a project or a C# file as the program, which the .NET SDK builds first.
#pragma once
#include "compiler/driver/options.h"

bool project_is_named(const char *path);

// The command of the .NET SDK.
const char *project_dotnet(void);

// Builds it, and gives the command line that stands for it: the project's settings as options, and its assembly.
// Reports its failure, after the SDK's own messages.
bool project_build(const char *path, const Options *options, PathList *words, Arena *arena);
