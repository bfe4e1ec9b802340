// build_image.h: collects the code and data that the finished program still mentions, starting from cilc_program.
#pragma once
#include "compiler/analysis/world.h"
#include "compiler/image/embed.h"
#include "compiler/image/program_image.h"

typedef struct {
    Arena *arena;
    const ImporterOptions *program;
    Importer *importer;
    Evaluator *evaluator;
    const World *world;
    NameList framework; // The names of all its assemblies.

    // Gives a code symbol's expanded IR. It is asked once for each.
    IrFunction *(*function_of)(void *context, const Symbol *symbol);
    void *context;
} ImageSources;

ProgramImage build_image(const ImageSources *sources);
