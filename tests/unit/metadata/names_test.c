#include "metadata/support/vec.h"
#include "metadata/types/attributes.h"
#include "metadata/types/names.h"
#include "tests/unit/metadata/program.h"

static const char *const round_trips[] = {"Calls.Sites+Inner`1[System.Int32[,]]", "System.Byte*[*]&",
                                          "System.Func`2[System.Int32,System.String][]"};
static const char *const malformed[] = {"System.Int32[", "System.Int32]", "System.Action`1[[System.Int32]", "",
                                        "System.Int32[System.Int32]"};

START_TEST(display_name_parses_back) {
    ck_assert_str_eq(type_display_name(type_named(round_trips[_i])), round_trips[_i]);
}
END_TEST

START_TEST(malformed_name_fails) {
    Failure failure = {0};
    ck_assert_ptr_null(type_parse_name(shapes, malformed[_i], &failure));
    ck_assert_int_eq(failure.kind, FAILURE_TYPE_LOAD);
}
END_TEST

START_TEST(arguments_may_name_their_assemblies) {
    ck_assert_ptr_eq(type_named("System.Action`1[[Closed, Broken, Version=0.0.0.0]], mscorlib")->arguments.items[0],
                     assembly_find_type(broken, "", "Closed"));
}
END_TEST

START_TEST(overloads_that_differ_by_a_modifier_have_different_unique_names) {
    MethodList methods = type_methods(type_named("Sites, Broken"));
    ck_assert_str_eq(method_unique_name(methods.items[0]), "[Broken]Sites::Overload(Int32)");
    ck_assert_str_eq(method_unique_name(methods.items[1]), "[Broken]Sites::Overload(Int32)#1");
}
END_TEST

START_TEST(unique_names_stay_short_as_types_double) {
    Type *pair = type_named("System.ValueTuple`2"), *type = known_type(types, KNOWN_INT32), *previous = NULL;
    for (int depth = 0; depth < 100; depth++) {
        previous = type;
        type = type_instantiate(pair, (TypeList){(Type *[]){type, type}, 2});
    }
    ck_assert_uint_lt(strlen(type_unique_name(type)), 400);
    ck_assert_str_ne(type_unique_name(type), type_unique_name(previous));
}
END_TEST

START_TEST(trace_name_is_the_definitions) {
    ck_assert_str_eq(method_trace_name(method_named("Calls.Sites+Inner`1[System.Byte]", "Method")),
                     "Calls.Sites.Inner`1.Method[U](Int32 x, T& y, List`1 z)");
}
END_TEST

static const char *state_machine_frame(const char *method, const char *attribute) {
    Arena arena = {0};
    AttributeArguments arguments;
    const char *machine = NULL;
    ck_assert(attribute_find(shapes, method_named("Calls.Sites", method)->token, attribute, &arguments));
    ck_assert(attribute_read_string(&arguments, &arena, &machine));
    const char *frame = method_trace_name(method_named(machine, "MoveNext"));
    arena_release(&arena);
    return frame;
}

START_TEST(state_machines_are_traced_as_their_methods) {
    ck_assert_str_eq(state_machine_frame("Later", "System.Runtime.CompilerServices.AsyncStateMachineAttribute"),
                     "Calls.Sites.Later(Int32 delay)");
    ck_assert_str_eq(state_machine_frame("Count", "System.Runtime.CompilerServices.IteratorStateMachineAttribute"),
                     "Calls.Sites.Count(String[] items)+MoveNext()");
}
END_TEST

START_TEST(assembly_name_has_the_key_token) {
    ck_assert_str_eq(assembly_display_name(type_system_core_library(types)),
                     "System.Private.CoreLib, Version=10.0.0.0, Culture=neutral, PublicKeyToken=7cec85d7bea7798e");
}
END_TEST

Suite *names_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("names", &tests);
    tcase_add_loop_test(tests, display_name_parses_back, 0, COUNT_OF(round_trips));
    tcase_add_loop_test(tests, malformed_name_fails, 0, COUNT_OF(malformed));
    tcase_add_test(tests, arguments_may_name_their_assemblies);
    tcase_add_test(tests, overloads_that_differ_by_a_modifier_have_different_unique_names);
    tcase_add_test(tests, unique_names_stay_short_as_types_double);
    tcase_add_test(tests, trace_name_is_the_definitions);
    tcase_add_test(tests, state_machines_are_traced_as_their_methods);
    tcase_add_test(tests, assembly_name_has_the_key_token);
    return suite;
}
