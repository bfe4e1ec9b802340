#include "metadata/support/vec.h"
#include "metadata/types/layout.h"
#include "tests/unit/metadata/program.h"

// As CoreCLR has them.
static const struct {
    const char *type;
    uint32_t size, a, b, c;
} structs[] = {
    {"Layouts.Sequential", 24, 0, 8, 16}, {"Layouts.Automatic", 16, 8, 0, 9},  {"Layouts.WithReference", 16, 12, 0, 8},
    {"Layouts.Packed", 12, 0, 2, 10},     {"Layouts.Sized", 21, 0, 4, 8},      {"Layouts.WithInt128", 48, 0, 16, 32},
    {"Layouts.WithDate", 24, 0, 8, 16},   {"Layouts.WithByref", 24, 0, 8, 16}, {"Layouts.Union", 16, 0, 0, 8},
};

static const struct {
    const char *type, *field;
    uint32_t offset;
} assumed_offsets[] = {
    {"System.String", "_stringLength", 0},
    {"System.String", "_firstChar", 4},
    {"System.RuntimeType", "m_keepalive", 0},
    {"System.RuntimeType", "m_cache", 8},
    {"System.RuntimeType", "m_handle", 16},
    {"System.Runtime.CompilerServices.RawData", "Data", 0},
    {"System.Runtime.CompilerServices.RawArrayData", "Length", 0},
    {"System.Runtime.CompilerServices.RawArrayData", "Data", 8},
    {"System.Nullable`1[Layouts.WithReference]", "hasValue", 0},
};

static uint32_t offset_of(const char *type, const char *field) {
    return field_offset(field_named(type, field));
}

START_TEST(structs_are_laid_out_as_on_coreclr) {
    ck_assert_uint_eq(type_size(type_named(structs[_i].type)), structs[_i].size);
    ck_assert_uint_eq(offset_of(structs[_i].type, "A"), structs[_i].a);
    ck_assert_uint_eq(offset_of(structs[_i].type, "B"), structs[_i].b);
    ck_assert_uint_eq(offset_of(structs[_i].type, "C"), structs[_i].c);
}
END_TEST

START_TEST(fields_are_where_corelib_and_the_runtime_assume) {
    ck_assert_uint_eq(offset_of(assumed_offsets[_i].type, assumed_offsets[_i].field), assumed_offsets[_i].offset);
}
END_TEST

START_TEST(class_fills_its_parents_last_word_and_then_puts_references_first) {
    ck_assert_uint_eq(offset_of("Layouts.Derived", "D"), 4);
    ck_assert_uint_eq(offset_of("Layouts.Derived", "C"), 8);
    ck_assert_uint_eq(type_instance_size(type_named("Layouts.Derived")), 24);
}
END_TEST

START_TEST(inline_array_repeats_its_references) {
    Type *type = type_named("Layouts.Three`1[Layouts.WithReference]");
    OffsetList offsets = type_reference_offsets(type);
    ck_assert_uint_eq(type_inline_array_length(type), 3);
    ck_assert_uint_eq(offsets.count, 3);
    ck_assert_mem_eq(offsets.items, ((uint32_t[]){0, 16, 32}), 3 * sizeof(uint32_t));
}
END_TEST

START_TEST(overlapping_references_are_listed_once) {
    OffsetList offsets = type_reference_offsets(type_named("Layouts.SharedReference"));
    ck_assert_uint_eq(offsets.count, 1);
    ck_assert_uint_eq(offsets.items[0], 8);
}
END_TEST

START_TEST(byrefs_count_as_references_but_are_not_listed) {
    ck_assert(type_has_references(type_named("Layouts.WithByref")));
    ck_assert_uint_eq(type_reference_offsets(type_named("Layouts.WithByref")).count, 0);
}
END_TEST

START_TEST(explicit_layout_and_added_bytes_are_opaque) {
    ck_assert(type_has_opaque_layout(type_named("Layouts.Union")));
    ck_assert(type_has_opaque_layout(type_named("Layouts.Sized")));
    ck_assert(!type_has_opaque_layout(type_named("Layouts.Sequential")));
}
END_TEST

Suite *layout_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("layout", &tests);
    tcase_add_loop_test(tests, structs_are_laid_out_as_on_coreclr, 0, COUNT_OF(structs));
    tcase_add_loop_test(tests, fields_are_where_corelib_and_the_runtime_assume, 0, COUNT_OF(assumed_offsets));
    tcase_add_test(tests, class_fills_its_parents_last_word_and_then_puts_references_first);
    tcase_add_test(tests, inline_array_repeats_its_references);
    tcase_add_test(tests, overlapping_references_are_listed_once);
    tcase_add_test(tests, byrefs_count_as_references_but_are_not_listed);
    tcase_add_test(tests, explicit_layout_and_added_bytes_are_opaque);
    return suite;
}
