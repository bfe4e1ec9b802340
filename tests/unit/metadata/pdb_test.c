#include "metadata/reader/pdb.h"
#include "metadata/types/source.h"
#include "tests/unit/metadata/program.h"

START_TEST(method_has_the_line_and_file_of_its_statement) {
    Method *method = method_named("Lines", "Twice");
    ck_assert(method_has_source(method));
    ck_assert_str_eq(method_source_line(method, 0).file, "/source/first.txt");
    ck_assert_uint_eq(method_source_line(method, 0).line, 100);
    ck_assert_uint_eq(method_source_line(method, 4).line, 100);
}
END_TEST

START_TEST(statements_may_go_back_and_change_file) {
    SourceLine second = method_source_line(method_named("Lines", "Twice"), 5);
    ck_assert_str_eq(second.file, "/source/second.txt");
    ck_assert_uint_eq(second.line, 7);
}
END_TEST

START_TEST(hidden_code_counts_as_the_statement_before) {
    ck_assert_uint_eq(method_source_line(method_named("Lines", "Twice"), 10).line, 7);
}
END_TEST

START_TEST(framework_has_no_lines) {
    Method *method = method_named("System.Object", "ToString");
    ck_assert(!method_has_source(method));
    ck_assert_ptr_null(method_source_line(method, 0).file);
}
END_TEST

static void check_points_ascend(const Metadata *pdb, Arena *arena) {
    for (uint32_t row = 0; row <= table_row_count(pdb, TABLE_METHOD_DEBUG_INFORMATION); row++) {
        SequencePoints points = pdb_sequence_points(pdb, make_token(TABLE_METHOD_DEF, row + 1), arena);
        for (uint32_t i = 1; i < points.count; i++)
            if (points.items[i - 1].il_offset >= points.items[i].il_offset) ck_abort_msg("row %u", row + 1);
        if (points.count) pdb_document_name(pdb, points.items[0].document, arena);
    }
}

START_TEST(damage_to_any_byte_leaves_points_ascending) {
    Arena arena = {0};
    Metadata pdb;
    ck_assert(pdb_open(&pdb, shapes->image, shapes->path, &arena));
    Bytes file = pdb.bytes;
    for (uint8_t *byte = (uint8_t *)file.data; byte < file.data + file.size; byte++) {
        Arena scratch = {0};
        *byte ^= 0xFF;
        if (metadata_parse(&pdb, file, &(Failure){0})) check_points_ascend(&pdb, &scratch);
        *byte ^= 0xFF;
        arena_release(&scratch);
    }
    arena_release(&arena);
}
END_TEST

Suite *pdb_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_program("pdb", &tests);
    tcase_add_test(tests, method_has_the_line_and_file_of_its_statement);
    tcase_add_test(tests, statements_may_go_back_and_change_file);
    tcase_add_test(tests, hidden_code_counts_as_the_statement_before);
    tcase_add_test(tests, framework_has_no_lines);
    tcase_add_test(tests, damage_to_any_byte_leaves_points_ascending);
    return suite;
}
