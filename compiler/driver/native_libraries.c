#include "compiler/driver/native_libraries.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/driver/deps_file.h"
#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/driver/workspace.h"
#include "metadata/support/text.h"
#include "metadata/types/marshal.h"

static bool is_shared_library(const char *path) {
    const char *name = path_file_name(path);
    return strcmp(path_extension(name), ".so") == 0 || strstr(name, ".so.");
}

// The arguments are written for cc, which hands the linker what follows -Wl.
static void add_linker_argument(Link *link, const char *argument) {
    if (text_starts_with(argument, "-Wl,")) {
        char *rest = arena_printf(link->arena, "%s", argument + strlen("-Wl,"));
        while (rest) VEC_PUSH(link->arena, link->linker_options, strsep(&rest, ","));
    } else if (text_starts_with(argument, "-l") || text_starts_with(argument, "-L")) {
        VEC_PUSH(link->arena, link->native, argument);
    } else {
        VEC_PUSH(link->arena, link->linker_options, argument);
    }
}

// The output names a shared library by its file name alone, and looks for it in its own folder first.
static void add_shared_library(Link *link, const char *path) {
    VEC_PUSH(link->arena, link->native, arena_printf(link->arena, "-L%s", path_folder(link->arena, path)));
    VEC_PUSH(link->arena, link->native, arena_printf(link->arena, "-l:%s", path_file_name(path)));
    VEC_PUSH(link->arena, link->linker_options, "--rpath=$ORIGIN");
}

void native_libraries_add_to_link(Link *link) {
    EACH (path, link->options->native_libraries) {
        if (is_shared_library(*path) && path_is_file(*path))
            add_shared_library(link, *path);
        else
            VEC_PUSH(link->arena, link->native, *path);
    }
    EACH (argument, link->options->linker_arguments) add_linker_argument(link, *argument);
}

typedef VEC(PInvoke) PInvokeList;

static PInvokeList program_pinvokes(const Program *program, Arena *arena) {
    PInvokeList all = {0};
    AssemblyList assemblies = type_system_assemblies(program->types);
    EACH (assembly, assemblies) {
        PInvoke pinvoke;
        for (uint32_t i = 0; !(*assembly)->is_framework && assembly_pinvoke_at(*assembly, i, &pinvoke); i++)
            VEC_PUSH(arena, all, pinvoke);
    }
    return all;
}

void native_libraries_check_direct(const Program *program, const Options *options) {
    PInvokeList pinvokes = program_pinvokes(program, program->search.arena);
    EACH (rule, options->direct_pinvokes) {
        bool is_used = false;
        EACH (pinvoke, pinvokes) is_used |= pinvoke_is_named(pinvoke, *rule);
        if (!is_used)
            report_warning(WARNING_NO_PINVOKE,
                           "no DllImport matches '%s'; give --direct-pinvoke the name that one uses", *rule);
    }
}

// The first file of each name counts.
static void add_library(PathList *libraries, const char *path, Arena *arena) {
    EACH (known, *libraries)
        if (strcmp(path_file_name(*known), path_file_name(path)) == 0) return;
    if (path_is_file(path)) VEC_PUSH(arena, *libraries, path);
}

static bool is_direct(const Options *options, const PInvoke *pinvoke) {
    EACH (rule, options->direct_pinvokes)
        if (pinvoke_is_named(pinvoke, *rule)) return true;
    return false;
}

static bool find_libraries(const Program *program, const Options *options, PathList *libraries, Arena *arena) {
    EACH (path, options->native_libraries)
        if (is_shared_library(*path)) add_library(libraries, *path, arena);
    AssetList assets = {0};
    if (!deps_file_read_native(program->deps_path, arena, &assets)) return false;
    EACH (asset, assets)
        if (strcmp(path_extension(asset->path), ".a") != 0) add_library(libraries, asset->path, arena);

    static const char *const spellings[][2] = {{"", ".so"}, {"lib", ".so"}, {"", ""}, {"lib", ""}};
    const char *folder = path_folder(arena, program->deps_path);
    PInvokeList pinvokes = program_pinvokes(program, arena);
    EACH (pinvoke, pinvokes) {
        for (size_t i = 0; i < COUNT_OF(spellings) && !strchr(pinvoke->library, '/') && !is_direct(options, pinvoke);
             i++) {
            const char *path =
                arena_printf(arena, "%s/%s%s%s", folder, spellings[i][0], pinvoke->library, spellings[i][1]);
            if (is_shared_library(path)) add_library(libraries, path, arena);
        }
    }
    return true;
}

static bool copy_times(int source, int copy) {
    struct stat status;
    return fstat(source, &status) == 0 && futimens(copy, (struct timespec[]){status.st_atim, status.st_mtim}) == 0;
}

static bool copy_file(const char *from, const char *to) {
    enum { CHUNK = 1 << 30 };
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0777);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0) sent = sendfile(copy, source, NULL, CHUNK);
    bool is_copied = sent == 0 && copy_times(source, copy);
    bool ok = (copy < 0 || close(copy) == 0) && is_copied;
    if (!ok)
        report(ERROR_OUTPUT, "cannot copy the native library '%s' beside the output: %m; check the file and the disk",
               from);
    if (source >= 0) close(source);
    return ok;
}

// An earlier build's copy has the time of its original, so it is not newer than that build's output.
static bool check_place(const char *library, const char *place, const char *output) {
    if (!workspace_can_publish(place, "-o")) return false;
    return !path_is_newer(place, library) || !path_is_newer(place, output) ||
           report(ERROR_OUTPUT,
                  "the library '%s' would replace '%s', which is newer; remove one, or choose another folder with -o",
                  library, place);
}

bool native_libraries_publish(const Program *program, const Link *link) {
    const Options *options = link->options;
    Arena *arena = link->arena;
    PathList libraries = {0}, copies = {0}, places = {0};
    if (options->is_static) return true;
    if (!find_libraries(program, options, &libraries, arena)) return false;
    EACH (library, libraries) {
        const char *name = path_file_name(*library);
        const char *place = arena_printf(arena, "%s/%s", path_folder(arena, options->output), name);
        if (strcmp(name, path_file_name(options->output)) == 0)
            return report(ERROR_OUTPUT, "the program loads a library called '%s'; choose another name with -o", name);
        if (path_is_same_file(*library, place) || (path_is_file(place) && path_has_same_contents(*library, place)))
            continue;
        const char *copy = arena_printf(arena, "%s/native%u", link->workspace, copies.count);
        if (!check_place(*library, place, options->output) || !copy_file(*library, copy)) return false;
        VEC_PUSH(arena, copies, copy);
        VEC_PUSH(arena, places, place);
    }
    for (uint32_t i = 0; i < copies.count; i++)
        if (!workspace_publish(copies.items[i], places.items[i])) return false;
    return true;
}
