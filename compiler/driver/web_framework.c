#include "compiler/driver/web_framework.h"

#include <stdlib.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/progress.h"
#include "compiler/driver/project.h"
#include "compiler/driver/workspace.h"
#include "configuration.h"

#define PACKAGE "microsoft.aspnetcore.app.runtime.linux-x64"

static const char project_text[] =
    "<Project Sdk=\"Microsoft.NET.Sdk\">\n"
    "  <PropertyGroup>\n"
    "    <TargetFramework>net%d.0</TargetFramework>\n"
    "    <NuGetAudit>false</NuGetAudit>\n"
    "  </PropertyGroup>\n"
    "  <ItemGroup>\n"
    "    <PackageDownload Include=\"" PACKAGE "\" Version=\"[" CILC_FRAMEWORK_VERSION "]\" />\n"
    "  </ItemGroup>\n"
    "</Project>\n";

static const char *packages_folder(Arena *arena) {
    const char *chosen = getenv("NUGET_PACKAGES"), *home = getenv("HOME");
    if (chosen && *chosen) return chosen;
    return home && *home ? arena_printf(arena, "%s/.nuget/packages", home) : NULL;
}

// The project lies beside the output, so the user's NuGet.config applies. The user's MSBuild settings must not.
static bool restore(const char *workspace, const char *packages, Arena *arena) {
    const char *project = arena_printf(arena, "%s/framework.csproj", workspace);
    if (!workspace_write_text(project, arena_printf(arena, project_text, CILC_FRAMEWORK_MAJOR))) return false;
    progress_set_phase("dotnet restore");
    const char *command[] = {project_dotnet(),
                             "restore",
                             project,
                             "--packages",
                             packages,
                             "--disable-build-servers",
                             "-nologo",
                             "-verbosity:quiet",
                             "-property:ImportDirectoryBuildProps=false",
                             "-property:ImportDirectoryBuildTargets=false",
                             "-property:ImportDirectoryPackagesProps=false",
                             "-property:MSBuildProjectExtensionsPath=./", // A workspace has no folders.
                             NULL};
    int status = workspace_run(command);
    if (status < 0)
        return report(ERROR_SDK,
                      "cannot run '%s' to fetch ASP.NET Core " CILC_FRAMEWORK_VERSION
                      ": %m; put a .NET SDK on PATH, or copy the package " PACKAGE " to '%s'",
                      command[0], packages);
    return status == 0 || report(ERROR_SDK, "the .NET SDK could not fetch ASP.NET Core " CILC_FRAMEWORK_VERSION
                                            "; see its messages above");
}

const char *web_framework_find(const char *output, Arena *arena) {
    const char *packages = packages_folder(arena);
    if (!packages) {
        report(ERROR_SDK, "there is no folder to keep ASP.NET Core in; set HOME or NUGET_PACKAGES");
        return NULL;
    }
    // NuGet writes this file last.
    const char *package = arena_printf(arena, "%s/" PACKAGE "/" CILC_FRAMEWORK_VERSION, packages);
    if (!path_is_file(arena_printf(arena, "%s/.nupkg.metadata", package))) {
        const char *workspace =
            workspace_create(arena_printf(arena, "%s/framework.csproj", path_folder(arena, output)), false, arena);
        bool ok = workspace && restore(workspace, packages, arena);
        workspace_destroy();
        if (!ok) return NULL;
    }
    return arena_printf(arena, "%s/runtimes/linux-x64/lib/net%d.0", package, CILC_FRAMEWORK_MAJOR);
}
