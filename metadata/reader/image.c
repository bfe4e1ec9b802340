#include "metadata/reader/image.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "metadata/reader/blob.h"

enum { DOS_MAGIC = 0x5A4D, PE_OFFSET_POSITION = 0x3C, PE_MAGIC = 0x4550, PE32_MAGIC = 0x10B, PE32_PLUS_MAGIC = 0x20B };
enum { PE32_DIRECTORIES = 96, PE32_PLUS_DIRECTORIES = 112 };

bool image_section(const Image *image, uint32_t index, SectionHeader *section) {
    if (index >= image->section_headers.size / sizeof *section) return false;
    memcpy(section, image->section_headers.data + index * sizeof *section, sizeof *section);
    return true;
}

static bool sections_are_whole(const Image *image) {
    SectionHeader section;
    for (uint32_t i = 0; image_section(image, i, &section); i++)
        if ((uint64_t)section.raw_offset + section.raw_size > image->file.size) return false;
    return true;
}

Bytes image_at(const Image *image, uint32_t rva) {
    if (image->metadata.growth && rva < image->file.size)
        return (Bytes){image->file.data + rva, image->file.size - rva};
    SectionHeader section;
    for (uint32_t i = 0; image_section(image, i, &section); i++) {
        uint32_t offset = rva - section.virtual_address;
        if (rva >= section.virtual_address && offset < section.raw_size)
            return (Bytes){image->file.data + section.raw_offset + offset, section.raw_size - offset};
    }
    return (Bytes){0};
}

// An RVA and a size. Empty when that range is not in the file.
static Bytes read_directory(const Image *image, BlobReader *reader) {
    BlobReader contents = blob_reader(image_at(image, blob_u32(reader)));
    return blob_bytes(&contents, blob_u32(reader));
}

static Bytes find_directories(Bytes optional_header) {
    BlobReader reader = blob_reader(optional_header);
    uint16_t magic = blob_u16(&reader);
    if (magic != PE32_MAGIC && magic != PE32_PLUS_MAGIC) return (Bytes){0};
    reader = blob_reader_at(optional_header, magic == PE32_MAGIC ? PE32_DIRECTORIES : PE32_PLUS_DIRECTORIES);
    return blob_bytes(&reader, reader.left);
}

static Bytes data_directory(const Image *image, uint32_t index) {
    BlobReader reader = blob_reader_at(image->directories, index * DIRECTORY_SIZE);
    return read_directory(image, &reader);
}

// II.25.2
static bool read_pe_headers(Image *image, Failure *failure) {
    BlobReader reader = blob_reader(image->file);
    if (blob_u16(&reader) != DOS_MAGIC) return fail(failure, FAILURE_BAD_IMAGE, "it is not a PE file");
    reader = blob_reader_at(image->file, PE_OFFSET_POSITION);
    uint32_t pe_offset = blob_u32(&reader);
    if (!reader.failed) reader = blob_reader_at(image->file, pe_offset);
    if (blob_u32(&reader) != PE_MAGIC && !reader.failed) return fail(failure, FAILURE_BAD_IMAGE, "it is not a PE file");

    image->machine = blob_u16(&reader);
    uint16_t section_count = blob_u16(&reader);
    blob_bytes(&reader, 12); // The time stamp and the COFF symbol table.
    uint16_t optional_size = blob_u16(&reader);
    blob_u16(&reader);
    image->directories = find_directories(blob_bytes(&reader, optional_size));
    image->section_headers = blob_bytes(&reader, section_count * sizeof(SectionHeader));
    if (reader.failed || !sections_are_whole(image)) return fail(failure, FAILURE_BAD_IMAGE, "the file is truncated");
    return true;
}

bool image_parse(Image *image, Bytes file, Failure *failure) {
    *image = (Image){.file = file};
    if (!read_pe_headers(image, failure)) return false;
    image->debug_directory = data_directory(image, DEBUG_DIRECTORY);

    // II.25.3.3
    image->cli_header = data_directory(image, CLI_DIRECTORY);
    BlobReader header = blob_reader_at(image->cli_header, 8);
    Bytes metadata = read_directory(image, &header);
    image->cli_flags = blob_u32(&header);
    image->entry_point = (Token){blob_u32(&header)};
    image->resources = read_directory(image, &header);
    if (header.failed) return fail(failure, FAILURE_BAD_IMAGE, "it is a native PE file, with no CLI header");
    return metadata_parse(&image->metadata, metadata, failure);
}

