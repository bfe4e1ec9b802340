#include "tests/unit/metadata/program.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "metadata/types/attributes.h"

TypeSystem *types;
Assembly *shapes, *broken;

static AssemblyLocation locate(void *path, const char *name) {
    snprintf(path, PATH_MAX, CILC_FRAMEWORK_DIR "/%s.dll", name);
    return (AssemblyLocation){.path = access(path, R_OK) == 0 ? path : NULL, .is_framework = true};
}

static void set_up(void) {
    static char path[PATH_MAX];
    Failure failure = {0};
    types = type_system_create(locate, path, &failure);
    ck_assert_msg(types, "%s", failure.message);
    shapes = assembly_open(types, (AssemblyLocation){.path = CILC_FIXTURE_DIR "/Shapes.dll"}, &failure);
    broken = assembly_open(types, (AssemblyLocation){.path = CILC_FIXTURE_DIR "/Broken.dll"}, &failure);
    ck_assert_msg(shapes && broken, "%s", failure.message);
}

static void tear_down(void) {
    type_system_destroy(types);
}

Suite *suite_with_program(const char *name, TCase **tests) {
    Suite *suite = suite_create(name);
    *tests = tcase_create(name);
    tcase_add_checked_fixture(*tests, set_up, tear_down);
    suite_add_tcase(suite, *tests);
    return suite;
}

Type *type_named(const char *name) {
    Failure failure = {0};
    Type *type = type_parse_name(shapes, name, &failure);
    ck_assert_msg(type, "%s", failure.message);
    return type;
}

Method *method_named(const char *type, const char *name) {
    Method *method = type_find_method(type_named(type), name);
    ck_assert_msg(method, "%s has no method %s", type, name);
    return method;
}

Field *field_named(const char *type, const char *name) {
    Field *field = type_find_field(type_named(type), name);
    ck_assert_msg(field, "%s has no field %s", type, name);
    return field;
}

Token first_token(Method *method, Opcode opcode) {
    Arena arena = {0};
    Failure failure = {0};
    IlBody body;
    ck_assert(method_body(method, &arena, &body, &failure));
    IlInstruction instruction = {.opcode = OP_NOP};
    while (instruction.opcode != opcode) ck_assert(il_decode(body.code, instruction.next, &instruction, &failure));
    arena_release(&arena);
    return instruction.token;
}
