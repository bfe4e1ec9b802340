#include "runtime/reflection/plug_ins.h"

#include <stdlib.h>
#include <unistd.h>

#include "metadata/types/source.h"
#include "runtime/fatal.h"
#include "runtime/reflection/assembly_files.h"
#include "runtime/reflection/loader_state.h"

static bool copy_bytes(Bytes bytes, Bytes *copy) {
    void *memory = malloc(bytes.size);
    if (!memory) cilc_fatal("Out of memory.");
    *copy = (Bytes){memcpy(memory, bytes.data, bytes.size), bytes.size};
    return true;
}

bool cilc_reflect_read_plug_in(const char *path, const uint8_t *bytes, uint32_t size, CilcPlugIn *plug_in,
                               Failure *failure) {
    Bytes given = path && access(path, F_OK) != 0 ? cilc_assembly_file_at(path) : (Bytes){bytes, size};
    *plug_in = (CilcPlugIn){.is_mapped = !given.size};
    if (!(given.size ? copy_bytes(given, &plug_in->contents) : file_map(path, &plug_in->contents, failure)))
        return false;
    Image image;
    AssemblyIdentity identity;
    if (image_parse(&image, plug_in->contents, failure) && image_identity(&image, &identity)) {
        plug_in->name = identity.name;
        plug_in->culture = identity.culture;
        plug_in->module_version = table_guid(&image.metadata, COLUMN_MODULE_MVID, 1);
        return true;
    }
    cilc_discard_plug_in(plug_in);
    return fail(failure, FAILURE_BAD_IMAGE, "it is a module without an assembly manifest");
}

void cilc_discard_plug_in(const CilcPlugIn *plug_in) {
    if (plug_in->is_mapped)
        file_unmap(plug_in->contents);
    else
        free((void *)plug_in->contents.data);
}

// The symbols of an embedded assembly have the names of the first that was opened under its name.
const CilcAssembly *cilc_open_plug_in(const CilcPlugIn *plug_in, const char *path, Bytes pdb) {
    Failure failure = {0};
    assembly_load(cilc_loader_types(), plug_in->name, &(Failure){0});
    Assembly *assembly =
        assembly_open_bytes(cilc_loader_types(), path ? path : NOWHERE "bytes", plug_in->contents, &failure);
    if (!assembly) cilc_fatal("A plug-in changed while it was loaded: %s", failure.message);
    if (pdb.size && copy_bytes(pdb, &pdb)) assembly_set_pdb(assembly, pdb);
    return cilc_record_of_assembly(assembly);
}

// The type system would keep a record of every search that fails.
static Assembly *find_embedded(const char *name) {
    bool is_there = cilc_find_assembly_file(name) && !cilc_is_left_out(name);
    return is_there ? assembly_load(cilc_loader_types(), name, &(Failure){0}) : NULL;
}

const CilcAssembly *cilc_reflect_find_embedded(const char *name, const char *culture) {
    Assembly *assembly = *culture ? cilc_find_satellite(name, culture) : find_embedded(name);
    return assembly ? cilc_record_of_assembly(assembly) : NULL;
}

bool cilc_is_left_out(const char *name) {
    const CilcEmbeddedFile *file = cilc_find_assembly_file(name);
    return file && (file->flags & CILC_FILE_ABSENT);
}

const char *cilc_reference_name(const CilcAssembly *record, uint32_t index) {
    Assembly *assembly = cilc_assembly_of_record(record);
    return index < image_reference_count(assembly->image) ? assembly_reference_name(assembly, index) : NULL;
}

void cilc_bind_reference(const CilcAssembly *record, uint32_t index, const CilcAssembly *target) {
    assembly_set_reference(cilc_assembly_of_record(record), index, cilc_assembly_of_record(target));
}
