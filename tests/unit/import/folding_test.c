// What the importer settles by itself, so that no later stage sees it.
#include "compiler/ir/builder.h"
#include "tests/unit/import/fixture.h"

#include <check.h>

static Fixture fixture;
static Type *samples;

static void open_samples(void) {
    fixture_open(&fixture, 3, 32);
    AssemblyLocation location = {.path = CILC_FIXTURE_DIR "/Samples.dll"};
    samples = assembly_find_type(assembly_open(fixture.options.types, location, &(Failure){0}), "", "Samples");
}

static void close_samples(void) {
    fixture_close(&fixture);
}

// A generic method is instantiated on the known type.
static const Symbol *sample(const char *name, KnownType argument) {
    Method *method = type_find_method(samples, name);
    Type *type = known_type(fixture.options.types, argument);
    if (method->arguments.count) method = method_instantiate(method, (TypeList){&type, 1});
    return symbol_of_method(fixture.options.symbols, SYMBOL_METHOD, method);
}

static const IrFunction *imported(const char *name, KnownType argument) {
    return import_function(fixture.importer, sample(name, argument));
}

static uint32_t count(const IrFunction *function, IrOp op) {
    uint32_t found = 0;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (value, block) found += value->op == op;
    return found;
}

START_TEST(a_test_of_a_type_argument_leaves_one_branch) {
    const IrFunction *matching = imported("Kind", KNOWN_INT32), *other = imported("Kind", KNOWN_STRING);
    ck_assert_ptr_eq(matching->blocks->first, matching->blocks->last);
    ck_assert(ir_is_constant(matching->blocks->last->operands[0], 1));
    ck_assert(calls(other, sample("Unreached", KNOWN_VOID)));
    ck_assert(other->flags & IR_FUNCTION_NO_RETURN);
}
END_TEST

START_TEST(a_box_that_is_only_unboxed_is_never_allocated) {
    const IrFunction *function = imported("Unboxed", KNOWN_INT32);
    ck_assert_uint_eq(count(function, IR_ALLOCATE), 0);
    ck_assert_int_eq(function->blocks->last->operands[0]->op, IR_PARAMETER);
}
END_TEST

START_TEST(an_argument_is_checked_for_null_once) {
    ck_assert_uint_eq(count(imported("Twice", KNOWN_VOID), IR_CHECK), 1);
}
END_TEST

START_TEST(an_accessor_is_inlined_after_its_null_check) {
    const IrFunction *function = imported("Through", KNOWN_VOID);
    ck_assert_uint_eq(count(function, IR_CALL), 0);
    ck_assert_uint_eq(count(function, IR_CHECK), 1);
}
END_TEST

START_TEST(small_structs_cross_calls_as_pieces_and_large_ones_by_pointer) {
    const IrSignature *scale = imported("Scale", KNOWN_VOID)->signature;
    ck_assert_uint_eq(scale->parameter_count, 3);
    ck_assert_mem_eq(scale->parameters, ((IrType[]){IR_F64, IR_F64, IR_PTR}), 3 * sizeof(IrType));
    ck_assert_uint_eq(scale->result_count, 2);
    const IrSignature *widen = imported("Widen", KNOWN_VOID)->signature;
    ck_assert_uint_eq(widen->result_count, 0);
    ck_assert_int_eq(widen->parameters[0], IR_PTR);
}
END_TEST

Suite *folding_suite(void) {
    Suite *suite = suite_create("folding");
    TCase *tests = tcase_create("importer");
    tcase_add_checked_fixture(tests, open_samples, close_samples);
    tcase_add_test(tests, a_test_of_a_type_argument_leaves_one_branch);
    tcase_add_test(tests, a_box_that_is_only_unboxed_is_never_allocated);
    tcase_add_test(tests, an_argument_is_checked_for_null_once);
    tcase_add_test(tests, an_accessor_is_inlined_after_its_null_check);
    tcase_add_test(tests, small_structs_cross_calls_as_pieces_and_large_ones_by_pointer);
    suite_add_tcase(suite, tests);
    return suite;
}
