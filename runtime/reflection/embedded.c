// The files in the program, and the CilcAssembly of each assembly that has one.
#include <stdio.h>
#include <strings.h>

#include "metadata/types/names.h"
#include "runtime/abi/program.h"
#include "runtime/fatal.h"
#include "runtime/reflection/loader_state.h"

typedef struct {
    const CilcAssembly *record;
    Assembly *assembly;
} MadeRecord;

static VEC(MadeRecord) made_records; // They follow cilc_program's.
static Map satellites;

static const CilcEmbeddedFile *find_file(const char *name) {
    const CilcEmbeddedFile *files = metadata_items(cilc_metadata.files);
    for (uint32_t i = 0; i < cilc_metadata.files.count; i++)
        if (strcasecmp(embedded_name(&files[i]), name) == 0) return &files[i];
    return NULL;
}

const CilcEmbeddedFile *cilc_find_assembly_file(const char *name) {
    const CilcEmbeddedFile *file = find_file(name);
    return file && !(file->flags & (CILC_FILE_SATELLITE | CILC_FILE_PDB)) ? file : NULL;
}

// The type system asks under its own lock, which guards the arena too.
AssemblyLocation cilc_locate_embedded(void *context, const char *name) {
    static Arena paths;
    (void)context;
    const CilcEmbeddedFile *file = cilc_find_assembly_file(name);
    if (!file) return (AssemblyLocation){0};
    if (file->flags & CILC_FILE_ABSENT)
        return (AssemblyLocation){
            .advice = arena_printf(&paths, "Compile the program with --embed-assembly %s.", embedded_name(file))};
    const CilcEmbeddedFile *pdb = file->flags & CILC_FILE_FRAMEWORK
                                      ? NULL
                                      : find_file(arena_printf(&paths, "%s" CILC_PDB_SUFFIX, embedded_name(file)));
    return (AssemblyLocation){.path = arena_printf(&paths, NOWHERE "%s.dll", embedded_name(file)),
                              .is_framework = file->flags & CILC_FILE_FRAMEWORK,
                              .contents = embedded_contents(file),
                              .pdb = pdb ? embedded_contents(pdb) : (Bytes){0}};
}

Assembly *cilc_embedded_assembly(uint32_t position) {
    const CilcEmbeddedFile *file = (const CilcEmbeddedFile *)metadata_items(cilc_metadata.files) + position;
    Failure failure;
    failure.kind = FAILURE_NONE;
    const char *name = embedded_name(file), *module = file->flags & CILC_FILE_MODULE ? strrchr(name, '/') : NULL;
    Assembly *assembly =
        assembly_load(cilc_loader_types(), module ? strndupa(name, (size_t)(module - name)) : name, &failure);
    if (assembly && module) assembly = assembly_load_module(assembly, module + 1, &failure);
    if (!assembly) cilc_fatal("The program's metadata is damaged: %s", failure.message);
    return assembly;
}

Assembly *cilc_find_satellite(const char *name, const char *culture) {
    LOADER_LOCK();
    Arena scratch = {0};
    const CilcEmbeddedFile *file = find_file(arena_printf(&scratch, "%s/%s", name, culture));
    arena_release(&scratch);
    if (!file || !(file->flags & CILC_FILE_SATELLITE)) return NULL;
    Assembly *assembly = map_get(&satellites, MAP_KEY(file, 0));
    if (assembly) return assembly;
    const char *label = arena_printf(&cilc_loader_arena, NOWHERE "%s.dll", embedded_name(file));
    assembly = assembly_open_bytes(cilc_loader_types(), label, embedded_contents(file), &(Failure){0});
    if (assembly) map_put(&cilc_loader_arena, &satellites, MAP_KEY(file, 0), assembly);
    return assembly;
}

void cilc_note_assembly_record(const CilcAssembly *record, Assembly *assembly) {
    VEC_PUSH(&cilc_loader_arena, made_records, (MadeRecord){record, assembly});
}

int32_t cilc_loaded_assembly_count(void) {
    LOADER_LOCK();
    return (int32_t)(cilc_program.assembly_count + made_records.count);
}

const CilcAssembly *cilc_loaded_assembly_at(int32_t index) {
    if ((uint64_t)index < cilc_program.assembly_count) return cilc_program.assemblies[index];
    LOADER_LOCK();
    return made_records.items[(uint64_t)index - cilc_program.assembly_count].record;
}

Assembly *cilc_assembly_of_record(const CilcAssembly *record) {
    if (record->index < cilc_program.assembly_count)
        return assembly_load(cilc_loader_types(), record->name, &(Failure){0});
    LOADER_LOCK();
    return made_records.items[record->index - cilc_program.assembly_count].assembly;
}
