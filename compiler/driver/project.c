#include "compiler/driver/project.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/outputs.h"
#include "compiler/driver/path.h"
#include "compiler/driver/progress.h"
#include "compiler/driver/response_file.h"
#include "compiler/driver/workspace.h"
#include "configuration.h"

bool project_is_named(const char *path) {
    static const char *const extensions[] = {".csproj", ".fsproj", ".vbproj", ".cs"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(path_extension(path), extensions[i]) == 0) return true;
    return false;
}

const char *project_dotnet(void) {
    const char *chosen = getenv("DOTNET");
    return chosen && *chosen ? chosen : "dotnet";
}

// MSBuild reads %XX as a character with no special meaning.
static const char *property(const char *name, const char *value, Arena *arena) {
    char *escaped = arena_allocate(arena, 3 * strlen(value) + 1), *next = escaped;
    for (const char *c = value; *c; c++) next += sprintf(next, strchr("%;,\"'$@*?", *c) ? "%%%02X" : "%c", *c);
    return arena_printf(arena, "-property:%s=%s", name, escaped);
}

static bool add_properties(PathList *command, const PathList *assignments, Arena *arena) {
    EACH (assignment, *assignments) {
        const char *equals = strchr(*assignment, '=');
        if (!equals || equals == *assignment)
            return report(ERROR_USAGE, "'%s' sets no property; write -p NAME=VALUE", *assignment);
        const char *name = arena_printf(arena, "%.*s", (int)(equals - *assignment), *assignment);
        VEC_PUSH(arena, *command, property(name, equals + 1, arena));
    }
    return true;
}

static bool run_sdk(const char *path, const Options *options, const char *response_file, Arena *arena) {
    Installation installation;
    if (!installation_find(&installation, arena)) return false;
    const char *dotnet = project_dotnet();
    bool is_file = strcasecmp(path_extension(path), ".cs") == 0;
    const char *words[] = {
        dotnet,
        "build",
        path_resolve(arena, path),
        "--disable-build-servers", // They would outlive us.
        "-nologo",
        // Errors and warnings only. For a project the console logger adds a summary, and a C# file can have no other.
        is_file ? "-terminalLogger:off" : "-noConsoleLogger",
        is_file ? "-verbosity:quiet" : "-fileLoggerParameters:LogFile=/dev/stderr;Append;Verbosity=quiet;NoSummary",
        "-target:CilcBuildProject",
        "-property:Configuration=Release",
        "-property:PublishAot=false", // Or a C# file would restore NativeAOT.
        property("CustomAfterDirectoryBuildTargets", installation.project_targets, arena),
        property("CustomAfterMicrosoftCommonCrossTargetingTargets", installation.project_targets, arena),
        property("_CilcResponseFile", response_file, arena),
    };
    PathList command = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) VEC_PUSH(arena, command, words[i]);
    if (options->kind != OUTPUT_EXECUTABLE) VEC_PUSH(arena, command, "-property:NativeLib="); // The options decide.
    if (!add_properties(&command, &options->properties, arena)) return false;
    VEC_PUSH(arena, command, NULL);

    int status = workspace_run(command.items);
    if (status < 0)
        return report(ERROR_SDK, "cannot run '%s' to build '%s': %m; put a .NET %d SDK on PATH, or compile a .dll",
                      dotnet, path, CILC_FRAMEWORK_MAJOR);
    return status == 0 || report(ERROR_SDK, "the .NET SDK could not build '%s'; see its messages above", path);
}

bool project_build(const char *path, const Options *options, PathList *words, Arena *arena) {
    if (access(path, R_OK) != 0) return report(ERROR_UNREADABLE_FILE, "cannot read '%s': %m; check the path", path);
    if (options->output && !output_check_differs(options->output, path)) return false;
    const char *workspace = workspace_create(options->output ? options->output : path_file_name(path), false, arena);
    if (!workspace) return false;
    progress_set_phase("dotnet build");
    const char *response_file = arena_printf(arena, "%s/project.rsp", workspace);
    char *arguments[] = {"cilc", arena_printf(arena, "@%s", response_file)};
    bool ok = run_sdk(path, options, response_file, arena) &&
              response_files_expand(COUNT_OF(arguments), arguments, words, arena);
    workspace_destroy();
    return ok;
}
