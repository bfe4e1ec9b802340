#include "compiler/inspect/size_tree.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <stdlib.h>

#include "compiler/inspect/symbol_owner.h"
#include "metadata/reader/image.h"
#include "metadata/support/text.h"
#include "metadata/support/utf16.h"
#include "runtime/abi/trace.h"

typedef struct {
    Bytes bytes;
    Elf *elf;
} ElfFile;

typedef struct {
    const char *name;
    uint64_t address, size;
    uint32_t section, index;
} SizedSymbol;

typedef struct {
    Arena *arena;
    Failure *failure;
    ElfFile program, debug;
    VEC(SizedSymbol) symbols;
    Map nodes; // By parent and name.
    SizeNode *root;
} Reader;

static SizeNode *child_named(Reader *reader, SizeNode *parent, const char *name) {
    MapKey key = map_key_of_text(name);
    key.first ^= (uintptr_t)parent;
    SizeNode *child = map_get(&reader->nodes, key);
    if (child) return child;
    child = ARENA_NEW(reader->arena, SizeNode);
    Bytes utf16 = utf16_from_utf8(reader->arena, bytes_of_text(name));
    child->name = (const char *)utf8_from_utf16(reader->arena, utf16).data; // The round trip drops what is malformed.
    map_put(reader->arena, &reader->nodes, key, child);
    VEC_PUSH(reader->arena, parent->children, child);
    return child;
}

static void add_bytes(Reader *reader, SymbolOwner owner, uint64_t size, bool is_code, bool is_symbol) {
    const char *path[] = {owner.assembly, owner.name_space, owner.type, owner.member, NULL};
    SizeNode *node = reader->root;
    for (const char **name = path; size; node = child_named(reader, node, *name++)) {
        *(is_code ? &node->code : &node->data) += size;
        node->symbols += is_symbol;
        if (!*name) break;
    }
}

static bool open_elf(ElfFile *file, const char *path, Failure *failure) {
    if (!file_map(path, &file->bytes, failure)) return false;
    file->elf = elf_memory((char *)file->bytes.data, file->bytes.size);
    if (elf_kind(file->elf) == ELF_K_AR) return fail(failure, FAILURE_BAD_IMAGE, "it is an archive, not a linked file");
    if (elf_kind(file->elf) != ELF_K_ELF) return fail(failure, FAILURE_BAD_IMAGE, "it is not an ELF file");
    size_t count;
    return (elf_getshdrnum(file->elf, &count) == 0 && count > 0) ||
           fail(failure, FAILURE_BAD_IMAGE, "it is truncated, or has no section headers");
}

static void close_elf(ElfFile *file) {
    elf_end(file->elf);
    if (file->bytes.data) file_unmap(file->bytes);
}

static const char *section_name(Elf *elf, const GElf_Shdr *header) {
    size_t names;
    const char *name = elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header->sh_name) : NULL;
    return name ? name : "(no name)";
}

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && strcmp(section_name(elf, header), name) == 0) return section;
    return NULL;
}

