// The linker lays a program out the same with and without its DWARF, so two links do the work of objcopy.
#include "compiler/driver/debug_file.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "compiler/driver/diagnostic.h"
#include "compiler/driver/path.h"
#include "compiler/trace/data_object.h"
#include "metadata/reader/pdb.h"

void debug_file_check_lines(Assembly *assembly) {
    Arena scratch = {0};
    if (!pdb_open(&(Metadata){0}, assembly->image, assembly->path, &scratch))
        report_warning(WARNING_NO_LINES,
                       "'%s' has no portable PDB from the same build, so a debugger will show no lines or variables; "
                       "build it with <DebugType>portable</DebugType>, and keep the .pdb beside it",
                       assembly->path);
    arena_release(&scratch);
}

const char *debug_file_path(const Options *options, Arena *arena) {
    return options->debug && !options->embeds_debug ? arena_printf(arena, "%s.dbg", options->output) : NULL;
}

static void repeat_build_id(Link *link, Bytes file) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)file.data, file.size);
    const void *id;
    ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &id) : 0;
    const char *flag = "--build-id=0x";
    for (ssize_t i = 0; i < size; i++) flag = arena_printf(link->arena, "%s%02x", flag, ((const uint8_t *)id)[i]);
    if (size > 0) VEC_PUSH(link->arena, link->last_flags, flag);
    elf_end(elf);
}

// The file's name, padded to a multiple of 4, and its CRC.
static Bytes debug_link(const char *name, Bytes file, Arena *arena) {
    uint32_t checksum = (uint32_t)crc32_z(0, file.data, file.size);
    uint32_t name_size = (uint32_t)align_up(strlen(name) + 1, sizeof checksum);
    uint8_t *bytes = arena_allocate(arena, name_size + sizeof checksum);
    memcpy(bytes, name, strlen(name) + 1);
    memcpy(bytes + name_size, &checksum, sizeof checksum);
    return (Bytes){bytes, name_size + sizeof checksum};
}

static bool refer_to_debug_file(Link *link, const char *path) {
    const char *name = path_file_name(debug_file_path(link->options, link->arena));
    const char *object = arena_printf(link->arena, "%s/debug_link.o", link->workspace);
    Failure failure = {0};
    Bytes file;
    if (file_map(path, &file, &failure)) {
        repeat_build_id(link, file);
        section_object_write(object, ".gnu_debuglink", debug_link(name, file, link->arena), &failure);
        file_unmap(file);
    }
    VEC_PUSH(link->arena, link->last_flags, object);
    return failure.kind == FAILURE_NONE || report(ERROR_LINK, "cannot link to the debug file: %s", failure.message);
}

bool debug_file_link(const Link *link, const char *trace_table, const char *program, const char *debug_file) {
    Link whole = *link, stripped = *link;
    whole.keeps_debug = true;
    stripped.keeps_debug = false;
    return link_final(&whole, trace_table, debug_file) && refer_to_debug_file(&stripped, debug_file) &&
           link_final(&stripped, trace_table, program);
}
