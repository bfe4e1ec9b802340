#include "runtime/reflection/assembly_files.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "metadata/support/text.h"
#include "runtime/abi/program.h"
#include "runtime/library.h"
#include "runtime/reflection/loader_state.h"

#define FRAMEWORK_FOLDER "Microsoft.NETCore.App"

enum { SHIM_CLOSE_ON_EXEC = 0x10, SHIM_NO_FOLLOW = 0x200, FILE_PERMISSIONS = 0644 };

intptr_t SystemNative_Open(const char *path, int32_t flags, int32_t mode);
int32_t SystemNative_Stat(const char *path, ShimFileStatus *status);
int32_t SystemNative_LStat(const char *path, ShimFileStatus *status);

static char program_folder[PATH_MAX + 1]; // As AppContext.BaseDirectory. Empty if it is unknown.

static void find_program_folder(void) {
    const char *library = cilc_library_folder();
    if (library)
        snprintf(program_folder, sizeof program_folder, "%s/", strcmp(library, "/") ? library : "");
    else if (realpath("/proc/self/exe", program_folder))
        strrchr(program_folder, '/')[1] = '\0';
    else
        program_folder[0] = '\0';
}

// NULL for a path that is elsewhere. This leaves errno as it was.
static const char *within_program_folder(const char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int error = errno;
    pthread_once(&once, find_program_folder);
    errno = error;
    return *program_folder && text_starts_with(path, program_folder) ? path + strlen(program_folder) : NULL;
}

static bool has_path(const CilcEmbeddedFile *file) {
    return !(file->flags & (CILC_FILE_SATELLITE | CILC_FILE_MODULE | CILC_FILE_PDB | CILC_FILE_ABSENT)) &&
           file != (const CilcEmbeddedFile *)metadata_items(cilc_metadata.files) + cilc_metadata.overlay;
}

static const char *folder_of(const CilcEmbeddedFile *file) {
    return file && (file->flags & CILC_FILE_FRAMEWORK) ? FRAMEWORK_FOLDER "/" : "";
}

const char *cilc_assembly_folder(const char *name) {
    return folder_of(cilc_find_assembly_file(name));
}

// A program for .NET Framework is an .exe.
const char *cilc_assembly_extension(const char *name) {
    const CilcAssembly *entry = cilc_program.assemblies[0];
    const char *extension = strcmp(name, entry->name) == 0 ? strrchr(entry->module_name, '.') : NULL;
    return extension ? extension : ".dll";
}

const char *cilc_assembly_file_name(uint32_t index) {
    if (index >= cilc_metadata.files.count) return NULL;
    const CilcEmbeddedFile *file = (const CilcEmbeddedFile *)metadata_items(cilc_metadata.files) + index;
    return has_path(file) ? embedded_name(file) : "";
}

static bool is_at(const CilcEmbeddedFile *file, const char *path) {
    const char *folder = folder_of(file), *name = embedded_name(file);
    return text_starts_with(path, folder) && text_starts_with(path + strlen(folder), name) &&
           strcmp(path + strlen(folder) + strlen(name), cilc_assembly_extension(name)) == 0;
}

Bytes cilc_assembly_file_at(const char *path) {
    const char *relative = within_program_folder(path);
    const CilcEmbeddedFile *files = metadata_items(cilc_metadata.files);
    for (uint32_t i = 0; relative && i < cilc_metadata.files.count; i++)
        if (has_path(&files[i]) && is_at(&files[i], relative)) return embedded_contents(&files[i]);
    return (Bytes){0};
}

static int open_copy(Bytes contents) {
    int file = memfd_create("assembly", MFD_CLOEXEC);
    if (file < 0) return file;
    errno = ENOSPC; // What a short write means.
    if (pwrite(file, contents.data, contents.size, 0) == contents.size && fchmod(file, FILE_PERMISSIONS) == 0)
        return file;
    close(file);
    return -1;
}

intptr_t cilc_SystemNative_Open(const char *path, int32_t flags, int32_t mode) {
    intptr_t file = SystemNative_Open(path, flags, mode);
    if (file >= 0 || errno != ENOENT || (flags & ~(SHIM_CLOSE_ON_EXEC | SHIM_NO_FOLLOW))) return file;
    Bytes contents = cilc_assembly_file_at(path);
    return contents.size ? open_copy(contents) : file;
}

// Owners and times are those of the program's folder.
static int32_t describe_missing(const char *path, ShimFileStatus *status) {
    const char *relative = errno == ENOENT ? within_program_folder(path) : NULL;
    if (!relative) return -1;
    if (strcmp(relative, FRAMEWORK_FOLDER) == 0 || strcmp(relative, FRAMEWORK_FOLDER "/") == 0)
        return SystemNative_Stat(program_folder, status);
    Bytes contents = cilc_assembly_file_at(path);
    if (!contents.size || SystemNative_Stat(program_folder, status) != 0) return -1;
    status->mode = S_IFREG | FILE_PERMISSIONS;
    status->size = contents.size;
    return 0;
}

int32_t cilc_SystemNative_Stat(const char *path, ShimFileStatus *status) {
    return SystemNative_Stat(path, status) == 0 ? 0 : describe_missing(path, status);
}

int32_t cilc_SystemNative_LStat(const char *path, ShimFileStatus *status) {
    return SystemNative_LStat(path, status) == 0 ? 0 : describe_missing(path, status);
}
