// native_file.h: what an object, archive or shared library says of itself, read with libelf.
#pragma once
#include "compiler/llvm/backend.h"
#include "metadata/support/map.h"

typedef enum { NATIVE_OBJECT, NATIVE_ARCHIVE, NATIVE_SHARED, NATIVE_SCRIPT } NativeKind;

// Reports a file that is unreadable or not for Linux on x86-64, or the first such member of an archive.
bool native_file_check(const char *path, NativeKind *kind);

typedef struct {
    PathList names;
    Map set; // The same, by map_key_of_text.
} SymbolNames;

// Adds the names that the file defines or uses, except those local to a source file. Reports an unreadable file.
bool native_file_read_symbols(const char *path, SymbolNames *symbols, Arena *arena);

static inline bool symbol_names_have(const SymbolNames *symbols, const char *name) {
    return map_get(&symbols->set, map_key_of_text(name)) != NULL;
}
