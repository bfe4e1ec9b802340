// Accounts for every FCall and QCall of the real CoreLib.
#include <fnmatch.h>
#include <stdio.h>

#include "compiler/import/overlay.h"
#include "metadata/support/map.h"
#include "metadata/types/resolve.h"
#include "tests/unit/import/fixture.h"

// After the headers above, because it makes a macro of `fail`.
#include <check.h>

enum { ENTRY_POINT_COUNT = 561 };

// Patterns of TYPE::NAME, where a QCall's name is its entry point.
static const char *const excused[] = {
#include "tests/unit/import/census.def"
};

typedef struct {
    Fixture fixture;
    Overlay overlay;
    Map reached;
    VEC(Method *) pending, entry_points;
} Census;

static void reach(Census *census, Method *method) {
    if (method && !method->array_method &&
        map_add(&census->fixture.arena, &census->reached, MAP_KEY(method->definition, 0)))
        VEC_PUSH(&census->fixture.arena, census->pending, method->definition);
}

static void reach_callees(Census *census, Method *method) {
    Method *source = overlay_body_of(&census->overlay, method)->definition;
    IlBody body;
    IlInstruction instruction;
    if (!method_has_body(source) || !method_body(source, &census->fixture.arena, &body, &(Failure){0})) return;
    for (uint32_t offset = 0; offset < body.code.size; offset = instruction.next) {
        ck_assert(il_decode(body.code, offset, &instruction, &(Failure){0}));
        Opcode opcode = instruction.opcode;
        if (opcode == OP_CALL || opcode == OP_CALLVIRT || opcode == OP_NEWOBJ || opcode == OP_LDFTN)
            reach(census, resolve_method(source, instruction.token, &(Failure){0}));
    }
}

static bool is_qcall(Method *method, PInvoke *pinvoke) {
    return method_pinvoke(method, pinvoke) && strcmp(pinvoke->library, "QCall") == 0;
}

// A program may call what is public or protected, and anything virtual.
static bool is_root(Method *method) {
    uint32_t access = method->flags & METHOD_ACCESS_MASK;
    return (access > METHOD_ASSEMBLY && type_is_visible(method->owner)) || (method->flags & METHOD_VIRTUAL) ||
           strcmp(method->name, ".cctor") == 0;
}

static void survey(Census *census, Assembly *assembly) {
    bool is_overlay = assembly == census->overlay.assembly;
    for (uint32_t i = 0; i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        MethodList methods = type_methods(type);
        EACH (method, methods) {
            PInvoke pinvoke;
            if (is_overlay ? strcmp(type->name_space, "Cilc.Patches") != 0 : is_root(*method)) reach(census, *method);
            if (!is_overlay && (((*method)->impl_flags & METHOD_IMPL_INTERNAL_CALL) || is_qcall(*method, &pinvoke)))
                VEC_PUSH(&census->fixture.arena, census->entry_points, *method);
        }
    }
}

// By a patch, or by the compiler itself.
static bool is_implemented(Census *census, Method *method) {
    const Symbol *symbol = symbol_of_method(census->fixture.options.symbols, SYMBOL_METHOD, method);
    return overlay_body_of(&census->overlay, method) != method ||
           !(import_function(census->fixture.importer, symbol)->flags & IR_FUNCTION_NO_RETURN);
}

static const char *name_of(Census *census, Method *method) {
    PInvoke pinvoke;
    return arena_printf(&census->fixture.arena, "%s::%s", method->owner->name,
                        is_qcall(method, &pinvoke) ? pinvoke.entry_point : method->name);
}

// Marks the patterns that match.
static bool is_excused(const char *name, bool *is_used) {
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(excused); i++)
        if (fnmatch(excused[i], name, 0) == 0) matches = is_used[i] = true;
    return matches;
}

START_TEST(every_entry_point_is_implemented_unreachable_or_excused) {
    Census census = {0};
    fixture_open(&census.fixture, 3, 32);
    const ImporterOptions *options = &census.fixture.options;
    ck_assert(overlay_load(&census.overlay, options->overlay, true, &census.fixture.arena, &(Failure){0}));
    survey(&census, type_system_core_library(options->types));
    survey(&census, options->overlay);
    while (census.pending.count) reach_callees(&census, census.pending.items[--census.pending.count]);

    ck_assert_uint_eq(census.entry_points.count, ENTRY_POINT_COUNT);
    uint32_t missing = 0;
    bool is_used[COUNT_OF(excused)] = {0};
    EACH (method, census.entry_points) {
        const char *name = name_of(&census, *method);
        if (!map_get(&census.reached, MAP_KEY(*method, 0)) || is_implemented(&census, *method) ||
            is_excused(name, is_used))
            continue;
        fprintf(stderr, "not accounted for: %s\n", name);
        missing++;
    }
    ck_assert_uint_eq(missing, 0);
    for (size_t i = 0; i < COUNT_OF(excused); i++) ck_assert_msg(is_used[i], "'%s' excuses nothing", excused[i]);
    fixture_close(&census.fixture);
}
END_TEST

Suite *census_suite(void) {
    Suite *suite = suite_create("census");
    TCase *tests = tcase_create("census");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, every_entry_point_is_implemented_unreachable_or_excused);
    suite_add_tcase(suite, tests);
    return suite;
}
