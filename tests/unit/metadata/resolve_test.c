#include "metadata/types/attributes.h"
#include "metadata/types/resolve.h"
#include "tests/unit/metadata/program.h"

static Method *callee(Method *caller, Opcode opcode, Failure *failure) {
    return resolve_method(caller, first_token(caller, opcode), failure);
}

START_TEST(facades_forward_to_one_definition) {
    ck_assert_ptr_eq(type_named("System.String, mscorlib"), known_type(types, KNOWN_STRING));
    ck_assert_ptr_eq(type_named("System.Environment+SpecialFolder, netstandard"),
                     type_named("System.Environment+SpecialFolder"));
    ck_assert_ptr_eq(assembly_load(types, "SHAPES", &(Failure){0}), shapes);
}
END_TEST

START_TEST(instantiation_over_its_own_variables_is_the_definition) {
    Type *definition = type_named("Calls.Overloads`1");
    Method *generic = method_named("Calls.Sites", "Generic");
    ck_assert_ptr_eq(type_instantiate(definition, definition->arguments), definition);
    ck_assert_ptr_eq(method_instantiate(generic, generic->arguments), generic);
}
END_TEST

START_TEST(reference_is_matched_before_arguments_are_applied) {
    Failure failure = {0};
    Type *owner = type_named("Calls.Overloads`1[System.Int32]");
    Method *generic = method_instantiate(method_named("Calls.Sites", "Generic"), owner->arguments);
    ck_assert_ptr_eq(callee(generic, OP_CALLVIRT, &failure), type_methods(owner).items[0]);
    ck_assert_ptr_eq(callee(method_named("Calls.Sites", "Exact"), OP_CALLVIRT, &failure), type_methods(owner).items[1]);
}
END_TEST

START_TEST(reference_finds_an_inherited_method) {
    Method *method = callee(method_named("Sites, Broken", "Inherited"), OP_CALLVIRT, &(Failure){0});
    ck_assert_ptr_eq(method, method_named("System.Exception", "get_Message"));
}
END_TEST

START_TEST(arrays_have_generated_methods) {
    Method *method = callee(method_named("Calls.Sites", "Element"), OP_CALL, &(Failure){0});
    ck_assert_int_eq(method->array_method, ARRAY_GET);
    ck_assert_uint_eq(method_signature(method)->parameters.count, 2);
}
END_TEST

START_TEST(missing_members_have_dotnets_messages) {
    Failure of_method = {0}, of_field = {0};
    Method *reader = method_named("Sites, Broken", "MissingField");
    ck_assert_ptr_null(callee(method_named("Sites, Broken", "MissingMethod"), OP_CALL, &of_method));
    ck_assert_str_eq(of_method.message, "Method not found: 'Void System.Math.Nothing(Int32, System.String)'.");
    ck_assert_ptr_null(resolve_field(reader, first_token(reader, OP_LDSFLD), &of_field));
    ck_assert_str_eq(of_field.message, "Field not found: 'System.Math.Nothing'.");
}
END_TEST

START_TEST(token_of_the_wrong_kind_is_a_bad_image) {
    Failure failure = {0};
    Method *method = method_named("Calls.Sites", "Text");
    ck_assert_ptr_null(resolve_type(method, method->token, &failure));
    ck_assert_int_eq(failure.kind, FAILURE_BAD_IMAGE);
}
END_TEST

START_TEST(string_literal_is_utf16) {
    Bytes text;
    Method *method = method_named("Calls.Sites", "Text");
    ck_assert(resolve_string(method, first_token(method, OP_LDSTR), &text, &(Failure){0}));
    ck_assert_uint_eq(text.size, 10);
    ck_assert_mem_eq(text.data, u"h\u00E9llo", text.size);
}
END_TEST

START_TEST(clauses_come_inner_first) {
    Arena arena = {0};
    Failure failure = {0};
    IlBody body;
    Method *method = method_named("Calls.Sites", "Guarded");
    ck_assert(method_body(method, &arena, &body, &failure));
    ck_assert_uint_eq(body.clauses.count, 2);
    ck_assert_ptr_eq(resolve_type(method, body.clauses.items[0].catch_type, &failure),
                     type_named("System.FormatException"));
    ck_assert_int_eq(body.clauses.items[1].kind, CLAUSE_FINALLY);
    arena_release(&arena);
}
END_TEST

START_TEST(fields_give_their_data_and_constants) {
    Failure failure = {0};
    Bytes data;
    uint64_t constant;
    Method *getter = method_named("Calls.Sites", "get_Data");
    ck_assert(field_data(resolve_field(getter, first_token(getter, OP_LDSFLDA), &failure), &data, &failure));
    ck_assert_uint_eq(data.size, 3);
    ck_assert_mem_eq(data.data, "\1\2\3", data.size);
    ck_assert(field_integer_constant(field_named("Layouts.Signed", "MinusTwo"), &constant));
    ck_assert_int_eq((int64_t)constant, -2);
}
END_TEST

START_TEST(pinvoke_names_its_import) {
    PInvoke import;
    ck_assert(method_pinvoke(method_named("Calls.Sites", "ProcessId"), &import));
    ck_assert_str_eq(import.library, "libc");
    ck_assert_str_eq(import.entry_point, "getpid");
    ck_assert(import.flags & PINVOKE_SET_LAST_ERROR);
}
END_TEST

START_TEST(attributes_are_found_by_name) {
    Arena arena = {0};
    AttributeArguments arguments;
    const char *message;
    ck_assert(field_is_thread_static(field_named("Calls.Sites", "PerThread")));
    ck_assert(getter_find_property_attribute(method_named("Calls.Sites", "get_Property"), "System.ObsoleteAttribute",
                                             &arguments));
    ck_assert(attribute_read_string(&arguments, &arena, &message));
    ck_assert_str_eq(message, "old");
    arena_release(&arena);
}
END_TEST

START_TEST(resource_strings_are_utf8) {
    static const char expected[] = "Attempted to divide by zero.";
    Bytes value;
    ck_assert(assembly_resource_string(type_system_core_library(types), "Arg_DivideByZero", &value));
    ck_assert_uint_eq(value.size, sizeof expected - 1);
    ck_assert_mem_eq(value.data, expected, value.size);
    ck_assert(!assembly_resource_string(type_system_core_library(types), "Arg_Nothing", &value));
}
END_TEST

Suite *resolve_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("resolve", &tests);
    tcase_add_test(tests, facades_forward_to_one_definition);
    tcase_add_test(tests, instantiation_over_its_own_variables_is_the_definition);
    tcase_add_test(tests, reference_is_matched_before_arguments_are_applied);
    tcase_add_test(tests, reference_finds_an_inherited_method);
    tcase_add_test(tests, arrays_have_generated_methods);
    tcase_add_test(tests, missing_members_have_dotnets_messages);
    tcase_add_test(tests, token_of_the_wrong_kind_is_a_bad_image);
    tcase_add_test(tests, string_literal_is_utf16);
    tcase_add_test(tests, clauses_come_inner_first);
    tcase_add_test(tests, fields_give_their_data_and_constants);
    tcase_add_test(tests, pinvoke_names_its_import);
    tcase_add_test(tests, attributes_are_found_by_name);
    tcase_add_test(tests, resource_strings_are_utf8);
    return suite;
}
