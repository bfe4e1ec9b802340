#include "metadata/reader/blob.h"
#include "metadata/reader/il.h"
#include "metadata/reader/image.h"
#include "metadata/reader/strong_name.h"
#include "metadata/support/vec.h"
#include "tests/unit/metadata/program.h"

#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

static Image open_image(const char *path) {
    Image image;
    Failure failure = {0};
    ck_assert_msg(image_open(&image, path, &failure), "%s", failure.message);
    return image;
}

START_TEST(compressed_integers_take_one_two_or_four_bytes) {
    BlobReader reader = blob_reader(BYTES(0x7F, 0xAE, 0x57, 0xC0, 0x00, 0x40, 0x00, 0x7B, 0x80, 0x01));
    ck_assert_uint_eq(blob_compressed(&reader), 0x7F);
    ck_assert_uint_eq(blob_compressed(&reader), 0x2E57);
    ck_assert_uint_eq(blob_compressed(&reader), 0x4000);
    ck_assert_int_eq(blob_compressed_signed(&reader), -3);
    ck_assert_int_eq(blob_compressed_signed(&reader), -8192);
    ck_assert(!reader.failed);
}
END_TEST

START_TEST(count_larger_than_the_blob_fails) {
    BlobReader reader = blob_reader(BYTES(0x03, 0x08, 0x08));
    ck_assert_uint_eq(blob_count(&reader), 0);
    ck_assert(reader.failed);
}
END_TEST

START_TEST(ready_to_run_image_gives_its_identity) {
    Image image = open_image(CILC_FRAMEWORK_DIR "/System.Private.CoreLib.dll");
    AssemblyIdentity identity;
    ck_assert(image_identity(&image, &identity));
    ck_assert_str_eq(identity.name, "System.Private.CoreLib");
    ck_assert_uint_eq(identity.version[0], 10);
    ck_assert_uint_eq(public_key_token(identity.public_key), 0x7CEC85D7BEA7798E);
    image_close(&image);
}
END_TEST

START_TEST(references_have_versions) {
    Image image = open_image(CILC_FIXTURE_DIR "/Broken.dll");
    ck_assert_uint_eq(image_reference_count(&image), 3);
    AssemblyIdentity reference = image_reference(&image, 0);
    for (uint32_t i = 1; i < 3 && strcmp(reference.name, "Absent") != 0; i++) reference = image_reference(&image, i);
    ck_assert_str_eq(reference.name, "Absent");
    ck_assert_mem_eq(reference.version, ((uint16_t[]){1, 2, 3, 4}), sizeof reference.version);
    image_close(&image);
}
END_TEST

START_TEST(cell_offset_locates_the_cell_in_the_file) {
    Image image = open_image(CILC_FIXTURE_DIR "/Shapes.dll");
    BlobReader reader = blob_reader_at(image.file, image_cell_offset(&image, COLUMN_TYPE_DEF_FLAGS, 2));
    uint32_t flags = table_cell(&image.metadata, COLUMN_TYPE_DEF_FLAGS, 2);
    ck_assert_uint_ne(flags, 0);
    ck_assert_uint_eq(blob_u32(&reader), flags);
    image_close(&image);
}
END_TEST

START_TEST(every_truncation_is_a_bad_image) {
    Image whole = open_image(CILC_FIXTURE_DIR "/Broken.dll"), part;
    for (uint32_t size = 0; size < whole.file.size; size++) {
        Failure failure = {0};
        ck_assert(!image_parse(&part, (Bytes){whole.file.data, size}, &failure));
        ck_assert_int_eq(failure.kind, FAILURE_BAD_IMAGE);
    }
    image_close(&whole);
}
END_TEST

START_TEST(short_forms_decode_to_general_ones) {
    Bytes code = BYTES(0x15, 0x0D, 0x2B, 0xFC); // ldc.i4.m1, stloc.3, br.s -4
    IlInstruction instruction;
    Failure failure = {0};
    ck_assert(il_decode(code, 0, &instruction, &failure) && instruction.opcode == OP_LDC_I4 &&
              instruction.integer == -1);
    ck_assert(il_decode(code, 1, &instruction, &failure) && instruction.opcode == OP_STLOC && instruction.index == 3);
    ck_assert(il_decode(code, 2, &instruction, &failure) && instruction.opcode == OP_BR && instruction.target == 0);
}
END_TEST

START_TEST(malformed_instructions_are_an_invalid_program) {
    Bytes unknown = BYTES(0x24), truncated = BYTES(0x20, 0x01), far_branch = BYTES(0x2B, 0x00);
    Bytes huge_switch = BYTES(0x45, 0xFF, 0xFF, 0xFF, 0xFF), codes[] = {unknown, truncated, far_branch, huge_switch};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        IlInstruction instruction;
        Failure failure = {0};
        ck_assert(!il_decode(codes[i], 0, &instruction, &failure));
        ck_assert_int_eq(failure.kind, FAILURE_INVALID_PROGRAM);
    }
}
END_TEST

Suite *reader_suite(void) {
    Suite *suite = suite_create("reader");
    TCase *tests = tcase_create("reader");
    suite_add_tcase(suite, tests);
    tcase_add_test(tests, compressed_integers_take_one_two_or_four_bytes);
    tcase_add_test(tests, count_larger_than_the_blob_fails);
    tcase_add_test(tests, ready_to_run_image_gives_its_identity);
    tcase_add_test(tests, references_have_versions);
    tcase_add_test(tests, cell_offset_locates_the_cell_in_the_file);
    tcase_add_test(tests, every_truncation_is_a_bad_image);
    tcase_add_test(tests, short_forms_decode_to_general_ones);
    tcase_add_test(tests, malformed_instructions_are_an_invalid_program);
    return suite;
}
