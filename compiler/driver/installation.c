#include "compiler/driver/installation.h"

#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/import/overlay.h"

static bool require(const char *path) {
    return access(path, R_OK) == 0 ||
           report(ERROR_INSTALLATION, "cannot read '%s', a part of cilc: %m; build or install cilc again", path);
}

bool installation_find(Installation *installation, Arena *arena) {
    const char *executable = path_resolve(arena, "/proc/self/exe");
    if (!executable) return report(ERROR_INSTALLATION, "cannot find cilc's own executable: %m; mount /proc");
    const char *prefix = path_folder(arena, path_folder(arena, executable));
    const char *folder = arena_printf(arena, "%s/lib/cilc", prefix);
    *installation = (Installation){
        .prefix = prefix,
        .framework = arena_printf(arena, "%s/framework", folder),
        .overlay = arena_printf(arena, "%s/" OVERLAY_NAME ".dll", folder),
        .archives = arena_printf(arena, "%s/archives.ld", folder),
        .archive_script = arena_printf(arena, "%s/bound_code.ld", folder),
        .libraries = arena_printf(arena, "%s/libcilc.a", folder),
        .strip_debug = arena_printf(arena, "%s/strip_debug.ld", folder),
        .project_targets = arena_printf(arena, "%s/msbuild/Cilc.Project.targets", folder),
    };
    return require(installation->framework) && require(installation->overlay) && require(installation->libraries) &&
           require(installation->archives) && require(installation->archive_script) &&
           require(installation->strip_debug);
}
