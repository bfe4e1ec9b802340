// fixture.h: an importer over the real framework and overlay.
#pragma once
#include "compiler/import/importer.h"

typedef struct {
    Arena arena;
    ImporterOptions options;
    Importer *importer;
} Fixture;

void fixture_open(Fixture *fixture, uint32_t cpu_level, uint32_t vector_size);
void fixture_close(Fixture *fixture);

bool calls(const IrFunction *function, const Symbol *callee);
