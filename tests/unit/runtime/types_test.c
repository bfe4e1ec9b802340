#include <check.h>
#include <setjmp.h>

#include "runtime/types/composite.h"
#include "tests/unit/runtime/image.h"

static const CilcMethodTable *vector_of(TestType element) {
    return cilc_composite_type(ELEMENT_SZARRAY, table_of(element), 0);
}

static const struct {
    TestType from, to;
    bool casts;
} casts[] = {
    {PUPPY, PUPPY, true},
    {PUPPY, ANIMAL, true},
    {ANIMAL, DOG, false},
    {CAT, DOG, false},
    {PUPPY, PET, true},
    {CAT, PET, false},
    {PET, OBJECT, true},
    {INT32, OBJECT, true},
    {INT32, UINT32, false},
    {KENNEL, SEQUENCE_OF_ANIMAL, true},
    {SEQUENCE_OF_ANIMAL, SEQUENCE_OF_DOG, false},
    {DOG_VECTOR, SEQUENCE_OF_ANIMAL, true},
    {DOG_VECTOR, COLLECTION, true},
};

START_TEST(cast_has_the_same_answer_when_cached) {
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(cilc_can_cast(table_of(casts[_i].from), table_of(casts[_i].to)), casts[_i].casts);
    }
}
END_TEST

START_TEST(new_arrays_cast_like_those_of_the_image) {
    ck_assert(cilc_can_cast(vector_of(PUPPY), table_of(DOG_VECTOR)));
    ck_assert(cilc_can_cast(vector_of(PUPPY), table_of(SEQUENCE_OF_DOG)));
    ck_assert(cilc_can_cast(vector_of(PAIR), table_of(COLLECTION)));
    ck_assert(cilc_can_cast(vector_of(INT32), vector_of(UINT32)));
    ck_assert(!cilc_can_cast(vector_of(INT32), vector_of(OBJECT)));
    ck_assert(!cilc_can_cast(cilc_composite_type(ELEMENT_ARRAY, table_of(DOG), 2), table_of(DOG_VECTOR)));
}
END_TEST

START_TEST(no_type_is_made_twice) {
    ck_assert_ptr_eq(vector_of(DOG), table_of(DOG_VECTOR));
    ck_assert_ptr_eq(vector_of(CAT), vector_of(CAT));
    const CilcMethodTable *line = cilc_composite_type(ELEMENT_ARRAY, table_of(DOG), 1);
    ck_assert_ptr_ne(line, table_of(DOG_VECTOR));
    ck_assert_ptr_ne(line, cilc_composite_type(ELEMENT_ARRAY, table_of(DOG), 2));
}
END_TEST

START_TEST(new_array_describes_its_elements_to_the_collector) {
    ck_assert_uint_eq(vector_of(INT32)->flags, 0x800A0004);
    ck_assert_uint_eq(vector_of(CAT)->flags, 0x810A0008);
    ck_assert_uint_eq(vector_of(CAT)->references, 0x3);

    const CilcMethodTable *cube = cilc_composite_type(ELEMENT_ARRAY, table_of(PAIR), 3);
    ck_assert_uint_eq(cube->flags, 0x81080010);
    ck_assert_uint_eq(cube->base_size, 48);
    ck_assert_uint_eq(cube->references, table_of(PAIR)->references);
    ck_assert_ptr_eq(cilc_table_of(&(CilcObject){.table = cilc_header_of(cube)}), cube);
}
END_TEST

START_TEST(new_pointer_has_a_tagged_handle_and_a_type_object) {
    const CilcMethodTable *pointer = cilc_composite_type(ELEMENT_PTR, table_of(INT32), 0);
    const CilcRuntimeType *type = pointer->state->exposed;
    ck_assert_ptr_eq(cilc_table_of(&type->object), table_of(RUNTIME_TYPE));
    ck_assert_ptr_eq(*(const CilcMethodTable **)(type->handle - CILC_HANDLE_TAG), pointer);
    ck_assert_uint_eq(cilc_composite_type(ELEMENT_SZARRAY, pointer, 0)->element, type->handle);
}
END_TEST

// Both keys belong in the last place, so the second has wrapped round.
static const CilcDispatchEntry map[4] = {[3] = {0x130, "first"}, [0] = {0x230, "second"}};

static void give_map(TestType type) {
    table_of(type)->dispatch = map;
    table_of(type)->dispatch_mask = sizeof map - sizeof *map;
}

START_TEST(dispatch_follows_collisions_round_the_map) {
    give_map(DOG);
    ck_assert_str_eq(cilc_resolve_dispatch(table_of(DOG), 0x130), "first");
    ck_assert_str_eq(cilc_resolve_dispatch(table_of(DOG), 0x230), "second");
}
END_TEST

START_TEST(vectors_share_the_methods_of_the_array_model) {
    give_map(ARRAY);
    ck_assert_str_eq(cilc_resolve_dispatch(table_of(DOG_VECTOR), 0x230), "second");
    ck_assert_str_eq(cilc_resolve_dispatch(vector_of(CAT), 0x230), "second");
}
END_TEST

static jmp_buf thrown;
static const CilcMethodTable *blamed;

static void blame(const CilcMethodTable *table) {
    blamed = table;
    longjmp(thrown, 1);
}

START_TEST(missing_dispatch_throws_and_names_the_type) {
    give_map(DOG);
    image_on_missing_dispatch = blame;
    if (!setjmp(thrown)) cilc_resolve_dispatch(table_of(DOG), 0x330);
    ck_assert_ptr_eq(blamed, table_of(DOG));
}
END_TEST

Suite *types_suite(void) {
    TCase *tests = tcase_create("types");
    tcase_add_checked_fixture(tests, image_load, NULL);
    tcase_add_loop_test(tests, cast_has_the_same_answer_when_cached, 0, sizeof casts / sizeof *casts);
    tcase_add_test(tests, new_arrays_cast_like_those_of_the_image);
    tcase_add_test(tests, no_type_is_made_twice);
    tcase_add_test(tests, new_array_describes_its_elements_to_the_collector);
    tcase_add_test(tests, new_pointer_has_a_tagged_handle_and_a_type_object);
    tcase_add_test(tests, dispatch_follows_collisions_round_the_map);
    tcase_add_test(tests, vectors_share_the_methods_of_the_array_model);
    tcase_add_test(tests, missing_dispatch_throws_and_names_the_type);
    Suite *suite = suite_create("types");
    suite_add_tcase(suite, tests);
    return suite;
}
