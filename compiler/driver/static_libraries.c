#include "compiler/driver/static_libraries.h"

#include "compiler/driver/native_file.h"
#include "compiler/driver/path.h"

typedef struct {
    const char *name, *package;
    const char *if_used; // If set, the archive is needed only when the earlier ones use this symbol.
} Archive;

typedef struct {
    const char *table, *shim;
    Archive archives[5];
    const char *versioned; // If names end in the library's version, one of them, up to there.
} Description;

static const Description descriptions[] = {
    [STATIC_ICU] = {.table = "cilc_icu_functions",
                    .shim = "libSystem.Globalization.Native.a",
                    .archives = {{"libicuuc.a", "libicu-dev", NULL},
                                 {"libicui18n.a", "libicu-dev", NULL},
                                 {"libicudata.a", "libicu-dev", NULL},
                                 {"libstdc++.a", "g++", NULL}},
                    .versioned = "u_strlen"},
    // Debian 13 builds OpenSSL with zstd, and Debian 12 without.
    [STATIC_OPENSSL] = {.table = "cilc_openssl_functions",
                        .shim = "libSystem.Security.Cryptography.Native.OpenSsl.a",
                        .archives = {{"libssl.a", "libssl-dev", NULL},
                                     {"libcrypto.a", "libssl-dev", NULL},
                                     {"libzstd.a", "libzstd-dev", "ZSTD_compress"}}},
};

static const char *version_suffix(const SymbolNames *symbols, const char *versioned) {
    size_t length = versioned ? strlen(versioned) : 0;
    EACH (name, symbols->names)
        if (length && strncmp(*name, versioned, length) == 0 && (*name)[length] == '_') return *name + length;
    return "";
}

// A shim keeps the address of each function NAME that it looks up in a variable NAME_ptr.
static void write_table(Text *glue, const Description *library, const SymbolNames *shim, const SymbolNames *symbols) {
    static const char marker[] = "_ptr", table_section[] = ".section .data.rel.ro,\"aw\"\n";
    const char *version = version_suffix(symbols, library->versioned);
    text_append(glue, "%s.balign 8\n.globl %s\n%s:\n", table_section, library->table, library->table);
    EACH (variable, shim->names) {
        int length = (int)strlen(*variable) - (int)strlen(marker);
        if (length <= 0 || strcmp(*variable + length, marker) != 0) continue;
        const char *function = arena_printf(glue->arena, "%.*s%s", length, *variable, version);
        if (symbol_names_have(symbols, function))
            text_append(glue, ".section .rodata\n1: .asciz \"%.*s\"\n%s.quad 1b, %s\n", length, *variable,
                        table_section, function);
    }
    text_append(glue, ".quad 0, 0\n");
}

bool static_library_add(StaticLibrary which, const Installation *installation, const Sysroot *sysroot, PathList *inputs,
                        Text *glue) {
    const Description *library = &descriptions[which];
    Arena *arena = sysroot->arena;
    SymbolNames shim = {0}, symbols = {0};
    for (const Archive *archive = library->archives; archive->name; archive++) {
        if (archive->if_used && !symbol_names_have(&symbols, archive->if_used)) continue;
        const char *path = sysroot_require(sysroot, archive->name, archive->package);
        if (!path || !native_file_read_symbols(path, &symbols, arena)) return false;
        VEC_PUSH(arena, *inputs, path);
    }
    const char *folder = path_folder(arena, installation->archives);
    if (!native_file_read_symbols(arena_printf(arena, "%s/%s", folder, library->shim), &shim, arena)) return false;
    write_table(glue, library, &shim, &symbols);
    return true;
}
