// publicise.c: copies an assembly with its types and members made public, so that csc lets the overlay use them.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "metadata/reader/flags.h"
#include "metadata/reader/image.h"
#include "metadata/reader/rows.h"
#include "metadata/support/arena.h"

typedef struct {
    const Image *image;
    const Metadata *metadata;
    uint8_t *bytes;
} Copy;

// Types, fields and methods all keep their visibility in the low three bits of their flags.
static void set_visibility(Copy *copy, Column flags, uint32_t row, uint8_t visibility) {
    uint8_t *cell = copy->bytes + image_cell_offset(copy->image, flags, row);
    *cell = (*cell & ~TYPE_VISIBILITY_MASK) | visibility;
}

static bool has_event(const Metadata *metadata, RowRange events, const char *name) {
    for (uint32_t row = events.first; row < events.end; row++)
        if (strcmp(table_string(metadata, COLUMN_EVENT_NAME, row), name) == 0) return true;
    return false;
}

// A visible field with an event's name would make the name ambiguous (CS0229).
static void publicise_fields(Copy *copy, uint32_t type) {
    RowRange events = row_children(copy->metadata, make_token(TABLE_TYPE_DEF, type), TABLE_EVENT);
    RowRange fields = table_list(copy->metadata, COLUMN_TYPE_DEF_FIELD_LIST, type);
    for (uint32_t row = fields.first; row < fields.end; row++)
        if (!has_event(copy->metadata, events, table_string(copy->metadata, COLUMN_FIELD_NAME, row)))
            set_visibility(copy, COLUMN_FIELD_FLAGS, row, FIELD_PUBLIC);
}

// Private and protected virtual methods stay so, because an override must repeat their access (CS0507).
static void publicise_methods(Copy *copy, uint32_t type) {
    RowRange methods = table_list(copy->metadata, COLUMN_TYPE_DEF_METHOD_LIST, type);
    for (uint32_t row = methods.first; row < methods.end; row++) {
        uint32_t flags = table_cell(copy->metadata, COLUMN_METHOD_DEF_FLAGS, row);
        if (!(flags & METHOD_VIRTUAL) || (flags & METHOD_ACCESS_MASK) == METHOD_ASSEMBLY)
            set_visibility(copy, COLUMN_METHOD_DEF_FLAGS, row, METHOD_PUBLIC);
    }
}

static void publicise_type(Copy *copy, uint32_t type) {
    bool nested = (table_cell(copy->metadata, COLUMN_TYPE_DEF_FLAGS, type) & TYPE_VISIBILITY_MASK) > TYPE_PUBLIC;
    set_visibility(copy, COLUMN_TYPE_DEF_FLAGS, type, nested ? TYPE_NESTED_PUBLIC : TYPE_PUBLIC);
    publicise_fields(copy, type);
    publicise_methods(copy, type);
}

int main(int argc, char **argv) {
    if (argc != 3) errx(EXIT_FAILURE, "usage: publicise INPUT.dll OUTPUT.dll");
    Image image;
    Failure failure = {0};
    if (!image_open(&image, argv[1], &failure)) errx(EXIT_FAILURE, "%s: %s", argv[1], failure.message);

    Arena arena = {0};
    Copy copy = {&image, &image.metadata, arena_copy(&arena, image.file.data, image.file.size)};
    // Row 1 is <Module>.
    for (uint32_t type = 2; type <= table_row_count(&image.metadata, TABLE_TYPE_DEF); type++)
        publicise_type(&copy, type);

    FILE *output = fopen(argv[2], "wb");
    if (!output || fwrite(copy.bytes, image.file.size, 1, output) != 1 || fclose(output) != 0)
        err(EXIT_FAILURE, "%s", argv[2]);
    arena_release(&arena);
    image_close(&image);
    return EXIT_SUCCESS;
}
