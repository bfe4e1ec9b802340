// image.h: a managed PE file: its headers, manifest and resources (ECMA-335 II.25). ReadyToRun images are read for
// their IL and metadata alone.
//
// Failures here give the cause in lower case, and leave naming the file to the caller.
#pragma once
#include "metadata/reader/tables.h"

typedef struct Image Image;

enum { CLI_IL_ONLY = 0x1, CLI_IL_LIBRARY = 0x4, CLI_NATIVE_ENTRY_POINT = 0x10 };

// The data directories of II.25.2.3.3.
enum { DIRECTORY_SIZE = 8, DEBUG_DIRECTORY = 6, CLI_DIRECTORY = 14 };

// Immutable once opened.
struct Image {
    Bytes file;
    Metadata metadata;
    Bytes directories, section_headers, cli_header, resources, debug_directory;
    uint32_t cli_flags;
    Token entry_point; // Nil in a library.
    uint16_t machine;
    bool is_mapped;
};

typedef struct {
    const char *name, *culture;
    uint16_t version[4];
    uint32_t flags;
    Bytes public_key; // A reference may hold only its token.
} AssemblyIdentity;

// The bytes of any regular file, until file_unmap.
bool file_map(const char *path, Bytes *file, Failure *failure);
void file_unmap(Bytes file);

// Maps a file until image_close. FAILURE_FILE_NOT_FOUND when it cannot be opened; nothing is left to close on failure.
bool image_open(Image *image, const char *path, Failure *failure);
void image_close(Image *image);

// The same over bytes that the caller keeps alive.
bool image_parse(Image *image, Bytes file, Failure *failure);

// II.25.3
typedef struct {
    char name[8];
    uint32_t virtual_size, virtual_address, raw_size, raw_offset;
    uint32_t unused[4];
} SectionHeader;

// From 0. False past the last.
bool image_section(const Image *image, uint32_t index, SectionHeader *section);

// From an RVA to the end of its section's data in the file; empty when there is none.
Bytes image_at(const Image *image, uint32_t rva);

// Where a table cell is in the file, for tools that change a copy. The row must exist.
uint32_t image_cell_offset(const Image *image, Column column, uint32_t row);

// False for a module without a manifest.
bool image_identity(const Image *image, AssemblyIdentity *identity);

// The AssemblyRef rows, from 0.
uint32_t image_reference_count(const Image *image);
AssemblyIdentity image_reference(const Image *image, uint32_t index);

// The contents of a ManifestResource row, by row or by name. False unless it is embedded in this file, and whole.
bool image_resource_at(const Image *image, uint32_t row, Bytes *contents);
bool image_find_resource(const Image *image, const char *name, Bytes *contents);
