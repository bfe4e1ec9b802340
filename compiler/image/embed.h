// embed.h: which files a program with metadata carries.
#pragma once
#include "metadata/support/vec.h"
#include "metadata/types/type_system.h"

typedef struct {
    const char *name;
    Bytes contents;
    uint32_t flags; // CILC_FILE_*
} EmbeddedFile;

typedef VEC(EmbeddedFile) EmbeddedFiles;
typedef VEC(const char *) NameList;

// Opens whatever the open assemblies refer to, so that the JIT finds it, and then those of the framework that only
// forward types, which are tiny.
void embed_open_references(TypeSystem *types, NameList framework);

// Every open assembly, in order; their satellites; and the names of the rest of the framework.
EmbeddedFiles embed_files(TypeSystem *types, NameList framework, Arena *arena);
