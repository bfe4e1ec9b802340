#include "compiler/trace/data_object.h"

#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <string.h>
#include <unistd.h>

#include "metadata/support/vec.h"

enum { SECTION_DATA = 1, SECTION_STACK_NOTE, SECTION_SYMBOLS, SECTION_NAMES, SECTION_COUNT };

static bool add_section(Elf *elf, Elf64_Shdr header, const void *contents) {
    Elf_Scn *section = elf_newscn(elf);
    Elf_Data *data = section ? elf_newdata(section) : NULL;
    if (!data) return false;
    *elf64_getshdr(section) = header;
    data->d_buf = (void *)contents;
    data->d_size = header.sh_size;
    data->d_align = header.sh_addralign;
    return true;
}

static bool add_file_header(Elf *elf) {
    Elf64_Ehdr *header = elf64_newehdr(elf);
    if (!header) return false;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_REL;
    header->e_machine = EM_X86_64;
    header->e_version = EV_CURRENT;
    header->e_shstrndx = SECTION_NAMES;
    return true;
}

typedef VEC(char) StringTable;

static Elf64_Word add_name(Arena *arena, StringTable *names, const char *name) {
    Elf64_Word offset = names->count;
    do VEC_PUSH(arena, *names, *name);
    while (*name++);
    return offset;
}

// Without a symbol, the section is not loaded.
static bool write_elf(Elf *elf, const char *section_name, const char *symbol_name, Bytes contents, Arena *arena) {
    const char *const section_names[SECTION_COUNT] = {"", section_name, ".note.GNU-stack", ".symtab", ".strtab"};
    Elf64_Shdr sections[SECTION_COUNT] = {
        [SECTION_DATA] = {.sh_type = SHT_PROGBITS,
                          .sh_flags = symbol_name ? SHF_ALLOC : 0,
                          .sh_size = contents.size,
                          .sh_addralign = 8},
        [SECTION_STACK_NOTE] = {.sh_type = SHT_PROGBITS, .sh_addralign = 1},
        [SECTION_SYMBOLS] = {.sh_type = SHT_SYMTAB,
                             .sh_size = (symbol_name ? 2 : 1) * sizeof(Elf64_Sym),
                             .sh_link = SECTION_NAMES,
                             .sh_info = 1, // The first symbol that is not local.
                             .sh_addralign = 8,
                             .sh_entsize = sizeof(Elf64_Sym)},
        [SECTION_NAMES] = {.sh_type = SHT_STRTAB, .sh_addralign = 1},
    };
    StringTable names = {0};
    for (int i = 0; i < SECTION_COUNT; i++) sections[i].sh_name = add_name(arena, &names, section_names[i]);
    Elf64_Sym symbols[2] = {[1] = {.st_name = add_name(arena, &names, symbol_name ? symbol_name : ""),
                                   .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                                   .st_other = STV_HIDDEN,
                                   .st_shndx = SECTION_DATA,
                                   .st_size = contents.size}};
    sections[SECTION_NAMES].sh_size = names.count;
    const void *section_contents[SECTION_COUNT] = {
        [SECTION_DATA] = contents.data, [SECTION_SYMBOLS] = symbols, [SECTION_NAMES] = names.items};

    if (!add_file_header(elf)) return false;
    for (int i = SECTION_DATA; i < SECTION_COUNT; i++)
        if (!add_section(elf, sections[i], section_contents[i])) return false;
    return elf_update(elf, ELF_C_WRITE) >= 0;
}

static bool write_file(const char *path, const char *section_name, const char *symbol_name, Bytes contents,
                       Failure *failure) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) return fail(failure, FAILURE_FILE_NOT_FOUND, "cannot create %s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    Arena arena = {0};
    Elf *elf = elf_begin(file, ELF_C_WRITE, NULL);
    bool ok = (elf && write_elf(elf, section_name, symbol_name, contents, &arena)) ||
              fail(failure, FAILURE_BAD_IMAGE, "cannot write %s: %s", path, elf_errmsg(-1));
    elf_end(elf);
    close(file);
    arena_release(&arena);
    return ok;
}

bool data_object_write(const char *path, const char *symbol_name, Bytes contents, Failure *failure) {
    return write_file(path, ".rodata", symbol_name, contents, failure);
}

bool section_object_write(const char *path, const char *section_name, Bytes contents, Failure *failure) {
    return write_file(path, section_name, NULL, contents, failure);
}
