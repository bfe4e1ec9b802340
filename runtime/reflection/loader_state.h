// loader_state.h: what the loader's own files share. Everything here that changes does so under the loader's lock.
#pragma once
#include "compiler/data/writer.h"
#include "metadata/types/description.h"
#include "runtime/reflection/loader.h"

static inline void loader_unlock_at_exit(const int *unused) {
    (void)unused;
    cilc_loader_unlock();
}

// Holds the lock until the end of the enclosing block.
#define LOADER_LOCK()                                                                                                  \
    const int loader_locked_ __attribute__((cleanup(loader_unlock_at_exit), unused)) = (cilc_loader_lock(), 0)

// The folder of an assembly that has no file. None can lie under it, so nothing is ever found beside one.
#define NOWHERE "/dev/null/"

extern Arena cilc_loader_arena;

static inline const void *metadata_items(CilcExtent extent) {
    return (const uint8_t *)&cilc_metadata + extent.start;
}

// embedded.c

static inline const char *embedded_name(const CilcEmbeddedFile *file) {
    return (const char *)&cilc_metadata + file->name;
}

static inline Bytes embedded_contents(const CilcEmbeddedFile *file) {
    return (Bytes){metadata_items(file->contents), file->contents.count};
}

// NULL if the program neither has the assembly nor lists it as left out.
const CilcEmbeddedFile *cilc_find_assembly_file(const char *name);
AssemblyLocation cilc_locate_embedded(void *context, const char *name);
Assembly *cilc_embedded_assembly(uint32_t position);
void cilc_note_assembly_record(const CilcAssembly *record, Assembly *assembly);
int32_t cilc_loaded_assembly_count(void);
const CilcAssembly *cilc_loaded_assembly_at(int32_t index);

// directory.c. Neither of the first two needs the lock.

const CilcDirectoryEntry *cilc_directory_find(uint64_t key);
const Symbol *cilc_directory_symbol_at(const void *code);
Method *cilc_described_method(uint32_t description);
uint32_t cilc_index_new_type(Type *type);

// linker.c

extern CilcRootRange cilc_loader_roots;

// For a table or a record, which must hold some address: missing code is a function that throws.
const void *cilc_code_or_thrower(const Symbol *code);

// virtuals.c

const void *cilc_dispatch_by_key(const CilcMethodTable *table, uint64_t key);
void cilc_finish_array_table(CilcMethodTable *table);
