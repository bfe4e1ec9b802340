#include "metadata/support/vec.h"
#include "metadata/types/dispatch.h"
#include "metadata/types/names.h"
#include "tests/unit/metadata/program.h"

static const struct {
    const char *receiver, *owner, *method, *target;
} calls[] = {
    {"Calls.Puppy", "Calls.Animal", "Make", "Calls.Puppy.Make()"},
    {"Calls.Puppy", "Calls.Animal", "Speak", "Calls.Animal.Speak()"},
    {"Calls.Puppy", "Calls.Dog", "Speak", "Calls.Puppy.Speak()"},
    {"Calls.Hider", "Calls.IRun", "Run", "Calls.Runner.Run()"},
    {"Calls.Again", "Calls.IRun", "Run", "Calls.Again.Run()"},
    {"Calls.Explicit", "Calls.IRun", "Run", "Calls.Explicit.Calls.IRun.Run()"},
    {"Calls.Plain", "Calls.IGreet", "Greet", "Calls.IGreet.Greet()"},
    {"Calls.Polite", "Calls.IGreet", "Greet", "Calls.IPolite.Calls.IGreet.Greet()"},
    {"Calls.Maker", "Calls.IMake`1[System.Object]", "Make", "Calls.Maker.Make()"},
    {"Calls.Maker", "Calls.IMake`1[System.Version]", "Make", "Calls.Maker.Calls.IMake<System.Version>.Make()"},
    {"Calls.Number", "Calls.IZero", "Zero", "Calls.Number.Zero()"},
    {"Calls.Number", "Calls.IZero", "One", "Calls.IZero.One()"},
    {"System.Int32[,]", "System.ICloneable", "Clone", "System.Array.Clone()"},
    {"System.String[]", "System.Collections.Generic.ICollection`1[System.Object]", "get_Count",
     "System.SZArrayHelper.get_Count[System.Object]()"},
};

static Method *resolve(const char *receiver, Method *method) {
    Failure failure = {0};
    Method *target = dispatch_resolve(type_named(receiver), method, &failure);
    ck_assert_msg(target, "%s", failure.message);
    return target;
}

START_TEST(call_runs_what_dotnet_runs) {
    Method *target = resolve(calls[_i].receiver, method_named(calls[_i].owner, calls[_i].method));
    ck_assert_str_eq(method_display_name(target), calls[_i].target);
}
END_TEST

START_TEST(generic_virtual_keeps_its_arguments_and_has_no_slot) {
    Type *argument = known_type(types, KNOWN_INT32);
    Method *method = method_instantiate(method_named("Calls.Animal", "Eat"), (TypeList){&argument, 1});
    ck_assert_str_eq(method_display_name(resolve("Calls.Puppy", method)), "Calls.Puppy.Eat[System.Int32]()");
    ck_assert_int_eq(method_slot(method), NO_SLOT);
}
END_TEST

START_TEST(overloads_that_an_instantiation_makes_alike_stay_apart) {
    MethodList overloads = type_methods(type_named("Calls.Overloads`1[System.Int32]"));
    const char *receiver = "Calls.Middle`1[System.Int32]";
    ck_assert_ptr_eq(resolve(receiver, overloads.items[0]), method_named(receiver, "Take"));
    ck_assert_ptr_eq(resolve(receiver, overloads.items[1]), overloads.items[1]);
}
END_TEST

START_TEST(override_shares_the_slot_of_its_introducer) {
    int32_t slot = method_slot(method_named("Calls.Puppy", "Speak"));
    ck_assert_ptr_eq(type_slots(type_named("Calls.Puppy")).items[slot], method_named("Calls.Dog", "Speak"));
    ck_assert_int_eq(method_slot(method_named("Calls.Runner", "Run")), NO_SLOT);
}
END_TEST

START_TEST(abstract_target_fails_as_a_missing_entry_point) {
    Failure failure = {0};
    ck_assert_ptr_null(dispatch_resolve(type_named("Calls.IZero"), method_named("Calls.IZero", "Zero"), &failure));
    ck_assert_int_eq(failure.kind, FAILURE_ENTRY_POINT_NOT_FOUND);
}
END_TEST

START_TEST(finalizer_is_inherited) {
    ck_assert_ptr_eq(type_finalizer(type_named("Calls.Puppy")), method_named("Calls.Dog", "Finalize"));
    ck_assert_ptr_null(type_finalizer(type_named("Calls.Animal")));
}
END_TEST

Suite *dispatch_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("dispatch", &tests);
    tcase_add_loop_test(tests, call_runs_what_dotnet_runs, 0, COUNT_OF(calls));
    tcase_add_test(tests, generic_virtual_keeps_its_arguments_and_has_no_slot);
    tcase_add_test(tests, overloads_that_an_instantiation_makes_alike_stay_apart);
    tcase_add_test(tests, override_shares_the_slot_of_its_introducer);
    tcase_add_test(tests, abstract_target_fails_as_a_missing_entry_point);
    tcase_add_test(tests, finalizer_is_inherited);
    return suite;
}
