// assembly_files.h: embedded assemblies as read-only files, at the paths that Assembly.Location gives.
//
// The application's are in the program's folder, and the framework's in a folder of their own, so that a plug-in which
// probes the first does not load a second class library. A file that is really there always comes first.
#pragma once
#include "metadata/support/bytes.h"

// Empty unless that absolute path is an embedded assembly's.
Bytes cilc_assembly_file_at(const char *path);

// For corlib-stubs/Loader/AssemblyFiles.cs. An assembly's folder is relative to the program's, and is empty or ends in
// a slash. The names count from 0: one that is no file's is empty, and NULL follows the last.
const char *cilc_assembly_folder(const char *name);
const char *cilc_assembly_extension(const char *name);
const char *cilc_assembly_file_name(uint32_t index);

// What System.Native's calls give back, as Interop.Sys.FileStatus. These are its first members.
typedef struct {
    int32_t flags, mode;
    uint32_t user, group;
    int64_t size;
} ShimFileStatus;

// compiler/import/native.c binds the class library to these, in place of the shims whose names follow the prefix.
intptr_t cilc_SystemNative_Open(const char *path, int32_t flags, int32_t mode);
int32_t cilc_SystemNative_Stat(const char *path, ShimFileStatus *status);
int32_t cilc_SystemNative_LStat(const char *path, ShimFileStatus *status);
