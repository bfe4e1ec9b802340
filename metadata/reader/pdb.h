// pdb.h: the source lines in a portable PDB (the "Portable PDB v1.0" format, and its additions to the PE format).
//
// A PDB is optional, so nothing here reports a failure: one that is missing, stale or damaged just gives no lines.
#pragma once
#include "metadata/reader/image.h"
#include "metadata/support/vec.h"

// Limits on what a small file may expand to.
enum { PDB_MAX_EMBEDDED_SIZE = 256 << 20, PDB_MAX_DOCUMENT_NAME = 4096 };

// The statement that starts at an IL offset.
typedef struct {
    uint32_t il_offset;
    uint32_t document; // A row of the Document table.
    uint32_t line, column;
} SequencePoint;

typedef struct {
    const SequencePoint *items; // Ascending.
    uint32_t count;
} SequencePoints;

// The PDB that the image names, if it is in the folder of `image_path` and from the same build, or else the one
// embedded in the image. It lives in the arena.
bool pdb_open(Metadata *pdb, const Image *image, const char *image_path, Arena *arena);

// False unless the file is the image's own PDB.
bool pdb_open_bytes(Metadata *pdb, const Image *image, Bytes file);

// A copy of the file that pdb_open would take from that folder, with its sources, links to them and locals' names
// blank. No bytes if there is none.
Bytes pdb_copy_for_lines(const Image *image, const char *image_path, Arena *arena);

// Without the hidden ones, so that their code counts as the statement before. Empty when they are malformed.
SequencePoints pdb_sequence_points(const Metadata *pdb, Token method, Arena *arena);

// The last point at or before the offset, or NULL.
const SequencePoint *sequence_point_at(SequencePoints points, uint32_t il_offset);

typedef struct {
    uint32_t index; // Among the locals of the method's IL.
    const char *name;
} NamedLocal;

typedef struct {
    uint32_t start, end; // IL offsets.
    VEC(NamedLocal) locals;
} LocalScope;

// By their starts, and an outer one before those in it.
typedef VEC(LocalScope) LocalScopes;

// Without the locals that the compiler hides from debuggers.
LocalScopes pdb_local_scopes(const Metadata *pdb, Token method, Arena *arena);

// The path of a source file as its compiler saw it. NULL when it is malformed or too long.
const char *pdb_document_name(const Metadata *pdb, uint32_t document, Arena *arena);
