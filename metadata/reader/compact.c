// Each run of bytes that is kept becomes a section of its own.
#include "metadata/reader/compact.h"

#include <stdlib.h>

#include "metadata/reader/blob.h"
#include "metadata/reader/il.h"
#include "metadata/support/vec.h"

enum {
    LARGEST_KEPT_GAP = 4096, // Fewer sections make an RVA quicker to find.
    RUN_ALIGNMENT = 16,
    PE_OFFSET_POSITION = 0x3C,
    SECTION_COUNT_OFFSET = 6,
    FAT_CLAUSE_SIZE = 24,
    CLAUSE_HEADER_ROOM = 8, // With the padding before it.
};

// Offsets in the file.
typedef struct {
    uint32_t start, end;
} Run;

typedef struct {
    const Image *image;
    Arena scratch;
    VEC(Run) runs;
    VEC(SectionHeader) sections;
} Compactor;

static void keep(Compactor *compactor, Bytes bytes, uint64_t at_most) {
    if (!bytes.size) return;
    uint32_t start = (uint32_t)(bytes.data - compactor->image->file.data);
    VEC_PUSH(&compactor->scratch, compactor->runs,
             (Run){start, start + (bytes.size < at_most ? bytes.size : (uint32_t)at_most)});
}

static void keep_bodies(Compactor *compactor) {
    const Metadata *metadata = &compactor->image->metadata;
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_METHOD_DEF); row++) {
        uint32_t rva = table_cell(metadata, COLUMN_METHOD_DEF_RVA, row);
        Bytes bytes = image_at(compactor->image, rva);
        IlBody body;
        Failure ignored;
        ignored.kind = FAILURE_BAD_IMAGE;
        if (!rva || !il_read_body(bytes, rva, &compactor->scratch, &body, &ignored)) continue;
        uint64_t code_end = (uint64_t)(body.code.data - bytes.data) + body.code.size;
        keep(compactor, bytes, code_end + CLAUSE_HEADER_ROOM + (uint64_t)body.clauses.count * FAT_CLAUSE_SIZE);
    }
}

// Compilers give such a field a primitive type, or a struct with a declared size.
static void keep_field_data(Compactor *compactor) {
    const Metadata *metadata = &compactor->image->metadata;
    uint32_t largest = sizeof(uint64_t);
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_CLASS_LAYOUT); row++) {
        uint32_t size = table_cell(metadata, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row);
        if (size > largest) largest = size;
    }
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_FIELD_RVA); row++)
        keep(compactor, image_at(compactor->image, table_cell(metadata, COLUMN_FIELD_RVA_RVA, row)), largest);
}

static int compare_runs(const void *left, const void *right) {
    const Run *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

// The new sections still have their offsets in the old file.
static void split_section(Compactor *compactor, SectionHeader old) {
    SectionHeader *last = NULL;
    EACH (run, compactor->runs) {
        if (run->start < old.raw_offset || run->start - old.raw_offset >= old.raw_size) continue;
        if (!last || run->start > last->raw_offset + last->raw_size + LARGEST_KEPT_GAP) {
            uint32_t skipped = (run->start - old.raw_offset) & -RUN_ALIGNMENT;
            VEC_PUSH(&compactor->scratch, compactor->sections,
                     (SectionHeader){.virtual_address = old.virtual_address + skipped,
                                     .raw_offset = old.raw_offset + skipped});
            last = &compactor->sections.items[compactor->sections.count - 1];
        }
        if (run->end - last->raw_offset > last->raw_size)
            last->virtual_size = last->raw_size = run->end - last->raw_offset;
    }
}

static Bytes write_file(const Compactor *compactor, Arena *arena) {
    const Image *image = compactor->image;
    uint32_t table = (uint32_t)(image->section_headers.data - image->file.data);
    uint16_t count = (uint16_t)compactor->sections.count;
    uint64_t next = align_up(table + count * sizeof(SectionHeader), RUN_ALIGNMENT), size = next;
    EACH (section, compactor->sections) size += align_up(section->raw_size, RUN_ALIGNMENT);

    uint8_t *file = memcpy(arena_allocate(arena, size), image->file.data, table);
    // Other readers follow these, and only what the CLI header leads to is kept.
    memset(file + (image->directories.data - image->file.data), 0, (size_t)CLI_DIRECTORY * DIRECTORY_SIZE);
    BlobReader dos_header = blob_reader_at(image->file, PE_OFFSET_POSITION);
    memcpy(file + blob_u32(&dos_header) + SECTION_COUNT_OFFSET, &count, sizeof count);
    for (uint32_t i = 0; i < count; i++) {
        SectionHeader section = compactor->sections.items[i];
        memcpy(file + next, image->file.data + section.raw_offset, section.raw_size);
        section.raw_offset = (uint32_t)next;
        memcpy(file + table + i * sizeof section, &section, sizeof section);
        next += align_up(section.raw_size, RUN_ALIGNMENT);
    }
    return (Bytes){file, (uint32_t)size};
}

Bytes image_compact(const Image *image, Arena *arena) {
    Compactor compactor = {.image = image};
    keep(&compactor, image->cli_header, UINT32_MAX);
    keep(&compactor, image->metadata.bytes, UINT32_MAX);
    keep(&compactor, image->resources, UINT32_MAX);
    keep_bodies(&compactor);
    keep_field_data(&compactor);
    if (compactor.runs.count) qsort(compactor.runs.items, compactor.runs.count, sizeof(Run), compare_runs);
    SectionHeader section;
    for (uint32_t i = 0; image_section(image, i, &section); i++) split_section(&compactor, section);
    Bytes file = compactor.sections.count <= UINT16_MAX ? write_file(&compactor, arena) : image->file;
    arena_release(&compactor.scratch);
    return file;
}
