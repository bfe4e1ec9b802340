#include "compiler/driver/assembly_file.h"

#include <fcntl.h>
#include <libelf.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "metadata/reader/image.h"
#include "metadata/support/vec.h"

static bool is_elf(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    bool result = elf_kind(elf) == ELF_K_ELF;
    elf_end(elf);
    close(file);
    return result;
}

static bool is_source_or_project(const char *path) {
    static const char *const extensions[] = {".cs", ".fs", ".vb", ".csproj", ".fsproj", ".vbproj", ".sln", ".slnx"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(path_extension(path), extensions[i]) == 0) return true;
    return false;
}

static bool report_native(const char *path, const char *assembly) {
    if (path_is_file(assembly) && !path_is_same_file(path, assembly))
        return report(ERROR_NATIVE_FILE, "'%s' is a native launcher, not a .NET assembly; compile '%s' instead", path,
                      assembly);
    return report(ERROR_NATIVE_FILE,
                  "'%s' is native code, not a .NET assembly; compile the .dll that 'dotnet build' writes", path);
}

bool report_bad_image(const char *path, const char *cause) {
    return report(ERROR_BAD_IMAGE, "'%s' is not a valid .NET assembly: %s; build or copy it again", path, cause);
}

static bool report_unopened(const char *path, const Failure *failure, Arena *arena) {
    if (failure->kind == FAILURE_FILE_NOT_FOUND)
        return report(ERROR_UNREADABLE_FILE, "cannot read '%s': %s; check the path, or build the program first", path,
                      failure->message);
    if (path_is_folder(path))
        return report(ERROR_UNREADABLE_FILE, "'%s' is a folder; name the program's .dll inside it", path);
    if (is_source_or_project(path))
        return report(
            ERROR_BAD_IMAGE,
            "'%s' is not an assembly; name the .dll that 'dotnet build' writes, or to compile it, name its project",
            path);

    // A Linux launcher has no extension, so a dot in its name belongs to the assembly's name.
    if (is_elf(path)) return report_native(path, arena_printf(arena, "%s.dll", path));
    if (strstr(failure->message, "native PE")) return report_native(path, path_with_extension(arena, path, ".dll"));
    return report_bad_image(path, failure->message);
}

bool assembly_file_open(Image *image, const char *path, Arena *arena) {
    Failure failure = {0};
    return image_open(image, path, &failure) || report_unopened(path, &failure, arena);
}

const char *assembly_file_name(const char *path, Arena *arena) {
    Image image;
    if (!assembly_file_open(&image, path, arena)) return NULL;
    AssemblyIdentity identity;
    const char *name = image_identity(&image, &identity) ? arena_printf(arena, "%s", identity.name) : NULL;
    image_close(&image);
    if (!name) report_bad_image(path, "it is a module with no manifest");
    return name;
}
