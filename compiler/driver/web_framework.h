// web_framework.h: ASP.NET Core's shared framework, which is pinned to the version of the base one.
#pragma once
#include "metadata/support/arena.h"

#define WEB_FRAMEWORK_NAME "Microsoft.AspNetCore.App"

// The folder of its assemblies in NuGet's folder of packages, where the .NET SDK restores it if it is not there yet.
// Reports a failure and gives NULL. The output says where temporary files may go.
const char *web_framework_find(const char *output, Arena *arena);
