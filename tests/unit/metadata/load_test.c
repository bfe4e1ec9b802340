#include <pthread.h>

#include "metadata/support/vec.h"
#include "metadata/types/layout.h"
#include "tests/unit/metadata/program.h"

#define BROKEN "'Broken, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null'"

static const struct {
    const char *type;
    FailureKind kind;
    const char *message;
} refusals[] = {
    {"ExtendsSealed, Broken", FAILURE_TYPE_LOAD,
     "'ExtendsSealed' from assembly " BROKEN " because the parent type is sealed."},
    {"ExtendsAbsent, Broken", FAILURE_FILE_NOT_FOUND, "Could not load file or assembly 'Absent, Version=1.2.3.4,"},
    {"ExtendsMissing, Broken", FAILURE_TYPE_LOAD, "Could not load type 'No.Such' from assembly 'mscorlib,"},
    {"Unimplemented, Broken", FAILURE_TYPE_LOAD, "Method 'Dispose' in type 'Unimplemented' from assembly " BROKEN},
    {"OverridesFinal, Broken", FAILURE_TYPE_LOAD, "cannot be a final method."},
    {"ContainsItself, Broken", FAILURE_TYPE_LOAD, "Could not load type 'ContainsItself'"},
    {"HoldsByref, Broken", FAILURE_TYPE_LOAD, "an instance field in a non-ByRef-like type."},
    {"Cycle`1, Broken", FAILURE_TYPE_LOAD, "Could not load type 'Cycle`1'"},
    {"Nesting`1[System.Int32], Broken", FAILURE_TYPE_LOAD, "recursive generic definition"},
    {"Expanding`1[System.Int32], Broken", FAILURE_TYPE_LOAD, "recursive generic definition"},
    {"Layouts.Overlapping", FAILURE_TYPE_LOAD, "incorrectly aligned or overlapped"},
    {"Layouts.HoldsOverlapping", FAILURE_TYPE_LOAD, "'Layouts.Overlapping'"},
    {"System.Action`1[Layouts.Overlapping[]]", FAILURE_TYPE_LOAD, "'Layouts.Overlapping'"},
    {"Layouts.WithByref[]", FAILURE_TYPE_LOAD, "ByRef-like"},
};

static const char *const accepted[] = {"HoldsAbsent, Broken", "Growing`1[System.Int32], Broken",
                                       "Layouts.SharedReference", "Calls.Puppy"};

START_TEST(type_is_refused_each_time_with_its_cause) {
    for (int attempt = 0; attempt < 2; attempt++) {
        Failure failure = {0};
        ck_assert(!type_load(type_named(refusals[_i].type), &failure));
        ck_assert_int_eq(failure.kind, refusals[_i].kind);
        ck_assert_msg(strstr(failure.message, refusals[_i].message), "%s", failure.message);
    }
}
END_TEST

START_TEST(unusual_type_loads) {
    Failure failure = {0};
    ck_assert_msg(type_load(type_named(accepted[_i]), &failure), "%s", failure.message);
}
END_TEST

START_TEST(refused_type_gives_harmless_answers) {
    ck_assert_ptr_eq(type_parent(type_named("Cycle`1, Broken")), known_type(types, KNOWN_OBJECT));
    ck_assert_uint_eq(type_size(type_named("ContainsItself, Broken")), 1);
}
END_TEST

START_TEST(signature_with_a_missing_type_is_empty_and_fails_to_load) {
    Failure failure = {0};
    Method *method = method_named("Sites, Broken", "TakesAbsent");
    ck_assert_uint_eq(method_signature(method)->parameters.count, 0);
    ck_assert(!method_load(method, &failure));
    ck_assert_int_eq(failure.kind, FAILURE_FILE_NOT_FOUND);
}
END_TEST

// Gives a digest of the addresses that it saw.
static void *load_core_library(void *digest) {
    Assembly *core = type_system_core_library(types);
    for (uint32_t i = 0; i < assembly_type_count(core); i++) {
        Type *type = assembly_type_at(core, i);
        if (type_load(type, &(Failure){0}))
            *(uintptr_t *)digest += (uintptr_t)type_interfaces(type).items + (uintptr_t)type_vector_of(type);
    }
    return NULL;
}

START_TEST(threads_see_the_same_entities) {
    uintptr_t ours = 0, theirs = 0;
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, load_core_library, &theirs), 0);
    load_core_library(&ours);
    pthread_join(thread, NULL);
    ck_assert_uint_ne(ours, 0);
    ck_assert_uint_eq(ours, theirs);
}
END_TEST

Suite *load_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("load", &tests);
    tcase_add_loop_test(tests, type_is_refused_each_time_with_its_cause, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, unusual_type_loads, 0, COUNT_OF(accepted));
    tcase_add_test(tests, refused_type_gives_harmless_answers);
    tcase_add_test(tests, signature_with_a_missing_type_is_empty_and_fails_to_load);
    tcase_add_test(tests, threads_see_the_same_entities);
    return suite;
}
