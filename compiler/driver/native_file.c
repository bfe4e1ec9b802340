#include "compiler/driver/native_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <unistd.h>

#include "compiler/driver/diagnostic.h"

typedef struct {
    int descriptor;
    Elf *elf;
} NativeFile;

static bool open_file(NativeFile *file, const char *path) {
    elf_version(EV_CURRENT);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0) return report(ERROR_UNREADABLE_FILE, "cannot read '%s': %m; check the path", path);
    file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP, NULL);
    if (file->elf) return true;
    close(file->descriptor);
    return report(ERROR_UNREADABLE_FILE, "cannot read '%s': %s; name an object or a library", path, elf_errmsg(-1));
}

static void close_file(NativeFile *file) {
    elf_end(file->elf);
    close(file->descriptor);
}

// NULL for the target.
static const char *foreign_machine(Elf *elf) {
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header)) return "an unknown processor";
    switch (header.e_machine) {
    case EM_X86_64: return header.e_ident[EI_CLASS] == ELFCLASS64 ? NULL : "x32";
    case EM_386: return "32-bit x86";
    case EM_AARCH64: return "arm64";
    case EM_ARM: return "32-bit Arm";
    case EM_LOONGARCH: return "LoongArch";
    case EM_MIPS: return "MIPS";
    case EM_PPC:
    case EM_PPC64: return "PowerPC";
    case EM_RISCV: return "RISC-V";
    case EM_S390: return "IBM Z";
    default: return "another processor";
    }
}

// Ends the member, and gives the next one or NULL. The first follows NULL.
static Elf *next_member(const NativeFile *archive, Elf *member) {
    Elf_Cmd command = member ? elf_next(member) : ELF_C_READ_MMAP;
    elf_end(member);
    return elf_begin(archive->descriptor, command, archive->elf);
}

static bool check_members(const NativeFile *archive, const char *path) {
    for (Elf *member = NULL; (member = next_member(archive, member));) {
        const char *machine = elf_kind(member) == ELF_K_ELF ? foreign_machine(member) : NULL;
        if (!machine) continue;
        report(ERROR_ARCHITECTURE, "'%s' in '%s' is for %s, not x86-64; use a build of it for Linux x86-64",
               elf_getarhdr(member)->ar_name, path, machine);
        elf_end(member);
        return false;
    }
    return true;
}

// Linker scripts and thin archives start as text. Mach-O, PE and COFF files have a zero within a few bytes.
static bool starts_as_text(Elf *elf) {
    enum { PREFIX = 16 };
    size_t size;
    const char *bytes = elf_rawfile(elf, &size);
    return !bytes || !memchr(bytes, 0, size < PREFIX ? size : PREFIX);
}

static bool check_file(const NativeFile *file, const char *path, NativeKind *kind) {
    if (elf_kind(file->elf) == ELF_K_AR) {
        *kind = NATIVE_ARCHIVE;
        return check_members(file, path);
    }
    if (elf_kind(file->elf) != ELF_K_ELF) {
        *kind = NATIVE_SCRIPT;
        return starts_as_text(file->elf) ||
               report(ERROR_ARCHITECTURE, "'%s' is not an ELF file; use a build of it for Linux x86-64", path);
    }
    const char *machine = foreign_machine(file->elf);
    if (machine)
        return report(ERROR_ARCHITECTURE, "'%s' is for %s, not x86-64; use a build of it for Linux x86-64", path,
                      machine);
    *kind = elf64_getehdr(file->elf)->e_type == ET_REL ? NATIVE_OBJECT : NATIVE_SHARED;
    return true;
}

bool native_file_check(const char *path, NativeKind *kind) {
    NativeFile file;
    if (!open_file(&file, path)) return false;
    bool ok = check_file(&file, path, kind);
    close_file(&file);
    return ok;
}

static void add_name(SymbolNames *symbols, const char *name, Arena *arena) {
    if (name && map_add(arena, &symbols->set, map_key_of_text(name)))
        VEC_PUSH(arena, symbols->names, arena_printf(arena, "%s", name));
}

// A link makes hidden symbols local, but leaves them their visibility.
static void read_symbol_table(Elf *elf, Elf_Scn *section, SymbolNames *symbols, Arena *arena) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)) return;
    Elf_Data *table = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++)
        if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL || GELF_ST_VISIBILITY(symbol.st_other) != STV_DEFAULT)
            add_name(symbols, elf_strptr(elf, header.sh_link, symbol.st_name), arena);
}

static void read_symbols(Elf *elf, SymbolNames *symbols, Arena *arena) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        read_symbol_table(elf, section, symbols, arena);
}

bool native_file_read_symbols(const char *path, SymbolNames *symbols, Arena *arena) {
    NativeFile file;
    if (!open_file(&file, path)) return false;
    if (elf_kind(file.elf) == ELF_K_AR)
        for (Elf *member = NULL; (member = next_member(&file, member));) read_symbols(member, symbols, arena);
    else
        read_symbols(file.elf, symbols, arena);
    close_file(&file);
    return true;
}
