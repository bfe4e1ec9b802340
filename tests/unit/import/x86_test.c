// Imports every method of every X86 class. CoreLib's bodies for them only call themselves.
#include <check.h>
#include <string.h>
#undef fail // Check's macro would hide the function of failure.h.

#include "compiler/import/importer.h"
#include "metadata/types/member.h"
#include "metadata/types/names.h"
#include "tests/unit/import/fixture.h"

static bool is_x86_class(Type *type) {
    while (type_enclosing(type)) type = type_enclosing(type);
    return strcmp(type->name_space, "System.Runtime.Intrinsics.X86") == 0 && !type_is_value_type(type);
}

// True if the class is supported.
static bool check_class(Importer *importer, SymbolTable *symbols, Type *class) {
    const Symbol *getter = symbol_of_method(symbols, SYMBOL_METHOD, type_find_method(class, "get_IsSupported"));
    const IrValue *answer = import_function(importer, getter)->blocks->last->operands[0];
    ck_assert_int_eq(answer->op, IR_CONSTANT);
    MethodList methods = type_methods(class);
    EACH (method, methods) {
        if (!((*method)->flags & METHOD_STATIC) || *method == getter->method || (*method)->arguments.count) continue;
        const IrFunction *function = import_function(importer, symbol_of_method(symbols, SYMBOL_METHOD, *method));
        bool is_refused = calls(function, import_helper(importer, HELPER_THROW_FAILURE));
        ck_assert_msg(!calls(function, function->symbol) && is_refused == !answer->integer, "%s",
                      method_unique_name(*method));
    }
    return answer->integer;
}

static const struct {
    uint32_t level, vector_size, classes; // Each class has an X64 inside it.
} levels[] = {{2, 16, 2 * 8}, {3, 32, 2 * 14}};

START_TEST(a_class_is_supported_exactly_when_all_its_methods_are_lowered) {
    Fixture fixture;
    fixture_open(&fixture, levels[_i].level, levels[_i].vector_size);
    Assembly *core = type_system_core_library(fixture.options.types);
    uint32_t supported = 0;
    for (uint32_t i = 0; i < assembly_type_count(core); i++) {
        Type *type = assembly_type_at(core, i);
        if (is_x86_class(type)) supported += check_class(fixture.importer, fixture.options.symbols, type);
    }
    ck_assert_uint_eq(supported, levels[_i].classes);
    fixture_close(&fixture);
}
END_TEST

Suite *x86_suite(void) {
    Suite *suite = suite_create("x86");
    TCase *tests = tcase_create("x86");
    tcase_add_loop_test(tests, a_class_is_supported_exactly_when_all_its_methods_are_lowered, 0, COUNT_OF(levels));
    suite_add_tcase(suite, tests);
    return suite;
}