static bool read_symbols(Reader *reader, Elf *elf) {
    GElf_Shdr header;
    Elf_Scn *section = find_section(elf, ".symtab", &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (uint32_t i = 0; data && gelf_getsym(data, (int)i, &symbol); i++) {
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (!name || !symbol.st_size || GELF_ST_TYPE(symbol.st_info) == STT_TLS) continue;
        VEC_PUSH(reader->arena, reader->symbols,
                 (SizedSymbol){name, symbol.st_value, symbol.st_size, symbol.st_shndx, i});
    }
    return data != NULL;
}

static bool have_one_build_id(Elf *first, Elf *second) {
    const void *first_id, *second_id;
    ssize_t size = dwelf_elf_gnu_build_id(first, &first_id);
    return size > 0 && dwelf_elf_gnu_build_id(second, &second_id) == size && !memcmp(first_id, second_id, (size_t)size);
}

static bool read_debug_file_symbols(Reader *reader, const char *path) {
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(reader->program.elf, &checksum), *slash = strrchr(path, '/');
    const char *beside =
        name ? arena_printf(reader->arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name) : "";
    return (open_elf(&reader->debug, beside, &(Failure){0}) &&
            have_one_build_id(reader->program.elf, reader->debug.elf) && read_symbols(reader, reader->debug.elf)) ||
           fail(reader->failure, FAILURE_BAD_IMAGE, "it has no symbols, and no debug file of this build is beside it");
}

static int compare_places(const void *left, const void *right) {
    const SizedSymbol *first = left, *second = right;
    if (first->section != second->section) return first->section < second->section ? -1 : 1;
    if (first->address != second->address) return first->address < second->address ? -1 : 1;
    return first->index < second->index ? -1 : first->index > second->index;
}

static SymbolOwner owner_of(const SizedSymbol *symbol, Arena *arena) {
    SymbolOwner owner;
    if (symbol_owner(symbol->name, &owner, arena)) return owner;
    return (SymbolOwner){.assembly = "(native code)", .name_space = symbol->name};
}

// Symbols that share bytes, as merged functions do, leave them to the first. Gives the bytes that no symbol has.
static uint64_t add_section_symbols(Reader *reader, uint32_t index, const GElf_Shdr *header, uint32_t *next) {
    uint64_t rest = header->sh_size, covered = 0;
    for (; *next < reader->symbols.count && reader->symbols.items[*next].section <= index; ++*next) {
        const SizedSymbol *symbol = &reader->symbols.items[*next];
        uint64_t offset = symbol->address - header->sh_addr;
        if (symbol->section != index || offset < covered || offset > header->sh_size ||
            symbol->size > header->sh_size - offset)
            continue;
        covered = offset + symbol->size;
        rest -= symbol->size;
        add_bytes(reader, owner_of(symbol, reader->arena), symbol->size, header->sh_flags & SHF_EXECINSTR, true);
    }
    return rest;
}

static bool add_sections(Reader *reader) {
    Elf *elf = reader->program.elf;
    uint64_t rest = reader->program.bytes.size;
    uint32_t next = 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (header.sh_type == SHT_NOBITS) continue;
        if (header.sh_size > rest) return fail(reader->failure, FAILURE_BAD_IMAGE, "its sections do not fit in it");
        rest -= header.sh_size;
        uint64_t unnamed = add_section_symbols(reader, (uint32_t)elf_ndxscn(section), &header, &next);
        add_bytes(reader, (SymbolOwner){.assembly = "(other sections)", .name_space = section_name(elf, &header)},
                  unnamed, header.sh_flags & SHF_EXECINSTR, false);
    }
    add_bytes(reader, (SymbolOwner){.assembly = "(other sections)", .name_space = "headers and padding"}, rest, false,
              false);
    return true;
}

static int compare_sizes(const void *left, const void *right) {
    const SizeNode *first = *(SizeNode *const *)left, *second = *(SizeNode *const *)right;
    if (size_node_total(first) == size_node_total(second)) return strcmp(first->name, second->name);
    return size_node_total(first) > size_node_total(second) ? -1 : 1;
}

static void sort_tree(SizeNode *node) {
    if (node->children.count)
        qsort((void *)node->children.items, node->children.count, sizeof(SizeNode *), compare_sizes);
    EACH (child, node->children) sort_tree(*child);
}

static bool read_tree(Reader *reader, const char *path) {
    if (!open_elf(&reader->program, path, reader->failure)) return false;
    if (!find_section(reader->program.elf, CILC_CODE_SECTION, &(GElf_Shdr){0}))
        return fail(reader->failure, FAILURE_BAD_IMAGE, "cilc did not build it");
    if (!read_symbols(reader, reader->program.elf) && !read_debug_file_symbols(reader, path)) return false;
    if (reader->symbols.count) qsort(reader->symbols.items, reader->symbols.count, sizeof(SizedSymbol), compare_places);
    return add_sections(reader);
}

SizeNode *size_tree_read(const char *path, Arena *arena, Failure *failure) {
    elf_version(EV_CURRENT);
    Reader reader = {.arena = arena, .failure = failure};
    const char *slash = strrchr(path, '/');
    reader.root = child_named(&reader, ARENA_NEW(arena, SizeNode), slash ? slash + 1 : path);
    bool ok = read_tree(&reader, path);
    close_elf(&reader.program);
    close_elf(&reader.debug);
    sort_tree(reader.root);
    return ok ? reader.root : NULL;
}
