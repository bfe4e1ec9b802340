// program_image.h: a whole program, ready for a back end: its code as expanded IR, and its data as bytes.
#pragma once
#include "compiler/ir/ir.h"

typedef enum {
    DATA_CONSTANT,     // The optimiser may read it in every partition.
    DATA_METHOD_TABLE, // Constant too, and placed after cilc_type_base. The back end defines that, and the header
                       // words.
    DATA_WRITABLE,
    DATA_OBJECT, // A writable object whose header and length never change.
    DATA_ROOT, // Writable, and placed between cilc_static_roots and cilc_static_roots_end, which the back end defines.
} DataKind;

typedef enum {
    RELOCATION_ADDRESS, // 8 bytes
    RELOCATION_HEADER,  // 4 bytes: the header word of the target, a method table.
} RelocationKind;

typedef struct {
    uint32_t offset;
    RelocationKind kind;
    const Symbol *target;
    int32_t addend;
} Relocation;

typedef struct {
    const Symbol *symbol;
    DataKind kind;
    uint32_t size, alignment;
    const uint8_t *bytes;        // NULL when all are zero.
    VEC(Relocation) relocations; // Ascending.
    bool is_unfinished;          // A method table that the loader may fill in, so no constant after all.
    bool is_directory;           // That it lists a function says nothing about whether that runs.
} DataObject;

// Every symbol that the code or the data mentions is defined here, or is external. The order is deterministic: a
// function follows the first one that needs it.
typedef struct {
    VEC(IrFunction *) functions;
    VEC(DataObject *) data; // Includes cilc_program, the only symbol that the runtime needs by name.
    uint32_t symbol_count;  // Above every Symbol.id.
    uint32_t cpu_level;
    Bytes metadata;      // cilc_metadata, or nothing. With it, the method tables are writable.
    bool has_debug_info; // Its DWARF is for debuggers too.
    bool is_library;
} ProgramImage;