static bool map_descriptor(int descriptor, Bytes *file, Failure *failure) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(failure, FAILURE_BAD_IMAGE, "it is not a regular file");
    if (status.st_size == 0) return fail(failure, FAILURE_BAD_IMAGE, "the file is empty");
    if (status.st_size > INT32_MAX) return fail(failure, FAILURE_BAD_IMAGE, "the file is too large");
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return fail(failure, FAILURE_BAD_IMAGE, "it cannot be mapped: %s", strerror(errno));
    *file = (Bytes){data, (uint32_t)status.st_size};
    return true;
}

bool file_map(const char *path, Bytes *file, Failure *failure) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return fail(failure, FAILURE_FILE_NOT_FOUND, "%s", strerror(errno));
    bool mapped = map_descriptor(descriptor, file, failure);
    close(descriptor);
    return mapped;
}

void file_unmap(Bytes file) {
    munmap((void *)file.data, file.size);
}

bool image_open(Image *image, const char *path, Failure *failure) {
    *image = (Image){0};
    Bytes file = {0};
    if (!file_map(path, &file, failure)) return false;

    bool parsed = image_parse(image, file, failure);
    image->is_mapped = true;
    if (!parsed) image_close(image);
    return parsed;
}

void image_close(Image *image) {
    if (image->is_mapped) file_unmap(image->file);
    *image = (Image){0};
}

uint32_t image_cell_offset(const Image *image, Column column, uint32_t row) {
    return (uint32_t)(table_cell_bytes(&image->metadata, column, row).data - image->file.data);
}

// Assembly and AssemblyRef have the same run of columns, from the major version on.
static AssemblyIdentity read_identity(const Metadata *metadata, Column major_version, uint32_t row) {
    enum { VERSION_PARTS = 4, FLAGS = VERSION_PARTS, PUBLIC_KEY, NAME, CULTURE };
    AssemblyIdentity identity = {
        .flags = table_cell(metadata, major_version + FLAGS, row),
        .public_key = table_blob(metadata, major_version + PUBLIC_KEY, row),
        .name = table_string(metadata, major_version + NAME, row),
        .culture = table_string(metadata, major_version + CULTURE, row),
    };
    for (uint32_t i = 0; i < VERSION_PARTS; i++)
        identity.version[i] = (uint16_t)table_cell(metadata, major_version + i, row);
    return identity;
}

bool image_identity(const Image *image, AssemblyIdentity *identity) {
    *identity = read_identity(&image->metadata, COLUMN_ASSEMBLY_MAJOR_VERSION, 1);
    return table_row_count(&image->metadata, TABLE_ASSEMBLY) > 0;
}

uint32_t image_reference_count(const Image *image) {
    return table_row_count(&image->metadata, TABLE_ASSEMBLY_REF);
}

AssemblyIdentity image_reference(const Image *image, uint32_t index) {
    return read_identity(&image->metadata, COLUMN_ASSEMBLY_REF_MAJOR_VERSION, index + 1);
}

bool image_resource_at(const Image *image, uint32_t row, Bytes *contents) {
    const Metadata *metadata = &image->metadata;
    if (!table_has_row(metadata, make_token(TABLE_MANIFEST_RESOURCE, row))) return false;
    if (token_row(table_token(metadata, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row))) return false;
    BlobReader reader = blob_reader_at(image->resources, table_cell(metadata, COLUMN_MANIFEST_RESOURCE_OFFSET, row));
    *contents = blob_bytes(&reader, blob_u32(&reader));
    return !reader.failed;
}

bool image_find_resource(const Image *image, const char *name, Bytes *contents) {
    for (uint32_t row = 1; row <= table_row_count(&image->metadata, TABLE_MANIFEST_RESOURCE); row++)
        if (!strcmp(table_string(&image->metadata, COLUMN_MANIFEST_RESOURCE_NAME, row), name))
            return image_resource_at(image, row, contents);
    return false;
}
