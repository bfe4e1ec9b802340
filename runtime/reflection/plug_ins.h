// plug_ins.h: assemblies that are loaded from a file or from bytes, for corlib-stubs/Loader.
//
// Load contexts are kept there, because their rules are managed code, which must not run under the loader's lock. It
// settles each reference of a plug-in before the type system meets it. One that it leaves is bound by its name.
#pragma once
#include "metadata/reader/image.h"
#include "runtime/reflection/loader.h"

// An image that has been checked, and is not yet an assembly.
typedef struct {
    Bytes contents, module_version;
    const char *name, *culture;
    bool is_mapped;
} CilcPlugIn;

// The bytes are copied. With none, the file is mapped, or copied if it is an embedded assembly's.
bool cilc_reflect_read_plug_in(const char *path, const uint8_t *bytes, uint32_t size, CilcPlugIn *plug_in,
                               Failure *failure);

// Exactly one of these two must follow. The path may be NULL.
const CilcAssembly *cilc_open_plug_in(const CilcPlugIn *plug_in, const char *path, Bytes pdb);
void cilc_discard_plug_in(const CilcPlugIn *plug_in);

// NULL unless the program has it. A satellite has a culture.
const CilcAssembly *cilc_reflect_find_embedded(const char *name, const char *culture);

// Whether it belongs to the framework, and was left out.
bool cilc_is_left_out(const char *name);

// The full name of an AssemblyRef, from 0, or NULL past the last.
const char *cilc_reference_name(const CilcAssembly *record, uint32_t index);
void cilc_bind_reference(const CilcAssembly *record, uint32_t index, const CilcAssembly *target);
