// image_builder.h: what this folder's files share.
#pragma once
#include "compiler/data/writer.h"
#include "compiler/image/build_image.h"
#include "metadata/types/description.h"

typedef struct {
    ImageWriter writer; // First, so that its client's functions can find the rest.
    ImageSources sources;
    DescriptionWriter descriptions;
    SymbolList externals;
} ImageBuilder;

// table_contents.c
extern const WriterClient image_writer_client;

// directory.c. The first adds what only the loader may ask for, and the second comes once everything is defined.
void need_open_world(ImageBuilder *builder);
void write_metadata(ImageBuilder *builder);
