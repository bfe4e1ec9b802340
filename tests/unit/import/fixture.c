#include "tests/unit/import/fixture.h"

#include <check.h>

static AssemblyLocation in_framework(void *arena, const char *name) {
    return (AssemblyLocation){.path = arena_printf(arena, CILC_FRAMEWORK_DIR "/%s.dll", name), .is_framework = true};
}

void fixture_open(Fixture *fixture, uint32_t cpu_level, uint32_t vector_size) {
    Failure failure = {0};
    *fixture = (Fixture){0};
    ImporterOptions *options = &fixture->options;
    *options = (ImporterOptions){.types = type_system_create(in_framework, &fixture->arena, &failure),
                                 .symbols = symbol_table_create(),
                                 .cpu_level = cpu_level};
    type_system_set_vector_size(options->types, vector_size);
    options->overlay = assembly_open(
        options->types, (AssemblyLocation){.path = CILC_SUPPORT_DIR "/cilc.corlib-stubs.dll", .is_framework = true},
        &failure);
    fixture->importer = importer_create(options, &failure);
    ck_assert_msg(fixture->importer, "%s", failure.message);
}

void fixture_close(Fixture *fixture) {
    importer_destroy(fixture->importer);
    symbol_table_destroy(fixture->options.symbols);
    type_system_destroy(fixture->options.types);
    arena_release(&fixture->arena);
}

bool calls(const IrFunction *function, const Symbol *callee) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (value, block)
            if (value->op == IR_CALL && value->operands[0]->op == IR_SYMBOL && value->operands[0]->symbol == callee)
                return true;
    return false;
}
