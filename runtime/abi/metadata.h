// metadata.h: what the compiler adds to a program that reflects on members or makes code at run time.
//
// All but the addresses is one block of constant bytes with no relocations, so its pages stay in the file until they
// are read. Positions in it are offsets from its start. metadata/types/description.h explains the descriptions.
#pragma once
#include <stdbool.h>

#include "runtime/abi/object.h"

// A method or field that code names.
typedef struct {
    void *member;     // The Method or Field, once the loader has read the description.
    const void *code; // Of a method that was left to the JIT, once it has been called.
    uint32_t description, is_field;
} CilcMember;

typedef struct {
    uint32_t start, count;
} CilcExtent;

enum {
    CILC_FILE_FRAMEWORK = 0x1,
    CILC_FILE_SATELLITE = 0x2, // Its name is NAME.resources/CULTURE.
    CILC_FILE_MODULE = 0x4,    // Its name is ASSEMBLY/FILE.
    CILC_FILE_ABSENT = 0x8,    // An assembly of the framework that was left out.
    CILC_FILE_PDB = 0x10,      // Its name is that of the assembly, and this suffix.
};

#define CILC_PDB_SUFFIX "//pdb"

// Those that descriptions can name come first, in the order of their positions.
typedef struct {
    CilcExtent contents;
    uint32_t name; // With a terminator.
    uint32_t flags;
} CilcEmbeddedFile;

enum { CILC_NO_ADDRESS = UINT32_MAX, CILC_NO_DESCRIPTION = UINT32_MAX };

// A symbol, under a hash of its name; a method that compiled code calls virtually, under its dispatch key; or a type
// that may gain no subtype. It is
// looked for from the place `key % count` onwards, wrapping round, up to a key of 0.
typedef struct {
    uint64_t key;
    uint32_t address; // An index into cilc_addresses.
    uint32_t description;
    uint32_t kind, index; // Of a symbol of code, whose description is that of its method.
} CilcDirectoryEntry;

typedef struct {
    CilcExtent files;     // CilcEmbeddedFile
    CilcExtent directory; // CilcDirectoryEntry
    CilcExtent words;     // uint32_t: the descriptions.
    CilcExtent types;     // uint32_t: each type's description, by CilcTypeState.index.
    uint32_t overlay;     // The position of that assembly.
    uint32_t entry_point; // A description.
    uint32_t vector_size;
    uint32_t thread_statics_used; // The rest of CilcProgram.thread_statics_size is the loader's.
} CilcMetadata;

extern const CilcMetadata cilc_metadata __attribute__((visibility("hidden")));
extern void *const cilc_addresses[] __attribute__((visibility("hidden")));

// The statics made at run time that hold references, to be scanned conservatively.
typedef struct {
    uint8_t *start, *end;
} CilcRootRange;

// What the rest of the runtime asks of the loader.
typedef struct {
    bool (*can_cast)(const CilcMethodTable *table, const CilcMethodTable *target);
    const void *(*dispatch)(const CilcMethodTable *table, uint64_t key); // NULL if there is no code.
    const CilcMethodTable *(*composite_type)(uint32_t kind, const CilcMethodTable *element, uint32_t rank);
    int32_t (*assembly_count)(void);
    const CilcAssembly *(*assembly_at)(int32_t index);
    const CilcRootRange *roots;
} CilcLoaderHooks;
