// MSBuild imports each file of the user's ImportAfter folder into every project. A broken one would break them all, so
// ours is fixed text, and finds the installation through a symbolic link.
#include "compiler/driver/integrate_command.h"

#include <errno.h>
#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/workspace.h"
#include "metadata/support/folders.h"

typedef struct {
    bool removes;
} IntegrateOptions;

static const Option table[] = {
    {0, "remove", NULL, OPTION_FIELD(IntegrateOptions, removes), "Undo that"},
};

#define PREFIX "$(MSBuildThisFileDirectory)../cilc"
static const char hook_text[] =
    "<!-- Written by cilc integrate. -->\n"
    "<Project>\n"
    "  <PropertyGroup Condition=\"'$(PublishCilc)' == 'true'\">\n"
    "    <CilcPath Condition=\"'$(CilcPath)' == ''\">" PREFIX "/bin/cilc</CilcPath>\n"
    "  </PropertyGroup>\n"
    "  <Import Project=\"" PREFIX "/lib/cilc/msbuild/Cilc.targets\" Condition=\"'$(PublishCilc)' == 'true'\" />\n"
    "</Project>\n";

static bool remove_file(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ||
           report(ERROR_OUTPUT, "cannot remove '%s': %m; check its folder's permissions", path);
}

static bool write_hook(const char *hook, const char *link, Arena *arena) {
    Installation installation;
    if (!installation_find(&installation, arena)) return false;
    make_folders_for(arena, hook);
    const char *workspace = workspace_create(hook, false, arena);
    if (!workspace) return false;
    bool ok = remove_file(link) &&
              (symlink(installation.prefix, link) == 0 ||
               report(ERROR_OUTPUT, "cannot make '%s': %m; check its folder's permissions", link)) &&
              workspace_publish_text(workspace, hook_text, hook, arena);
    workspace_destroy();
    return ok;
}

static bool run(void *values, PathList operands, Arena *arena) {
    if (operands.count) return report(ERROR_USAGE, "integrate takes no file; see cilc integrate --help");
    const char *data = user_folder(arena, "XDG_DATA_HOME", ".local/share");
    if (!data) return report(ERROR_OUTPUT, "there is no folder for MSBuild's extensions; set HOME or XDG_DATA_HOME");
    const char *folder = arena_printf(arena, "%s/Microsoft/MSBuild/Current/Microsoft.Common.targets", data);
    const char *hook = arena_printf(arena, "%s/ImportAfter/Cilc.targets", folder),
               *link = arena_printf(arena, "%s/cilc", folder);
    return ((IntegrateOptions *)values)->removes ? remove_file(hook) && remove_file(link)
                                                 : write_hook(hook, link, arena);
}

const Command integrate_command = {
    .name = "integrate",
    .operands = "",
    .summary = "Makes dotnet publish -p:PublishCilc=true work in all your projects, with no package.",
    .options = table,
    .option_count = COUNT_OF(table),
    .values_size = sizeof(IntegrateOptions),
    .run = run,
};
